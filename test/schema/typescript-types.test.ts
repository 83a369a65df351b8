import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { renderTypes } from '../../src/schema/typescript-types.ts';
import { Dice } from './random-schemas.ts';

function compilerErrors(source: string) {
  const folder = mkdtempSync(join(tmpdir(), 'callgate-types-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'tools.ts'), source);
  const tsc = [resolve('node_modules/typescript/bin/tsc'), '--strict', '--noEmit', '--lib', 'es5', 'tools.ts'];
  const { status, stdout, stderr } = spawnSync(process.execPath, tsc, { cwd: folder, encoding: 'utf8' });
  return status === 0 ? '' : `${status}: ${stdout}${stderr}`;
}

const hostile = '*/ export const escaped = 1; /*\u2028// more\n@ts-expect-error';
const transfer = {
  name: 'transfer_funds',
  description: 'Move money.',
  parameters: {
    type: 'object',
    required: ['amount'],
    properties: {
      amount: { type: 'integer', description: 'In cents.' },
      'pay-in': { type: 'array', items: { enum: ['USD', null] } },
    },
  },
};

test('a tool becomes a commented interface', () => {
  expect(renderTypes([transfer])).toContain(`/** Move money. */
export interface TransferFundsArguments {
  /** In cents. */
  amount: number;
  "pay-in"?: ("USD" | null)[];
}`);
});

test("a record's required keys have its values' type", () => {
  const parameters = { type: 'object', required: ['EUR'], additionalProperties: { type: 'number' } };
  expect(renderTypes([{ name: 'rates', parameters }])).toContain('  EUR: number;');
});

test('the types accept right handlers and refuse wrong ones, whatever the names and descriptions', {
  timeout: 60_000,
}, () => {
  const node = {
    type: 'object',
    description: hostile,
    required: ['id'],
    properties: { id: { type: 'string' }, kids: { type: 'array', items: { $ref: '#/$defs/node' } } },
  };
  const types = renderTypes([
    transfer,
    {
      name: 'transfer-funds',
      description: hostile,
      parameters: { properties: { top: { $ref: '#/$defs/node' } }, $defs: { node } },
    },
    ...['tool', '3d', '__proto__', '转账', ''].map((name) => ({ name, parameters: {} })),
  ]);
  const use = `
const escaped = 0;
export const handlers: Pick<Handlers<number>, 'transfer_funds' | 'transfer-funds' | '3d'> = {
  transfer_funds: (args) => args.amount + escaped,
  'transfer-funds': (args) => args.top?.kids?.[0].kids?.[0].id.length ?? 0,
  // @ts-expect-error
  '3d': (args) => args.amount,
};
// @ts-expect-error
export const wrong: ToolArguments['transfer_funds'] = { amount: 1, 'pay-in': ['EUR'] };
`;
  expect(compilerErrors(types + use)).toBe('');
});

test('random schemas give types that compile', { timeout: 60_000 }, () => {
  const dice = new Dice(4);
  const tools = Array.from({ length: 300 }, (_, at) => ({ name: `t${at}`, parameters: dice.document() }));
  expect(compilerErrors(renderTypes([...tools, { name: 'loop', parameters: { anyOf: [{ $ref: '#' }] } }]))).toBe('');
});
