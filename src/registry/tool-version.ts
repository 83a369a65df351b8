import compare from 'semver/functions/compare.js';
import type { ToolDefinition } from '../core/tool.ts';
import { canonicalJson } from '../json/canonical-json.ts';

/** One version of a tool, which never changes. Retiring it makes a new object. */
export interface ToolVersion {
  readonly definition: ToolDefinition;
  /** `definition.parameters` with its digits and key order as they were written. */
  readonly schemaText: string;
  /** Set when a file holds it. */
  readonly file?: string;
  /** Set when the store holds it. */
  readonly publishedAt?: string;
  readonly retiredAt?: string;
}

/** Every version of one name, newest first. */
export type Versions = readonly ToolVersion[];

export function label({ definition }: ToolVersion): string {
  return `${definition.name}@${definition.version}`;
}

export function majorOf({ definition }: ToolVersion): number {
  return Number.parseInt(definition.version, 10);
}

export function isLive(version: ToolVersion): boolean {
  return version.retiredAt === undefined;
}

export function newestFirst(a: ToolVersion, b: ToolVersion): number {
  return compare(b.definition.version, a.definition.version);
}

/** Each name's versions, newest first. */
export function byName(tools: readonly ToolVersion[]): Map<string, ToolVersion[]> {
  const groups = new Map<string, ToolVersion[]>();
  for (const tool of tools) groups.set(tool.definition.name, [...(groups.get(tool.definition.name) ?? []), tool]);
  for (const versions of groups.values()) versions.sort(newestFirst);
  return groups;
}

/** The newest version of the oldest major that is not retired. */
export function defaultOf(versions: Versions): ToolVersion | undefined {
  const oldest = versions.findLast(isLive);
  return oldest && governorOf(oldest, versions);
}

/** The version whose roles and rules apply to `version`: the newest of its major that is not retired. */
export function governorOf(version: ToolVersion, versions: Versions): ToolVersion {
  const major = majorOf(version);
  return versions.find((other) => isLive(other) && majorOf(other) === major) ?? version;
}

/** The definition as JSON text in Callgate's own shape, with the schema exact. */
export function definitionText({ definition, schemaText }: ToolVersion): string {
  return `${JSON.stringify({ ...definition, parameters: undefined }).slice(0, -1)},"parameters":${schemaText}}`;
}

/** Key order, spacing and the spelling of numbers make no difference. */
export function sameContent(a: ToolVersion, b: ToolVersion): boolean {
  const [textA, textB] = [definitionText(a), definitionText(b)];
  return textA === textB || canonicalJson(textA) === canonicalJson(textB);
}
