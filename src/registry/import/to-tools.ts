import { createHash } from 'node:crypto';
import { parseDocument } from '../../core/document.ts';
import { UsageError } from '../../core/errors.ts';
import { pointerKeys, valueAt } from '../../core/pointer.ts';
import { isObject, type JsonObject } from '../../core/values.ts';
import { exactText } from '../../schema/exact-text.ts';
import type { ReadOptions } from '../check-definition.ts';
import { type Reading, readDefinition } from '../read-definition.ts';
import type { ToolVersion } from '../tool-version.ts';
import { type Entry, toName, Unimportable } from './source.ts';

export interface Naming {
  readonly toolset: string;
  readonly prefix?: string;
  /** The service that a tool calls. Without one, it has no `http`. */
  serviceOf(name: string): string | undefined;
}

export type Imported = { readonly origin: string; readonly name: string } & (
  | { readonly tool: ToolVersion; readonly notes: readonly string[] }
  | { readonly tool?: undefined; readonly reason: string }
);

const LONGEST_NAME = 64;

/** The tool's name for an entry. A long one ends in a hash, so that two which start alike stay apart. */
export function nameOf({ name }: Entry, prefix = ''): string {
  const whole = prefix + toName(name);
  if (whole.length <= LONGEST_NAME) return whole;
  return `${whole.slice(0, LONGEST_NAME - 9)}_${createHash('sha256').update(whole).digest('hex').slice(0, 8)}`;
}

/** Turns each entry into a tool that the registry accepts, or into the reason why there is none. */
export function* toTools(entries: readonly Entry[], naming: Naming, options: ReadOptions): Iterable<Imported> {
  const origins = new Map<string, string>();
  for (const entry of entries) {
    const { origin } = entry;
    const name = nameOf(entry, naming.prefix);
    try {
      // Their files would be one on macOS and Windows.
      const twin = origins.get(name.toLowerCase());
      if (twin) throw new Unimportable(`${twin} has the same name. Rename one in the source.`);
      const { description, parameters, result, http, notes = [] } = entry.read();
      const service = naming.serviceOf(name);
      const binding = http && service ? { service, ...http } : undefined;
      const definition = { name, description, toolsets: [naming.toolset], parameters, result, http: binding };
      const { tool, mended } = withoutSlips(definition, options);
      origins.set(name.toLowerCase(), origin);
      yield { origin, name, tool, notes: [...notes, ...mended] };
    } catch (error) {
      if (!(error instanceof Unimportable || error instanceof UsageError)) throw error;
      yield { origin, name, reason: error.message };
    }
  }
}

/** The registry refuses slips such as `min_items` and `minimum: "1"`, which the source's owner may never mend. */
function withoutSlips(definition: JsonObject, options: ReadOptions): { tool: ToolVersion; mended: string[] } {
  const reading = read(exactText(definition), options);
  if (reading.ok) return { tool: reading.tool, mended: [] };
  const mended = new Set<string>();
  for (const { path, remedy } of reading.problems) {
    const holder = valueAt(definition, path.slice(0, path.lastIndexOf('/')));
    if (!remedy || !isObject(holder)) continue;
    const key = pointerKeys(path).at(-1) ?? '';
    if ('value' in remedy) holder[key] = remedy.value;
    else delete holder[key];
    mended.add(remedy.note);
  }
  return { tool: checkedTool(exactText(definition), options), mended: [...mended] };
}

/** Reads a definition as the registry does. Throws Unimportable. */
export function checkedTool(text: string, options: ReadOptions): ToolVersion {
  const reading = read(text, options);
  if (reading.ok) return reading.tool;
  const [first] = reading.problems;
  throw new Unimportable(`${first?.path}: ${first?.message}`);
}

function read(text: string, options: ReadOptions): Reading {
  return readDefinition(parseDocument(text, 'the definition'), options);
}
