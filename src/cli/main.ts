#!/usr/bin/env node
import { Command } from 'commander';
import { VARIABLES } from '../core/config.ts';
import { UsageError } from '../core/errors.ts';
import { DESCRIPTION, VERSION } from '../core/version.ts';
import { declareApprovals, declareAudit, declareImport, declareKeys, declareTools } from './commands.ts';
import { positiveInteger } from './options.ts';
import { note } from './output.ts';

// Each action imports its own module, so that no command waits for another's libraries to load.
const program = new Command('callgate').description(DESCRIPTION).version(VERSION);

const variables = Object.entries(VARIABLES).map(([name, meaning]) => `  ${name.padEnd(22)}${meaning}`);
program
  .command('serve')
  .description('start the gateway')
  .option('--workers <count>', 'the number of processes that serve requests', positiveInteger)
  .addHelpText('after', `\nVariables:\n${variables.join('\n')}`)
  .action(async ({ workers }) => (await import('./serve.ts')).serve({ workers }));

declareTools(program);
declareImport(program);
declareApprovals(program);
declareKeys(program);
declareAudit(program);

// A reader such as `head` may leave before the output ends. Only `tail` stops then: no push may end halfway.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    // A gateway goes on serving even if its greeting meets a full disk.
    if (error.code !== 'EPIPE' && program.args[0] !== 'serve') throw error;
    if (program.args[0] === 'tail') process.exit();
  });
}

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  note(error.message);
  process.exitCode = 1;
}
