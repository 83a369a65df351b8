import { writeSync } from 'node:fs';
import type { DestinationStream } from 'pino';

/** How much may wait for a slow reader or a full disk. Further lines are dropped, and counted. */
const BACKLOG_BYTES = 8 * 2 ** 20;
const RETRY_MS = 10;
const EXIT_WAIT_MS = 2000;
const WARN_LEVEL = 40;

/** Opening `process.stdout` makes a pipe non-blocking, so that a write to a full one fails with EAGAIN. */
const { fd } = process.stdout;
/** What lies between `start` and `end` is still to be written. Pages take memory only once they are used. */
const backlog = Buffer.allocUnsafeSlow(BACKLOG_BYTES);
let start = 0;
let end = 0;
let pending = '';
let droppedLines = 0;
let retry: NodeJS.Timeout | undefined;

/**
 * Standard output, written once for each turn of the event loop: a system call for each line would cost as much as
 * checking a call. pino's own destination stops the process while a pipe is full, and ends it when a disk is.
 */
export const logOutput: DestinationStream = {
  write(lines) {
    if (pending === '') setImmediate(flushLog);
    pending += lines;
  },
};

export function flushLog(): void {
  enqueue(pending);
  pending = '';
  if (retry || writeBacklog() === undefined) return;
  retry = setTimeout(() => {
    retry = undefined;
    flushLog();
  }, RETRY_MS).unref();
}

function enqueue(lines: string): void {
  const size = Buffer.byteLength(lines);
  if (end + size > BACKLOG_BYTES && start > 0) {
    end = backlog.copy(backlog, 0, start, end);
    start = 0;
  }
  if (end + size > BACKLOG_BYTES) droppedLines += lines.split('\n').length - 1;
  else end += backlog.write(lines, end);
}

/** Returns the code of the error that stopped it, if something is left to write. */
function writeBacklog(): string | undefined {
  try {
    while (start < end) {
      start += writeSync(fd, backlog, start, end - start);
      if (start === end && droppedLines > 0) reportDropped();
    }
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    // After EPIPE, the reader has left for good.
    if (code !== 'EPIPE') return code;
  }
  start = 0;
  end = 0;
  return undefined;
}

function reportDropped(): void {
  const msg = 'Log lines were dropped, because standard output could not take them.';
  enqueue(`${JSON.stringify({ level: WARN_LEVEL, time: Date.now(), droppedLines, msg })}\n`);
  droppedLines = 0;
}

process.on('exit', () => {
  flushLog();
  const deadline = Date.now() + EXIT_WAIT_MS;
  // No timer runs any more, and this is the only other way to sleep.
  const neverSignalled = new Int32Array(new SharedArrayBuffer(4));
  while (writeBacklog() === 'EAGAIN' && Date.now() < deadline) Atomics.wait(neverSignalled, 0, 0, RETRY_MS);
});
