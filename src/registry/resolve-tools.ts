import type { Limits } from '../core/config.ts';
import { GateError } from '../core/errors.ts';
import type { ActiveTool, OfferedTool } from '../core/tool.ts';
import { excerpt } from '../core/values.ts';
import { canonicalJson } from '../json/canonical-json.ts';
import { boundNames, type Use } from './activate.ts';
import { NO_ARGUMENTS } from './bare-tools.ts';
import { hideProperties } from './bound-properties.ts';
import { schemaExcess } from './check-schema.ts';
import { fitsPin } from './selectors.ts';
import { defaultOf, type ToolVersion } from './tool-version.ts';
import type { Pick, View } from './view.ts';

/** Which tools a request may have, before `maxTools` narrows them. */
export interface Resolved {
  /** In the app's order. */
  readonly sent: readonly (ActiveTool | Use)[];
  readonly removed: ReadonlySet<string>;
  /** By name, so that the order of a selection changes no byte. */
  readonly injected: readonly Use[];
  /** The tools that the selection calls by their own names. */
  readonly named: ReadonlySet<string>;
}

const NO_ARGUMENTS_TEXT = JSON.stringify(NO_ARGUMENTS);
/** What an SDK sends when it demands a schema and the app has none to give. */
const PLACEHOLDERS = new Set(['null', '{}', '{"type":"object"}', '{"properties":{},"type":"object"}']);

export function resolveTools(view: View, offered: readonly OfferedTool[], selection: string, limits: Limits): Resolved {
  const picks = view.select(selection);
  const sent: (ActiveTool | Use)[] = [];
  const removed = new Set<string>();
  for (const [name, entries] of groupOffered(offered, limits)) {
    const tool = view.isRegistered(name)
      ? registeredTool(view, name, entries, picks.get(name))
      : appTool(name, entries);
    if (tool) sent.push(tool);
    else removed.add(name);
    picks.delete(name);
  }
  const usable = [...picks].filter(([, { version }]) => view.mayUse(version)).sort(([a], [b]) => (a < b ? -1 : 1));
  const injected = usable.map(([, { version }]) => {
    return { version, governor: view.governor(version), copies: [], drifted: false, strict: false };
  });
  return { sent, removed, injected, named: new Set(usable.filter(([, pick]) => pick.named).map(([name]) => name)) };
}

function groupOffered(offered: readonly OfferedTool[], limits: Limits): Map<string, OfferedTool[]> {
  const groups = new Map<string, OfferedTool[]>();
  for (const tool of offered) {
    const excess = tool.schemaText && schemaExcess(tool.schemaText, limits);
    if (excess) throw new GateError('too_large', `The schema of ${quote(tool.name)} ${excess}`, { param: 'tools' });
    const group = groups.get(tool.name);
    if (group) group.push(tool);
    else groups.set(tool.name, [tool]);
  }
  return groups;
}

/** Nobody can tell which of two entries with one name the model read, so its call must pass both. */
function appTool(name: string, entries: readonly OfferedTool[]): ActiveTool {
  if (entries.every(({ kind }) => kind === 'custom')) return { name, kind: 'custom', schemaTexts: [] };
  if (entries.some(({ kind }) => kind === 'custom')) {
    const message = `${quote(name)} is offered both as a function and as a custom tool. Rename one.`;
    throw new GateError('invalid_request', message, { param: 'tools' });
  }
  const texts = entries.map(({ schemaText }) => schemaText ?? NO_ARGUMENTS_TEXT);
  // A Set reads every character of a text.
  return { name, kind: 'function', schemaTexts: texts.length === 1 ? texts : [...new Set(texts)] };
}

/** Undefined when the caller may not have it. Outside the key's scope too, or redeclaring would shed its rules. */
function registeredTool(view: View, name: string, entries: readonly OfferedTool[], pick?: Pick): Use | undefined {
  const candidates = view.versions(name).filter((version) => fitsPin(version, pick?.pin));
  const texts = new Set(entries.flatMap(({ schemaText }) => schemaText ?? []));
  const copies = [...texts].map((text) => ({ text, form: canonicalJson(text) }));
  const real = copies.filter(({ form }) => !PLACEHOLDERS.has(form));
  const equal = candidates.filter(
    (version) => real.length > 0 && real.every(({ form }) => equals(view, version, form)),
  );

  const pool = equal.length > 0 ? equal : candidates;
  const version = (pick && pool.includes(pick.version) ? pick.version : defaultOf(pool)) ?? pool[0];
  if (!version || !view.mayUse(version)) return undefined;
  if (version.retiredAt !== undefined) throw view.retired(version);
  if (entries.some(({ kind }) => kind === 'custom')) {
    const message = `${name} is registered with a schema, which free text cannot pass. Send it as a function, or rename it.`;
    throw new GateError('tool_conflict', message, { param: 'tools' });
  }
  return {
    version,
    governor: view.governor(version),
    copies: real.map(({ text }) => text),
    drifted: real.length > 0 && equal.length === 0,
    strict: entries.some(({ strict }) => strict),
  };
}

/** An app may have copied the schema as it is registered, or as it is shown, without the bound properties. */
function equals(view: View, version: ToolVersion, form: string): boolean {
  const visible = hideProperties(version.schemaText, boundNames(view.governor(version).definition));
  return [...new Set([version.schemaText, visible])].some((text) => canonicalJson(text) === form);
}

function quote(name: string): string {
  return JSON.stringify(excerpt(name, 80));
}
