import { GateError } from '../core/errors.ts';
import { pointerKeys } from '../core/pointer.ts';
import { BACKSLASH, COMMA, OPEN_ARRAY, OPEN_OBJECT, QUOTE, Scanner, TO_CLOSER } from './scanner.ts';

export type JsonKind = 'object' | 'array' | 'string' | 'number' | 'boolean' | 'null';

/** A node weighs far more than the two bytes that can ask for one. */
const MAX_NODES = 1_000_000;
/** A node, and what a reader builds on it, such as an entry of the history. */
const NODE_BYTES = 300;
/** Nodes are counted against memory this many at a time, so that a small text pays nothing. */
const NODE_BATCH = 1000;
const NO_CHILDREN: readonly JsonNode[] = [];
/** Up to this many members, comparing each pair of keys is cheaper than a Set. */
const FEW_MEMBERS = 12;

/** Told of the memory that an index takes as it grows. It may throw to refuse. */
export type Hold = (bytes: number) => void;

export interface ParseOptions {
  readonly hold?: Hold;
  /** An array or object that has been checked before. Where the root has it as a member, comparing replaces scanning. */
  readonly known?: Buffer;
}

class Source extends Scanner {
  nodes = 0;
  hold: Hold | undefined;
  known: Buffer | undefined;
  /** The `depth` that the root's members are made with. */
  memberDepth = 0;

  /** Where the known value ends, if it stands here. */
  skipKnown(start: number): number | undefined {
    const { known, bytes } = this;
    if (!known || known[0] !== bytes[start] || start + known.length > bytes.length) return undefined;
    return known.compare(bytes, start, start + known.length) === 0 ? start + known.length : undefined;
  }

  countBatch(): void {
    if (this.nodes > MAX_NODES) {
      throw new GateError('too_large', `The JSON has more than ${MAX_NODES} members to read. Send fewer.`);
    }
    this.hold?.(NODE_BATCH * NODE_BYTES);
  }

  /** The value of the string literal between two offsets. */
  decode(start: number, end: number): string {
    const { bytes } = this;
    if (end - start <= 32) {
      // For a short ASCII word, calling into native code costs more than building it here.
      let hash = 0;
      let at = start + 1;
      for (; at < end - 1; at++) {
        const byte = bytes[at] as number;
        if (byte === BACKSLASH || byte > 0x7f) break;
        hash = (Math.imul(hash, 31) + byte) | 0;
      }
      if (at === end - 1) return recall(hash, bytes, start + 1, at);
    }
    return JSON.parse(bytes.toString('utf8', start, end));
  }
}

const recentWords: string[] = new Array(2048).fill('');

function recall(hash: number, bytes: Buffer, start: number, end: number): string {
  const slot = hash & (recentWords.length - 1);
  const known = recentWords[slot] as string;
  let same = known.length === end - start;
  for (let at = start; same && at < end; at++) same = bytes[at] === known.charCodeAt(at - start);
  if (same) return known;
  recentWords[slot] = bytes.toString('latin1', start, end);
  return recentWords[slot];
}

/** A lossless view of one value in JSON bytes. Nothing is decoded until it is asked for. */
export class JsonNode {
  /** The unescaped key, for a member of an object. */
  readonly key: string | undefined;
  /** Where the member's key starts, or `start` when there is no key. */
  readonly outerStart: number;
  readonly start: number;
  readonly end: number;
  readonly #source: Source;
  #children: readonly JsonNode[] | undefined;

  /**
   * Checks all of `json`, and indexes `depth` levels in the same pass; deeper ones are scanned again when read.
   * Throws JsonSyntaxError.
   */
  static parse(json: Buffer | string, depth = 256, options?: ParseOptions): JsonNode {
    const source = new Source(typeof json === 'string' ? Buffer.from(json) : json);
    source.hold = options?.hold;
    source.known = options?.known;
    source.memberDepth = depth - 1;
    const start = source.space(0);
    const root = new JsonNode(source, undefined, start, start, depth);
    const end = source.space(root.end);
    if (end < source.bytes.length) source.fail('the end of the text', end);
    return root;
  }

