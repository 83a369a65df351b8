import { type Command, Option } from 'commander';
import { commaList, gatewayCommand, jsonObject, positiveInteger, repeated } from './options.ts';

const PATHS = 'tool files or folders (default: CALLGATE_REGISTRY, else ./tool-registry)';

export function declareTools(program: Command): void {
  const tools = program.command('tools').description('list, publish, compare and lint tools');
  gatewayCommand(tools, 'list', "list the gateway's tools").action(async (options) =>
    (await import('./tools.ts')).listTools(options),
  );
  gatewayCommand(tools, 'show <name[@version]>', 'show a tool and its history').action(async (reference, options) =>
    (await import('./tools.ts')).showTool(reference, options),
  );
  gatewayCommand(tools, 'push', 'publish tool files to the gateway')
    .argument('[paths...]', PATHS)
    .action(async (paths, options) => (await import('./tools-push.ts')).pushTools(paths, options));
  gatewayCommand(tools, 'diff', "compare two versions, or one file with the gateway's")
    .argument('<from>', 'a file, name or name@version')
    .argument('[to]', 'a file, name or name@version')
    .action(async (from, to, options) => (await import('./tools-diff.ts')).diffTools(from, to, options));
  tools
    .command('lint')
    .description('find what invites a model to guess, each with its fix')
    .argument('[paths...]', PATHS)
    .option('--fail', 'exit with 1 on any finding')
    .option('--json', 'print JSON')
    .action(async (paths, options) => (await import('./tools-lint.ts')).lintTools(paths, options));
  for (const action of ['retire', 'restore'] as const) {
    gatewayCommand(tools, `${action} <name@version>`, `${action} a published version`).action(
      async (reference, options) => (await import('./tools.ts')).changeTool(action, reference, options),
    );
  }

  program
    .command('check')
    .description('check tool files in CI; exit with 1 on any problem')
    .argument('[paths...]', PATHS)
    .option('--base <ref>', 'also refuse versions that were edited or wrongly numbered since this git ref')
    .option('--against <openapi>', 'also refuse drift from this OpenAPI file or URL')
    .option('--service <name>', 'the service that the OpenAPI document describes')
    .option('--json', 'print JSON')
    .action(async (paths, options) => (await import('./check.ts')).check(paths, options));
  program
    .command('types')
    .description("write TypeScript types for the app's handlers")
    .argument('[paths...]', PATHS)
    .option('-o, --out <file>', 'the file to write (default: stdout)')
    .option('--url <url>', "take a gateway's tools instead of files")
    .action(async (paths, options) => (await import('./types.ts')).writeTypes(paths, options));
}

export function declareImport(program: Command): void {
  const parent = program.command('import').description('write tool files from OpenAPI, MCP, Zod or Pydantic');
  const source = (usage: string, description: string): Command =>
    parent
      .command(usage)
      .description(description)
      .option('-o, --out <folder>', 'where the files go (default: CALLGATE_REGISTRY, else ./tool-registry)')
      .option('--only <names>', 'import only these, separated by commas', commaList)
      .option('--prefix <text>', 'start every name with this')
      .option('--toolset <name>', "the tools' toolset (default: from the source's title)")
      .option('--force', 'follow an edited file with a new version too')
      .option('--dry-run', 'write nothing')
      .option('--json', 'print JSON');
  source('openapi <file-or-url>', 'import the operations of an OpenAPI 3.0 or 3.1 document')
    .option('--service <name>', 'fill in "http", with this service of callgate.yaml')
    .action(async (location, options) => (await import('./import-sources.ts')).importOpenApi(location, options));
  source('mcp <url-or-command...>', "import an MCP server's tools; put -- before a command")
    .option('--env <name[=value]>', 'give the command this variable; may be repeated', repeated)
    .option('--header <name:value>', 'send this header to the URL; may be repeated', repeated)
    .option('--timeout <seconds>', 'how long to wait for each answer', positiveInteger, 60)
    .action(async (words, options) => (await import('./import-sources.ts')).importMcp(words, options));
  source('zod <module>', 'run a module, and import the Zod schemas that it exports').action(async (file, options) =>
    (await import('./import-sources.ts')).importZod(file, options),
  );
  source('json-schema <files...>', "import JSON Schemas, such as Pydantic's")
    .alias('pydantic')
    .action(async (files, options) => (await import('./import-sources.ts')).importJsonSchemas(files, options));
}

