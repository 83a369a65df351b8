import { type DestinationStream, pino } from 'pino';

const stdout = pino.destination({ dest: 1, sync: true });
let pending = '';

/**
 * Standard output, written once for each turn of the event loop: a system call for each line would cost as much as
 * checking a call. pino's own buffer is copied with every line, and flushing it never ends if the reader has left.
 */
export const logOutput: DestinationStream = {
  write(lines) {
    if (pending === '') setImmediate(flushLog);
    pending += lines;
  },
};

export function flushLog(): void {
  if (pending !== '') stdout.write(pending);
  pending = '';
}

process.on('exit', flushLog);
