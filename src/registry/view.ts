import { GateError } from '../core/errors.ts';
import { parseSelection, type Selector } from '../core/selection.ts';
import { excerpt } from '../core/values.ts';
import { nearestName } from '../schema/nearest-name.ts';
import type { Catalog } from './catalog.ts';
import { selectorText, selects } from './selectors.ts';
import { defaultOf, governorOf, isLive, label, type ToolVersion, type Versions } from './tool-version.ts';

export interface Audience {
  /** The key's `tools`; absent means all. */
  readonly scope: readonly string[] | undefined;
  readonly role: string | undefined;
}

/** A tool that a selection picks. */
export interface Pick {
  readonly version: ToolVersion;
  readonly pin: string | undefined;
  /** By its own name, not through a toolset or `*`. */
  readonly named: boolean;
}

/** The catalog as it exists for one key and role. */
export class View {
  readonly #catalog: Catalog;
  readonly #scope: readonly Selector[] | undefined;
  readonly #role: string | undefined;

  constructor(catalog: Catalog, { scope, role }: Audience) {
    this.#catalog = catalog;
    this.#scope = scope && parseSelection(scope.join());
    this.#role = role;
  }

  /** Whether anybody registered it. Never to be told to the caller. */
  isRegistered(name: string): boolean {
    return this.#catalog.tools.has(name);
  }

  /** Those within the key's scope. */
  versions(name: string): Versions {
    const all = this.#catalog.versions(name);
    const scope = this.#scope;
    return scope ? all.filter((version) => scope.some((selector) => selects(selector, version, all))) : all;
  }

  governor(version: ToolVersion): ToolVersion {
    return governorOf(version, this.#catalog.versions(version.definition.name));
  }

  mayUse(version: ToolVersion): boolean {
    const { roles } = this.governor(version).definition;
    return roles === undefined || (this.#role !== undefined && roles.includes(this.#role));
  }

  /** The default version of every tool that the caller may use, by name. */
  defaults(): ToolVersion[] {
    return [...this.#catalog.tools.keys()].sort().flatMap((name) => {
      const version = defaultOf(this.versions(name));
      return version && this.mayUse(version) ? [version] : [];
    });
  }

  /** A pin outranks none, and then a tool's own name outranks a toolset. Roles are not applied yet. */
  select(selection: string): Map<string, Pick> {
    const picks = new Map<string, Pick>();
    const matches = parseSelection(selection).flatMap((selector) => this.#match(selector));
    for (const pick of matches.sort((a, b) => rank(b) - rank(a))) {
      const { name } = pick.version.definition;
      const rival = picks.get(name);
      if (!rival) picks.set(name, pick);
      else if (rank(rival) === rank(pick) && rival.version !== pick.version && this.mayUse(pick.version)) {
        const both = `${label(rival.version)} and ${label(pick.version)}`;
        throw new GateError('tool_conflict', `The selection asks for both ${both}. Pin ${name} to one of them.`);
      }
    }
    for (const { named, version } of matches) {
      const winner = picks.get(version.definition.name);
      if (named && winner) picks.set(version.definition.name, { ...winner, named });
    }
    return picks;
  }

  /** Whether a selector stands for any version that is not retired. Roles are not applied. */
  finds(selector: Selector): boolean {
    return [...this.#catalog.namesFor(selector.name)].some((name) => this.#matching(selector, name).some(isLive));
  }

  #matching(selector: Selector, name: string): Versions {
    const all = this.#catalog.versions(name);
    return this.versions(name).filter((version) => selects(selector, version, all));
  }

  #match(selector: Selector): Pick[] {
    const { name, pin } = selector;
    const picks: Pick[] = [];
    let retired: ToolVersion | undefined;
    for (const candidate of this.#catalog.namesFor(name)) {
      const matching = this.#matching(selector, candidate);
      const version = defaultOf(matching);
      if (version) picks.push({ version, pin, named: candidate === name });
      else retired ??= matching[0];
    }
    if (picks.length > 0 || selectorText(selector) === '*') return picks;
    if (!retired) throw this.#unknown(selector);
    if (this.mayUse(retired)) throw this.retired(retired);
    return [];
  }

  retired(version: ToolVersion): GateError {
    const current = defaultOf(this.versions(version.definition.name));
    const cure = current ? `Move to ${label(current)}, or have it restored.` : 'Stop using it, or have it restored.';
    return new GateError('tool_retired', `${label(version)} is retired. ${cure}`);
  }

  #unknown(selector: Selector): GateError {
    const usable = this.defaults().map((version) => this.governor(version).definition);
    const names = new Set(usable.flatMap(({ name, toolsets = [] }) => [name, ...toolsets]));
    const nearest = names.has(selector.name) ? undefined : nearestName(selector.name, names);
    const hint = nearest ? `Did you mean "${nearest}"? ` : '';
    const wanted = JSON.stringify(excerpt(selectorText(selector), 80));
    return new GateError('unknown_tool', `No tool or toolset matches ${wanted}. ${hint}GET /v1/tools lists them.`);
  }
}

function rank({ named, pin }: Pick): number {
  return (pin === undefined ? 0 : 2) + Number(named);
}
