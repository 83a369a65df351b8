import type { KeyGrant } from '../core/config.ts';
import { parseSelection, type Selector } from '../core/selection.ts';
import { excerpt } from '../core/values.ts';
import { nearestName } from '../schema/nearest-name.ts';
import type { Catalog } from './catalog.ts';
import { checkCompatibility } from './compatibility.ts';
import { selectorText } from './selectors.ts';
import { governorOf, label, type ToolVersion, type Versions } from './tool-version.ts';
import { View } from './view.ts';

/** The files whose version the admin API would have refused as a breaking change. */
export function misnumberedFiles(versions: Versions): string[] {
  return versions.flatMap((tool, index) => {
    const refusal = tool.file !== undefined && checkCompatibility(tool, versions.slice(index + 1)).refusal;
    return refusal ? `${tool.file}: ${refusal.message}` : [];
  });
}

/** The files whose roles and rules have given way to those of a published version. */
export function shadowedFiles(versions: Versions): string[] {
  return versions.flatMap((tool) => {
    const governor = governorOf(tool, versions);
    if (tool.file === undefined || governor.file !== undefined) return [];
    return `${tool.file}: The published ${label(governor)} is newer, so its roles and rules apply, not this file's.`;
  });
}

/** Publishing what a file holds stores nothing, which matters to whoever means to remove the file next. */
export function unstoredWarning(tool: ToolVersion): string[] {
  if (tool.file === undefined || tool.publishedAt !== undefined) return [];
  const cure = 'To keep it in the store, publish it under a higher number before you remove the file.';
  return [`${tool.file}: ${label(tool)} is in this file only, and goes when the file does. ${cure}`];
}

/** What a key's `tools` and `inject` name in vain. It may be a typo, or a tool that is still to be published. */
export function keyWarnings(catalog: Catalog, { name, tools, inject }: KeyGrant): string[] {
  return [
    ...selectionWarnings(catalog, `"tools" of the key "${name}"`, tools?.join()),
    ...selectionWarnings(catalog, `"inject" of the key "${name}"`, inject?.join(), tools),
  ];
}

export function selectionWarnings(
  catalog: Catalog,
  setting: string,
  selection = '',
  scope?: readonly string[],
): string[] {
  const view = new View(catalog, { scope, role: undefined });
  return parseSelection(selection)
    .filter((selector) => selectorText(selector) !== '*' && !view.finds(selector))
    .map((selector) => `${setting} has "${excerpt(selectorText(selector), 80)}", ${whyUnmatched(catalog, selector)}`);
}

function whyUnmatched(catalog: Catalog, selector: Selector): string {
  if (new View(catalog, { scope: undefined, role: undefined }).finds(selector)) {
    return `which the key's "tools" leave out. Add it there.`;
  }
  const nearest = nearestName(selector.name, [...catalog.tools.keys(), ...catalog.toolsets().keys()]);
  if (nearest === selector.name) return 'which has no such version in use. Correct the pin, or publish or restore one.';
  return `which is no tool or toolset. ${nearest ? `Use "${nearest}"` : 'Correct the name'}, or publish it.`;
}
