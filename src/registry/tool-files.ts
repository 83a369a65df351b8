import { type Document, readDocument } from '../core/document.ts';
import { messageOf } from '../core/errors.ts';
import { Catalog } from './catalog.ts';
import type { ReadOptions } from './check-definition.ts';
import { readDefinition } from './read-definition.ts';
import { findRoutingCycle } from './routing-cycles.ts';
import { type Scan, scanFolder } from './scan-folder.ts';
import { label, sameContent, type ToolVersion } from './tool-version.ts';

export interface Loaded {
  /** Those that could be read, each name and version once. */
  readonly tools: readonly ToolVersion[];
  /** Each is "file:line: cause". */
  readonly problems: readonly string[];
}

/** Reads every tool under a folder, or one file, with no store. */
export function loadToolFolder(folder: string, options: ReadOptions): Loaded {
  return new ToolFiles(options).load(scanFolder(folder), new Catalog());
}

/** Reads tool files, and reads one again only when its stamp has changed. */
export class ToolFiles {
  readonly #options: ReadOptions;
  #known = new Map<string, Loaded & { readonly stamp: string }>();

  constructor(options: ReadOptions) {
    this.#options = options;
  }

  /** The problems include whatever keeps these files from standing beside the stored tools of `catalog`. */
  load(scan: Scan, catalog: Catalog): Loaded {
    const before = this.#known;
    this.#known = new Map();
    const byLabel = new Map<string, ToolVersion>();
    const problems = [...scan.problems];
    for (const [file, stamp] of scan.files) {
      const known = before.get(file);
      const loaded = known?.stamp === stamp ? known : { stamp, ...this.#read(file) };
      this.#known.set(file, loaded);
      problems.push(...loaded.problems);
      for (const tool of loaded.tools) {
        const twin = byLabel.get(label(tool));
        if (!twin) byLabel.set(label(tool), tool);
        else if (!sameContent(twin, tool)) {
          problems.push(`${file}: ${label(tool)} is also in ${twin.file}, with other content. Renumber or remove one.`);
        }
      }
    }
    const tools = [...byLabel.values()];
    const routing = tools.filter(({ definition }) => definition.rules).map(({ definition }) => definition.name);
    const versionsOf = catalog.withFiles(tools);
    const cycle = findRoutingCycle(routing, versionsOf);
    if (cycle) problems.push(`${versionsOf(cycle.name)[0]?.file ?? cycle.name}: ${cycle.message}`);
    return { tools, problems: [...problems, ...catalog.clashes(tools)] };
  }

  #read(file: string): Loaded {
    try {
      return readToolDocument(readDocument(file), file, this.#options);
    } catch (error) {
      return { tools: [], problems: [messageOf(error)] };
    }
  }
}

function readToolDocument(document: Document, file: string, options: ReadOptions): Loaded {
  const reading = readDefinition(document, options);
  if (reading.ok) return { tools: [{ file, ...reading.tool }], problems: [] };
  return { tools: [], problems: reading.problems.map(({ path, message }) => document.error(path, message).message) };
}