  private constructor(source: Source, key: string | undefined, outerStart: number, start: number, depth: number) {
    if (++source.nodes % NODE_BATCH === 0) source.countBatch();
    this.#source = source;
    this.key = key;
    this.outerStart = outerStart;
    this.start = start;
    const knownEnd = depth === source.memberDepth ? source.skipKnown(start) : undefined;
    this.end = knownEnd ?? (depth > 0 && this.#isContainer() ? this.#index(depth) : source.value(start));
  }

  /** The whole text that this node is part of. */
  get bytes(): Buffer {
    return this.#source.bytes;
  }

  get kind(): JsonKind {
    const first = this.bytes[this.start];
    if (first === QUOTE) return 'string';
    if (first === OPEN_OBJECT) return 'object';
    if (first === OPEN_ARRAY) return 'array';
    if (first === 0x6e) return 'null';
    return first === 0x74 || first === 0x66 ? 'boolean' : 'number';
  }

  /** An object's members or an array's items, in order, repeated keys included. The first call indexes `depth` levels. */
  children(depth = 1): readonly JsonNode[] {
    if (!this.#children && this.#isContainer()) this.#index(depth);
    return this.#children ?? NO_CHILDREN;
  }

  /** An array's items; none for any other value. */
  items(depth = 1): readonly JsonNode[] {
    return this.bytes[this.start] === OPEN_ARRAY ? this.children(depth) : NO_CHILDREN;
  }

  /** Of repeated keys the last wins, as in JSON.parse. */
  get(key: string): JsonNode | undefined {
    const children = this.children();
    for (let index = children.length - 1; index >= 0; index--) {
      if (children[index]?.key === key) return children[index];
    }
    return undefined;
  }

  /** Like `get`, but null counts as absent. */
  given(key: string): JsonNode | undefined {
    const member = this.get(key);
    return member?.kind === 'null' ? undefined : member;
  }

  at(pointer: string): JsonNode | undefined {
    let node: JsonNode | undefined = this;
    for (const key of pointerKeys(pointer)) {
      node = node?.kind === 'array' && /^\d+$/.test(key) ? node.children()[Number(key)] : node?.get(key);
    }
    return node;
  }

  /** A key of this object that stands twice, after `fold`. */
  repeatedKey(fold?: (key: string) => string): string | undefined {
    if (this.kind !== 'object') return undefined;
    const members = this.children();
    if (!fold && members.length <= FEW_MEMBERS) {
      for (const member of members) if (this.get(member.key as string) !== member) return member.key;
      return undefined;
    }
    const keys = members.map(({ key = '' }) => (fold ? fold(key) : key));
    const seen = new Set<string>();
    return keys.find((key) => seen.size === seen.add(key).size);
  }

  slice(): Buffer {
    return this.bytes.subarray(this.start, this.end);
  }

  /** The JSON text as it was written. */
  text(): string {
    return this.bytes.toString('utf8', this.start, this.end);
  }

  value(): unknown {
    return JSON.parse(this.text());
  }

  string(): string | undefined {
    return this.bytes[this.start] === QUOTE ? this.#source.decode(this.start, this.end) : undefined;
  }

  number(): number | undefined {
    if (this.kind !== 'number') return undefined;
    return this.end - this.start === 1 ? (this.bytes[this.start] as number) - 0x30 : Number(this.text());
  }

  boolean(): boolean | undefined {
    return this.kind === 'boolean' ? this.bytes[this.start] === 0x74 : undefined;
  }

  #isContainer(): boolean {
    const first = this.#source.bytes[this.start];
    return first === OPEN_OBJECT || first === OPEN_ARRAY;
  }

  #index(depth: number): number {
    const source = this.#source;
    const opener = source.bytes[this.start] as number;
    const children: JsonNode[] = [];
    let at = source.space(this.start + 1);
    for (let more = source.bytes[at] !== opener + TO_CLOSER; more; ) {
      const keyEnd = opener === OPEN_OBJECT ? source.key(at) : undefined;
      const child =
        keyEnd === undefined
          ? new JsonNode(source, undefined, at, at, depth - 1)
          : new JsonNode(source, source.decode(at, keyEnd), at, source.colon(keyEnd), depth - 1);
      children.push(child);
      at = source.space(child.end);
      more = source.bytes[at] === COMMA;
      if (more) at = source.space(at + 1);
    }
    this.#children = children;
    return source.closer(at, opener);
  }
}
