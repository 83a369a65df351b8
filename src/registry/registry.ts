import { existsSync } from 'node:fs';
import type { Config } from '../core/config.ts';
import { UsageError } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import type { ShownTool, ToolDefinition, ToolPlan } from '../core/tool.ts';
import type { Schemas } from '../schema/schemas.ts';
import { Revision } from '../store/revision.ts';
import type { Store } from '../store/store.ts';
import { boundNames } from './activate.ts';
import { hideProperties } from './bound-properties.ts';
import { Catalog } from './catalog.ts';
import { decidePublish, decideRetirement, type Publication } from './decisions.ts';
import { Journal } from './journal.ts';
import { type PlanInput, Planner } from './planner.ts';
import { readPublished } from './read-published.ts';
import type { Relevance } from './relevance.ts';
import { type Scan, scanFolder } from './scan-folder.ts';
import { ToolFiles } from './tool-files.ts';
import { defaultOf, isLive } from './tool-version.ts';
import { type Audience, View } from './view.ts';
import { keyWarnings, misnumberedFiles, selectionWarnings, shadowedFiles } from './warnings.ts';
import { watchFolder } from './watch-folder.ts';

export interface RegistryOptions {
  readonly store: Store;
  readonly config: Pick<Config, 'registryFolder' | 'limits' | 'services' | 'maxTools' | 'keys' | 'inject'>;
  readonly schemas: Schemas;
  readonly log: Log;
}

export interface VisibleTool extends ShownTool {
  /** The one that an unpinned name means. */
  readonly version: string;
  /** Those that the caller may pin, newest first. */
  readonly versions: readonly string[];
  readonly toolsets: readonly string[];
}

const PROBLEMS_SHOWN = 20;

/** The registered tools, from files and from the store. Every read comes from memory. */
export class Registry {
  readonly catalog = new Catalog();
  readonly #options: RegistryOptions;
  readonly #journal: Journal;
  readonly #revision: Revision;
  readonly #planner: Planner;
  readonly #files: ToolFiles;
  #refused: { readonly scan: Scan; readonly problems: readonly string[] } | undefined;
  #stopWatching: (() => void) | undefined;

  /** Throws UsageError for a bad tool file. */
  static async open(options: RegistryOptions): Promise<Registry> {
    const { maxTools, registryFolder } = options.config;
    const relevance = maxTools === undefined ? undefined : new (await import('./relevance.ts')).Relevance(maxTools);
    const registry = new Registry(options, relevance);
    try {
      await registry.#revision.start();
      if (registryFolder !== undefined) registry.#openFolder(registryFolder);
      registry.#warnOfSelections();
    } catch (error) {
      registry.close();
      throw error;
    }
    return registry;
  }

  private constructor(options: RegistryOptions, relevance: Relevance | undefined) {
    const { store, config, schemas, log } = options;
    this.#options = options;
    this.#journal = new Journal(store, this.catalog, log);
    this.#revision = new Revision(store, 'tools', () => this.#refresh());
    this.#planner = new Planner(this.catalog, schemas, config.limits, relevance);
    this.#files = new ToolFiles(config);
  }

  /** Why the files on disk are not the ones in force, or clash with the store. */
  get problem(): string | undefined {
    const problems = this.#refused?.problems ?? this.catalog.problems;
    const more = problems.length > PROBLEMS_SHOWN ? [`There are ${problems.length - PROBLEMS_SHOWN} more.`] : [];
    return [...problems.slice(0, PROBLEMS_SHOWN), ...more].join('\n') || undefined;
  }

  /** Throws GateError: unknown_tool, tool_retired, tool_conflict, too_large or invalid_request. */
  plan(input: PlanInput): ToolPlan {
    return this.#planner.plan(input);
  }

  /** The tools that a caller may use, by name, without their bound properties. */
  visible(audience: Audience): VisibleTool[] {
    const view = new View(this.catalog, audience);
    return view.defaults().map((tool) => {
      const { name, version, description } = tool.definition;
      const governing = view.governor(tool).definition;
      const { strict = false, toolsets = [] } = governing;
      const usable = view.versions(name).filter((other) => isLive(other) && view.mayUse(other));
      const versions = usable.map(({ definition }) => definition.version);
      const schemaText = hideProperties(tool.schemaText, boundNames(governing));
      return { name, description, schemaText, strict, version, versions, toolsets };
    });
  }

  /** The definition that governs an unpinned name, whoever the caller is. A retired tool's still governs its history. */
  definition(name: string): ToolDefinition | undefined {
    const versions = this.catalog.versions(name);
    return (defaultOf(versions) ?? versions[0])?.definition;
  }

  /** Resolves once the version is durable, and in force on this replica. */
  async publish(body: Buffer): Promise<Publication> {
    const tool = readPublished(body, this.#options.config);
    return this.#announce(this.#journal.write(() => decidePublish(this.catalog, tool)));
  }

  /** False when the version was in that state already. */
  change(action: 'retire' | 'restore', name: string, version: string): Promise<boolean> {
    return this.#announce(this.#journal.write(() => decideRetirement(this.catalog, { action, name, version })));
  }

  close(): void {
    this.#revision.stop();
    this.#stopWatching?.();
  }

  /** Also when nothing was written: the request may repeat one that failed between its write and this step. */
  async #announce<Result>(write: Promise<Result>): Promise<Result> {
    const result = await write;
    await this.#revision.bump();
    return result;
  }

  async #refresh(): Promise<void> {
    const before = this.problem;
    await this.#journal.read();
    // What the files clashed with may be what has just changed.
    if (this.#refused) this.#loadFiles(this.#refused.scan);
    if (this.problem && this.problem !== before) this.#reportProblem();
  }

  #openFolder(folder: string): void {
    const scan = scanFolder(folder);
    if (existsSync(folder)) this.#loadFiles(scan);
    if (this.problem) throw new UsageError(this.problem);
    this.#stopWatching = watchFolder(folder, scan, (changed) => {
      this.#loadFiles(changed);
      if (this.problem) this.#reportProblem();
      else this.#options.log.info({ files: changed.files.size }, 'The tool files were reloaded.');
    });
  }

  #loadFiles(scan: Scan): void {
    const { tools, problems } = this.#files.load(scan, this.catalog);
    this.#refused = problems.length > 0 ? { scan, problems } : undefined;
    if (this.#refused) return;
    for (const name of this.catalog.setFiles(tools)) {
      const versions = this.catalog.versions(name);
      for (const warning of [...misnumberedFiles(versions), ...shadowedFiles(versions)])
        this.#options.log.warn(warning);
    }
  }

  #warnOfSelections(): void {
    const { config, log } = this.#options;
    const ofKeys = config.keys.flatMap((key) => keyWarnings(this.catalog, key));
    for (const warning of [...selectionWarnings(this.catalog, 'CALLGATE_INJECT', config.inject), ...ofKeys])
      log.warn(warning);
  }

  #reportProblem(): void {
    this.#options.log.error(
      { problem: this.problem },
      'The tool files have a problem. The last good ones stay in use.',
    );
  }
}
