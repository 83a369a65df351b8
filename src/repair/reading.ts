import type { RepairKind } from '../core/verdict.ts';
import type { JsonNode } from '../json/node.ts';
import { Patch } from '../json/patch.ts';

export type Edit = { readonly node: JsonNode; readonly repairs: readonly RepairKind[] } & (
  | { readonly json: string }
  | { readonly key: string }
  | { readonly removeFrom: JsonNode }
);

/** The edits that make a value fit (none if it fits as it is), or why there are no such edits. */
export type Reading = readonly Edit[] | 'impossible' | 'ambiguous';

export const UNCHANGED: readonly Edit[] = [];

export interface Repaired {
  /** Strict JSON. */
  readonly text: string;
  readonly repairs: readonly RepairKind[];
}

/** A value that has each key once, and the repairs that it took to get at it. */
export interface Layer {
  readonly node: JsonNode;
  readonly repairs: readonly RepairKind[];
}

function isUnchanged(reading: Reading): boolean {
  return typeof reading !== 'string' && reading.length === 0;
}

/** Of alternatives, the value as it was sent wins. Otherwise all that are possible must agree. */
export function agreed(readings: readonly Reading[]): Reading {
  if (readings.some(isUnchanged)) return UNCHANGED;
  let first: Reading = 'impossible';
  for (const reading of readings) {
    if (first === 'impossible') first = reading;
    else if (reading !== 'impossible' && !sameEdits(first, reading)) return 'ambiguous';
  }
  return first;
}

export function applyEdits(root: JsonNode, edits: readonly Edit[]): Repaired {
  if (edits.length === 0) return { text: root.text(), repairs: [] };
  const patch = new Patch(root);
  const repairs = new Set<RepairKind>();
  for (const edit of edits) {
    if ('json' in edit) patch.replace(edit.node, edit.json);
    else if ('key' in edit) patch.rename(edit.node, edit.key);
    else patch.remove(edit.removeFrom, edit.node);
    for (const kind of edit.repairs) repairs.add(kind);
  }
  return { text: patch.text(), repairs: [...repairs] };
}

function sameEdits(a: Reading, b: Reading): boolean {
  if (typeof a === 'string' || typeof b === 'string' || a.length !== b.length) return false;
  return a.every((edit, index) => {
    const other = b[index] as Edit;
    return edit.node === other.node && effect(edit) === effect(other);
  });
}

function effect(edit: Edit): string {
  return 'json' in edit ? edit.json : 'key' in edit ? `key ${edit.key}` : 'remove';
}
