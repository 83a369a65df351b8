import { crc32 } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import type { Limits } from '../core/config.ts';
import { GateError } from '../core/errors.ts';
import { Sightings } from '../core/sightings.ts';
import type { OfferedTool, ShownTool, ToolEdits } from '../core/tool.ts';
import { JsonNode } from '../json/node.ts';
import { Patch } from '../json/patch.ts';
import { editToolArray } from './edit-tool-array.ts';
import { invalidRequest } from './request-json.ts';

export interface ToolList {
  readonly tools: readonly OfferedTool[];
  /** The name at each position of the request's list; undefined for a tool that the provider runs itself. */
  readonly names: readonly (string | undefined)[];
  /** An entry holds tools of its own. */
  readonly nests: boolean;
}

/** How one protocol writes a tool. */
export interface ToolShape {
  /** The request member that holds the list. */
  readonly member: string;
  /** Undefined for a tool that the provider runs itself. */
  read(tool: JsonNode, param: string): OfferedTool | undefined;
  /** `own` is the app's declaration, when this one takes its place. */
  write(tool: ShownTool, own?: JsonNode): string;
}

const NO_TOOLS: ToolList = { tools: [], names: [], nests: false };
/** From a tool down to its name and schema. */
const DEFINITION_DEPTH = 2;
const EMPTY_ARRAY = JsonNode.parse('[]');
const CACHE_BYTES = 32 * 2 ** 20;

interface Known {
  readonly bytes: Buffer;
  readonly limits: Limits;
  readonly list: ToolList;
}

/** Reads and edits a request's tools. An agent sends the same list on every turn, so one that recurs is kept, read and edited. */
export class ToolLists {
  readonly #shape: ToolShape;
  readonly #known = new LRUCache<number, Known>({
    maxSize: CACHE_BYTES,
    // The bytes, the schemas' texts, and the plans that hang on the list.
    sizeCalculation: ({ bytes }) => 3 * bytes.length + 4096,
  });

  readonly #rewritten = new LRUCache<ToolEdits, { list: ToolList; json: Buffer }>({ maxSize: CACHE_BYTES });
  readonly #sightings = new Sightings();
  #latest: Known | undefined;

  constructor(shape: ToolShape) {
    this.#shape = shape;
  }

  /** The last list that came again, which the next request is likely to hold too. */
  get likely(): Buffer | undefined {
    return this.#latest?.bytes;
  }

  read(array: JsonNode | undefined, limits: Limits): ToolList {
    if (!array) return NO_TOOLS;
    const bytes = array.slice();
    const fits = (known: Known | undefined): known is Known => known?.limits === limits && known.bytes.equals(bytes);
    if (fits(this.#latest)) return this.#latest.list;
    const checksum = crc32(bytes);
    const known = this.#known.get(checksum);
    if (fits(known)) {
      this.#latest = known;
      return known.list;
    }

    const { member } = this.#shape;
    if (array.items().length > limits.tools) {
      const message = `The request has ${array.items().length} tools. Send at most ${limits.tools} (limits.tools).`;
      throw new GateError('too_large', message, { param: member });
    }
    const items = array.items();
    const tools = items.map((tool, index) => this.#readTool(tool, `${member}[${index}]`, limits));
    const list = {
      tools: tools.filter((tool) => tool !== undefined),
      names: tools.map((tool) => tool?.name),
      nests: items.some((tool) => tool.get('tools')),
    };
    if (this.#sightings.isRepeat(checksum)) this.#known.set(checksum, { bytes: Buffer.from(bytes), limits, list });
    return list;
  }

  /** Returns whether any tool is left. An empty list is taken out, since providers refuse one. */
  edit(patch: Patch, holder: JsonNode, list: ToolList, edits: ToolEdits): boolean {
    const { member } = this.#shape;
    const array = holder.given(member) ?? EMPTY_ARRAY;
    const anyLeft = edits.added.length > 0 || list.names.some((name) => name === undefined || !edits.removed.has(name));
    if (!anyLeft) patch.unset(holder, member);
    // Inner tools get edits of their own, which a list written whole would swallow.
    else if (list.nests) editToolArray(patch, array, list.names, edits, this.#shape);
    else patch.set(holder, member, this.#rewrite(array, list, edits));
    return anyLeft;
  }

  #rewrite(array: JsonNode, list: ToolList, edits: ToolEdits): Buffer {
    const known = this.#rewritten.get(edits);
    if (known?.list === list) return known.json;
    const patch = new Patch(array);
    editToolArray(patch, array, list.names, edits, this.#shape);
    const json = Buffer.concat(patch.buffers());
    // The bytes, the edits' own texts, the app's schemas in `list`, and the pool that a small buffer keeps alive.
    const size = 2 * json.length + (array.end - array.start) + Buffer.poolSize;
    this.#rewritten.set(edits, { list, json }, { size });
    return json;
  }

  #readTool(node: JsonNode, param: string, limits: Limits): OfferedTool | undefined {
    if (node.kind !== 'object') throw invalidRequest(param, 'must be an object');
    if ([node, ...node.children(DEFINITION_DEPTH)].some((part) => part.repeatedKey() !== undefined)) {
      throw invalidRequest(param, 'repeats a key. Send each key once');
    }
    const tool = this.#shape.read(node, param);
    if (tool?.schemaText && Buffer.byteLength(tool.schemaText) > limits.schemaBytes) {
      const message = `The schema of \`${param}\` is over ${limits.schemaBytes} bytes (limits.schemaBytes). Shorten it.`;
      throw new GateError('too_large', message, { param });
    }
    return tool;
  }
}
