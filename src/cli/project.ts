import type { Limits } from '../core/config.ts';
import { variable } from '../core/config-variables.ts';
import { readDocument } from '../core/document.ts';
import { UsageError } from '../core/errors.ts';
import { configFrom, findConfigFile } from '../core/load-config.ts';
import { valueAt } from '../core/pointer.ts';
import { isObject } from '../core/values.ts';
import { Catalog } from '../registry/catalog.ts';
import type { ReadOptions } from '../registry/check-definition.ts';
import { scanFolder } from '../registry/scan-folder.ts';
import { type Loaded, ToolFiles } from '../registry/tool-files.ts';
import type { ToolVersion } from '../registry/tool-version.ts';

export interface Project {
  readonly limits: Limits;
  /** Each service's `url` as written. Absent when there is no callgate.yaml. */
  readonly services?: ReadonlyMap<string, unknown>;
}

/** Reads only what tool files depend on, since CI has none of the secrets that the rest of callgate.yaml needs. */
export function readProject(): Project {
  const file = findConfigFile(process.env, process.cwd());
  if (!file) return { limits: configFrom({}, process.env).limits };
  const { value } = readDocument(file);
  const limits = limitsIn(file, valueAt(value, '/limits'));
  const services = valueAt(value, '/services');
  const entries = Object.entries(isObject(services) ? services : {});
  return { limits, services: new Map(entries.map(([name, service]) => [name, valueAt(service, '/url')])) };
}

function limitsIn(file: string, limits: unknown): Limits {
  try {
    return configFrom({ limits }, process.env).limits;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    // A value that is read apart from its file has lost its place.
    throw new UsageError(error.message.replace(/^config:1/, () => file));
  }
}

export function registryFolder(): string {
  return variable(process.env, 'CALLGATE_REGISTRY') ?? 'tool-registry';
}

export function pathsOrRegistry(paths: readonly string[]): readonly string[] {
  return paths.length > 0 ? paths : [registryFolder()];
}

/** Reads files and folders as one registry. No tool file at all is a problem, so that a wrong path never passes. */
export function loadTools(paths: readonly string[], options: ReadOptions): Loaded {
  const scans = pathsOrRegistry(paths).map(scanFolder);
  const files = new Map(scans.flatMap((scan) => [...scan.files]));
  const problems = scans.flatMap((scan) => scan.problems);
  if (files.size + problems.length === 0) {
    problems.push(`${pathsOrRegistry(paths).join(', ')}: There is no .yaml, .yml or .json file here.`);
  }
  return new ToolFiles(options).load({ files, folders: new Map(), problems }, new Catalog());
}

/** The tools, unless any file is bad. The names of services are left to `callgate check` and the gateway. */
export function requireTools(paths: readonly string[]): readonly ToolVersion[] {
  const { tools, problems } = loadTools(paths, { limits: readProject().limits });
  if (problems.length > 0) throw new UsageError(problems.join('\n'));
  return tools;
}
