import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { CLI } from '../support/gateway.ts';

/** A process that logs numbered lines of 1 KB, says so on standard error, and exits when its input ends. */
async function logging(count: number, stdout: 'pipe' | number) {
  const script = `
    const { logOutput, flushLog } = await import('${new URL('../../src/cli/log-output.ts', import.meta.url)}');
    for (let line = 0; line < ${count}; line++) {
      logOutput.write(JSON.stringify({ line, padding: 'é'.repeat(500) }) + '\\n');
      flushLog();
    }
    console.error('logged');
    process.stdin.on('end', () => process.exit()).resume();`;
  const child = spawn(process.execPath, [CLI[0], '--input-type=module', '-e', script], {
    stdio: ['pipe', stdout, 'pipe'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  expect(`${await once(child.stderr, 'data')}`).toBe('logged\n');
  return child;
}

it('does not wait for a slow reader, which later gets whole lines in order and a count of the rest', async () => {
  const child = await logging(10_000, 'pipe');
  child.stdin.end();
  const lines = (await text(child.stdout)).trimEnd().split('\n');
  const { droppedLines } = JSON.parse(lines.pop());
  expect(lines.every((line, index) => JSON.parse(line).line === index)).toBe(true);
  expect(lines.length).toBeGreaterThan(8000);
  expect(lines.length + droppedLines).toBe(10_000);
});

it.skipIf(!existsSync('/dev/full'))('outlives a full disk', async () => {
  const full = openSync('/dev/full', 'w');
  onTestFinished(() => closeSync(full));
  const child = await logging(10, full);
  child.stdin.end();
  expect(await once(child, 'exit')).toEqual([0, null]);
});
