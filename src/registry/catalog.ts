import {
  byName,
  governorOf,
  isLive,
  label,
  newestFirst,
  sameContent,
  type ToolVersion,
  type Versions,
} from './tool-version.ts';

/** Whether any tool has a check on its earlier calls or results. These matter even where it is no longer offered. */
interface HistoryChecks {
  readonly calls: boolean;
  readonly results: boolean;
}

/** The tools of the files and of the store together, in memory. */
export class Catalog {
  /** Rises with every change. */
  revision = 0;
  readonly #tools = new Map<string, Versions>();
  #files = new Map<string, ToolVersion[]>();
  readonly #stored = new Map<string, Map<string, ToolVersion>>();
  readonly #clashes = new Map<string, string[]>();
  #toolsets: Map<string, Set<string>> | undefined;
  #historyChecks: HistoryChecks | undefined;

  /** A name's array is replaced when it changes, and only then. */
  get tools(): ReadonlyMap<string, Versions> {
    return this.#tools;
  }

  versions(name: string): Versions {
    return this.#tools.get(name) ?? [];
  }

  /** The names that some version puts in each toolset. */
  toolsets(): ReadonlyMap<string, ReadonlySet<string>> {
    if (this.#toolsets) return this.#toolsets;
    const toolsets = new Map<string, Set<string>>();
    for (const [name, versions] of this.#tools) {
      for (const toolset of versions.flatMap(({ definition }) => definition.toolsets ?? [])) {
        toolsets.set(toolset, (toolsets.get(toolset) ?? new Set<string>()).add(name));
      }
    }
    this.#toolsets = toolsets;
    return toolsets;
  }

  /** The tools that a selector's name may stand for. */
  namesFor(name: string): Iterable<string> {
    return name === '*' ? this.#tools.keys() : new Set([name, ...(this.toolsets().get(name) ?? [])]);
  }

  get historyChecks(): HistoryChecks {
    if (this.#historyChecks) return this.#historyChecks;
    const definitions = [...this.#tools.values()].flat().map(({ definition }) => definition);
    this.#historyChecks = {
      calls: definitions.some(({ bind }) => bind !== undefined),
      results: definitions.some(({ answer, result }) => (answer ?? result) !== undefined),
    };
    return this.#historyChecks;
  }

  /** Returns the names that changed. */
  setFiles(tools: readonly ToolVersion[]): string[] {
    const before = this.#files;
    const after = byName(tools);
    this.#files = after;
    const changed = [...new Set([...before.keys(), ...after.keys()])].filter((name) => {
      const [old = [], current = []] = [before.get(name), after.get(name)];
      return old.length !== current.length || old.some((version, index) => version !== current[index]);
    });
    for (const name of changed) this.#merge(name);
    return changed;
  }

  stored(name: string, version: string): ToolVersion | undefined {
    return this.#stored.get(name)?.get(version);
  }

  store(tool: ToolVersion): void {
    const { name, version } = tool.definition;
    this.#stored.set(name, (this.#stored.get(name) ?? new Map()).set(version, tool));
    this.#merge(name);
  }

  clearStored(): void {
    const names = [...this.#stored.keys()];
    this.#stored.clear();
    for (const name of names) this.#merge(name);
  }

  /** The clashes between the files in use and the store. */
  get problems(): string[] {
    return [...this.#clashes.values()].flat();
  }

  /** Why these files and the store cannot stand together. */
  clashes(files: Versions): string[] {
    return files.flatMap((tool) => {
      const stored = this.stored(tool.definition.name, tool.definition.version);
      if (!stored || sameContent(stored, tool)) return [];
      return `${tool.file}: ${label(tool)} was published with other content. Give the file a new version, or remove it.`;
    });
  }

  /** What the catalog would hold with other files. */
  withFiles(tools: readonly ToolVersion[]): (name: string) => Versions {
    const files = byName(tools);
    return (name) => this.#combine(name, files.get(name));
  }

  #combine(name: string, files: Versions = []): Versions {
    const versions = new Map(this.#stored.get(name));
    for (const tool of files) {
      // The file's content stays in force in a clash, which only a replica with other files can cause.
      const stored = versions.get(tool.definition.version);
      const state = stored && sameContent(stored, tool) ? stored : undefined;
      versions.set(tool.definition.version, state ? { ...state, ...tool } : tool);
    }
    return [...versions.values()].sort(newestFirst);
  }

  #merge(name: string): void {
    const versions = this.#combine(name, this.#files.get(name));
    if (versions.length > 0) this.#tools.set(name, versions);
    else this.#tools.delete(name);
    const clashes = this.clashes(this.#files.get(name) ?? []);
    if (clashes.length > 0) this.#clashes.set(name, clashes);
    else this.#clashes.delete(name);
    this.#toolsets = undefined;
    this.#historyChecks = undefined;
    this.revision++;
  }
}

/** The versions whose rules are in force: one for each major that is not retired. */
export function governors(versions: Versions): ToolVersion[] {
  return versions.filter((version) => isLive(version) && governorOf(version, versions) === version);
}