export function declareApprovals(program: Command): void {
  const approvals = program.command('approvals').description('decide on held calls');
  const statuses = ['pending', 'approved', 'denied', 'used', 'expired', 'all'];
  gatewayCommand(approvals, 'list', 'list approvals, newest first')
    .addOption(new Option('--status <status>', 'which ones').choices(statuses).default('pending'))
    .option('--limit <count>', 'list at most this many', positiveInteger)
    .action(async (options) => (await import('./approvals.ts')).listApprovals(options));
  for (const verb of ['approve', 'deny'] as const) {
    gatewayCommand(approvals, `${verb} <id>`, `${verb} the held calls`)
      .option('--by <name>', 'who decides (default: your login name)')
      .option('--reason <text>', "why; the model is told a denial's reason")
      .action(async (id, options) => (await import('./approvals.ts')).decide(verb, id, options));
  }
}

export function declareKeys(program: Command): void {
  const keys = program.command('keys').description("manage the apps' keys");
  gatewayCommand(keys, 'create <name>', 'make a key, and print it once')
    .option('--role <role>', "the caller's role")
    .option('--context <json>', 'the object that rules read as "caller"', jsonObject)
    .option('--trust-context', 'let x-callgate-context add what the context leaves unset')
    .option('--tools <selectors>', 'the part of the registry that exists for it (default: all)', commaList)
    .option('--inject <selectors>', 'what is injected when a request selects nothing', commaList)
    .option('--requests-per-minute <count>', 'its request limit', positiveInteger)
    .option('--tokens-per-day <count>', 'its token budget', positiveInteger)
    .action(async (name, options) => (await import('./keys.ts')).createKey(name, options));
  gatewayCommand(keys, 'list', 'list keys, without their secrets').action(async (options) =>
    (await import('./keys.ts')).listKeys(options),
  );
  gatewayCommand(keys, 'revoke <name>', 'revoke a key on every replica').action(async (name, options) =>
    (await import('./keys.ts')).revokeKey(name, options),
  );
}

export function declareAudit(program: Command): void {
  gatewayCommand(program, 'tail', 'print the latest requests, then each new one as it ends')
    .option('-n, --lines <count>', 'how many earlier requests to print', positiveInteger, 10)
    .option('--no-follow', 'stop after those')
    .option('--outcome <outcome>', 'passed, repaired, reprompted, refused, held, failed or cancelled')
    .option('--tool <name>', 'only requests in which this tool was called')
    .option('--model <name>', 'only requests for this model')
    .option('--key <name>', 'only requests made with this key')
    .option('--error <code>', 'only requests that ended in this error')
    .action(async (options) => (await import('./tail.ts')).tail(options));

  gatewayCommand(program, 'replay <tools>', 'report which past calls a changed tool file would judge differently')
    .option('--calls <file>', 'a JSONL file of calls, in place of the audit trail')
    .option('--against <tools>', 'the tool files to compare with (default: the recorded verdict, or passed)')
    .option('--since <time>', 'a time such as 2026-05-01T09:00:00Z, or an age such as 24h')
    .option('--limit <count>', 'the most requests to read for each tool', positiveInteger, 10_000)
    .option('--caller <json>', 'the `caller` of rules and bindings', jsonObject)
    .option('--check', 'exit with 1 if any call would change, or cannot be judged')
    .action(async (tools, options) => (await import('./replay.ts')).replay(tools, options));
}
