import type { Document } from '../../core/document.ts';
import type { HttpBinding } from '../../core/tool.ts';
import type { JsonObject } from '../../core/values.ts';
import { exactValue } from '../../schema/exact-value.ts';

/** A tool as its source gives it, not yet checked. Its schemas may hold exact numbers. */
export interface Draft {
  readonly description?: string;
  readonly parameters: JsonObject;
  readonly result?: unknown;
  readonly http?: Omit<HttpBinding, 'service'>;
  /** What the source says and the tool cannot. */
  readonly notes?: readonly string[];
}

/** One operation, export or model of a source. */
export interface Entry {
  /** Where it stands in the source, such as `GET /pets`. */
  readonly origin: string;
  readonly name: string;
  /** Throws Unimportable. */
  read(): Draft;
}

export interface Source {
  /** Becomes the toolset. */
  readonly title: string;
  readonly entries: readonly Entry[];
}

/** Why one entry cannot become a tool. The import goes on with the others. */
export class Unimportable extends Error {}

/** The nearest text that can be the name of a tool or a toolset. Empty if there is none. */
export function toName(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/^[^\w-]+|[^\w-]+$/g, '')
    .replace(/[^\w-]+/g, '_');
}

/** `value`, if a name can be made of it. One in another script cannot. */
export function nameable(value: unknown): string | undefined {
  const text = textOf(value);
  return text && toName(text) ? text : undefined;
}

export function textOf(value: unknown): string | undefined {
  return (typeof value === 'string' && value.trim()) || undefined;
}

/** A document's value, in which a bound such as 2^63 - 1 keeps its digits. */
export function exactDocument(document: Document): unknown {
  return exactValue(document.jsonAt('') ?? 'null', document.value);
}
