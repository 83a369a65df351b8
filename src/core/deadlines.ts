export interface Expiring {
  /** Epoch milliseconds. */
  deadline: number;
  /** Its place in the watch list, or -1. */
  slot: number;
  /** Must call `unwatch`. */
  expire(): void;
}

const TICK_MS = 100;

// One timer serves every open request, since a timer each costs as much as checking a call.
const watched: Expiring[] = [];
let timer: NodeJS.Timeout | undefined;

export function watch(item: Expiring): void {
  item.slot = watched.push(item) - 1;
  timer ??= setInterval(sweep, TICK_MS).unref();
}

export function unwatch(item: Expiring): void {
  if (item.slot < 0) return;
  const last = watched.pop();
  if (last && last !== item) {
    watched[item.slot] = last;
    last.slot = item.slot;
  }
  item.slot = -1;
}

function sweep(): void {
  const now = Date.now();
  for (const item of watched.filter(({ deadline }) => deadline <= now)) item.expire();
  if (watched.length > 0) return;
  clearInterval(timer);
  timer = undefined;
}
