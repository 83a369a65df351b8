import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Config, DEFAULT_LIMITS, type UpstreamConfig } from './config.ts';
import { crossCheck, type Refuse, upstreamUrlProblem, urlProblem } from './config-checks.ts';
import { type ConfigFile, ConfigFileSchema, DEFAULT_TIMEOUTS } from './config-file.ts';
import { configFileIn } from './config-names.ts';
import { host, logLevel, port, redisUrl, tokens, variable, withVariables } from './config-variables.ts';
import { type Document, parseDocument, readDocument } from './document.ts';
import { UsageError } from './errors.ts';
import { childPointer } from './pointer.ts';
import { selectionProblem } from './selection.ts';
import { checkShape, placeName, type Shape } from './shape.ts';

type UpstreamEntry = NonNullable<ConfigFile['upstreams']>[number];

/** Throws a UsageError that names the variable, or the file and line, at fault. */
export function loadConfig(env: NodeJS.ProcessEnv, cwd: string): Config {
  const file = findConfigFile(env, cwd);
  const config = file ? { ...build(readDocument(file), env, cwd), file } : build(parseDocument('', 'config'), env, cwd);
  const folder = config.registryFolder ?? resolve(cwd, 'tool-registry');
  if (existsSync(folder) && statSync(folder).isDirectory()) return { ...config, registryFolder: folder };
  if (config.registryFolder) throw new UsageError(`CALLGATE_REGISTRY names ${folder}, which is not a folder`);
  // The registry waits for a default folder that is still to be made.
  return existsSync(folder) ? config : { ...config, registryFolder: folder };
}

/** The same from a file's value, without looking at the disk: there is a registry folder only if `env` names one. */
export function configFrom(file: unknown, env: NodeJS.ProcessEnv): Config {
  return build(parseDocument(JSON.stringify(file ?? {}), 'config'), env, process.cwd());
}

export function findConfigFile(env: NodeJS.ProcessEnv, cwd: string): string | undefined {
  const named = variable(env, 'CALLGATE_CONFIG');
  if (!named) return configFileIn(cwd);
  const file = resolve(cwd, named);
  if (existsSync(file)) return file;
  throw new UsageError(`CALLGATE_CONFIG names ${file}, which does not exist`);
}

function build(document: Document, env: NodeJS.ProcessEnv, cwd: string): Config {
  const refuse: Refuse = (path, words) => {
    throw document.error(path, `${placeName(path)} ${words}`);
  };
  const value = withVariables(document, ConfigFileSchema as Shape, env);
  const problem = checkShape(ConfigFileSchema, value);
  if (problem) throw document.error(problem.path, problem.message);
  const file = value as ConfigFile;
  const registry = variable(env, 'CALLGATE_REGISTRY');
  const upstreams = file.upstreams?.length ? file.upstreams : [defaultUpstream(env)];
  const services = Object.entries(file.services ?? {}).map(
    ([name, service]) => [name, endpoint(service, childPointer('/services', name), refuse)] as const,
  );
  const config: Config = {
    host: host(env),
    port: port(env),
    logLevel: logLevel(env),
    dataFolder: resolve(cwd, variable(env, 'CALLGATE_DATA') ?? '.callgate'),
    registryFolder: registry && resolve(cwd, registry),
    redisUrl: redisUrl(env),
    ...tokens(env),
    inject: defaultSelection(env),
    settings: {
      mode: file.mode ?? 'enforce',
      maxAttempts: file.maxAttempts ?? 3,
      onExhausted: file.onExhausted ?? 'error',
      repair: file.repair ?? true,
      usage: file.usage ?? 'billed',
      loops: { warnAt: 5, stopAt: 20, ...file.loops },
    },
    audit: { arguments: false, days: 7, maxBytes: 2 ** 30, ...file.audit },
    upstreams: upstreams.map((entry, index) => upstream(entry, `/upstreams/${index}`, refuse)),
    keys: file.keys ?? [],
    roles: new Map(Object.entries(file.roles ?? {})),
    services: new Map(services),
    approvals: { waitSeconds: 60, expireSeconds: 86_400, ...file.approvals },
    maxTools: file.maxTools,
    noGuessing: file.noGuessing ?? false,
    corrections: { stopOnRepeat: false, ...file.corrections },
    retries: { max: 2, baseSeconds: 0.25, maxSeconds: 8, ...file.retries },
    breaker: { failures: 5, openSeconds: 30, ...file.breaker },
    timeouts: { ...DEFAULT_TIMEOUTS, ...file.timeouts },
    limits: { ...DEFAULT_LIMITS, ...file.limits },
  };
  crossCheck(config, refuse);
  return config;
}

function defaultSelection(env: NodeJS.ProcessEnv): string | undefined {
  const selection = variable(env, 'CALLGATE_INJECT');
  const problem = selectionProblem(selection);
  if (problem) throw new UsageError(`CALLGATE_INJECT ${problem}`);
  return selection;
}

function defaultUpstream(env: NodeJS.ProcessEnv): UpstreamEntry {
  const url = variable(env, 'CALLGATE_UPSTREAM');
  // Without `messages`, so that a client's Anthropic key never goes to OpenAI unasked.
  if (!url) return { name: 'default', url: 'https://api.openai.com/v1' };
  const problem = upstreamUrlProblem(url);
  if (problem) throw new UsageError(`CALLGATE_UPSTREAM ${problem}`);
  return { name: 'default', url, protocols: ['chat', 'responses', 'messages'] };
}

function upstream({ rate, ...entry }: UpstreamEntry, path: string, refuse: Refuse): UpstreamConfig {
  const { url, headers } = endpoint(entry, path, refuse, upstreamUrlProblem);
  return {
    protocols: ['chat', 'responses'],
    fallback: [],
    textCalls: 'confirm',
    ...entry,
    // Cut from the text, since URL would escape the braces of {deployment}.
    url: url.replace(/\/*\?.*/, ''),
    query: { ...Object.fromEntries(new URL(entry.url).searchParams), ...entry.query },
    headers,
    ...(rate && { rate: { burst: Math.ceil(rate.requestsPerSecond), ...rate } }),
  };
}

function endpoint(
  { url, headers = {} }: Pick<UpstreamEntry, 'url' | 'headers'>,
  path: string,
  refuse: Refuse,
  problemOf = urlProblem,
): Pick<UpstreamConfig, 'url' | 'headers'> {
  const problem = problemOf(url);
  if (problem) refuse(`${path}/url`, problem);
  const lowered = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  if (Object.keys(lowered).length < Object.keys(headers).length) refuse(`${path}/headers`, 'names a header twice');
  return { url: url.replace(/\/+$/, ''), headers: lowered };
}
