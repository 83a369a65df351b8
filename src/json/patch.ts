import type { JsonNode } from './node.ts';

/** JSON text; a Buffer is spliced in without a copy. */
export type Json = string | Buffer;

interface Splice {
  readonly start: number;
  readonly end: number;
  readonly json: Json;
}

interface ContainerEdit {
  readonly removed: Set<JsonNode>;
  /** Appended items, or members by key. */
  readonly added: Map<string | number, Json[]>;
}

/** Edits to a JSON value that keep every other byte. An edit inside a replaced or removed value has no effect. */
export class Patch {
  readonly #root: JsonNode;
  #splices: Splice[] = [];
  /** Made when it is first needed: most patches stay empty. */
  #containers: Map<JsonNode, ContainerEdit> | undefined;

  constructor(root: JsonNode) {
    this.#root = root;
  }

  get empty(): boolean {
    return this.#splices.length === 0 && !this.#containers;
  }

  /** A copy to which more edits can be added. */
  fork(): Patch {
    const copy = new Patch(this.#root);
    copy.#splices = [...this.#splices];
    for (const [node, { removed, added }] of this.#containers ?? []) {
      copy.#containers ??= new Map();
      copy.#containers.set(node, { removed: new Set(removed), added: new Map(added) });
    }
    return copy;
  }

  /** Of two replacements of one value, the later counts. */
  replace({ start, end }: JsonNode, json: Json): this {
    this.#splices.push({ start, end, json });
    return this;
  }

  rename(member: JsonNode, key: string): this {
    this.#splices.push({ start: member.outerStart, end: member.start, json: `${JSON.stringify(key)}:` });
    return this;
  }

  remove(parent: JsonNode, child: JsonNode): this {
    this.#container(parent).removed.add(child);
    return this;
  }

  /** Removes every member with this key. */
  unset(object: JsonNode, key: string): this {
    for (const member of object.children()) if (member.key === key) this.remove(object, member);
    return this;
  }

  /** Replaces the member where it stands, or adds it at the end. */
  set(object: JsonNode, key: string, json: Json): this {
    const member = object.get(key);
    if (member && !this.#containers?.get(object)?.removed.has(member)) return this.replace(member, json);
    this.#container(object).added.set(key, [`${JSON.stringify(key)}:`, json]);
    return this;
  }

  /** `json` may be several items with commas between them. */
  append(array: JsonNode, json: Json): this {
    const { added } = this.#container(array);
    added.set(added.size, [json]);
    return this;
  }

  /** Adds an item before one that stays. */
  insertBefore(item: JsonNode, json: string): this {
    this.#splices.push({ start: item.start, end: item.start, json: `${json},` });
    return this;
  }

  /** Adds to the end of a string value without decoding it. */
  extendString(node: JsonNode, text: string): this {
    this.#splices.push({ start: node.end - 1, end: node.end - 1, json: JSON.stringify(text).slice(1, -1) });
    return this;
  }

  /** The edited value in pieces, most of them views of the original bytes. */
  buffers(): Buffer[] {
    const { bytes } = this.#root;
    const pieces: Buffer[] = [];
    this.#write(
      (start, end) => pieces.push(bytes.subarray(start, end)),
      (json) => pieces.push(typeof json === 'string' ? Buffer.from(json) : json),
    );
    return pieces;
  }

  text(): string {
    const { bytes } = this.#root;
    let text = '';
    this.#write(
      (start, end) => {
        text += bytes.toString('utf8', start, end);
      },
      (json) => {
        text += json;
      },
    );
    return text;
  }

  #write(keep: (start: number, end: number) => void, add: (json: Json) => void): void {
    const splices = [...this.#splices];
    for (const [container, edit] of this.#containers ?? []) spliceContainer(container, edit, splices);
    // At one offset, insertions go first, then the widest edit, which swallows those inside it.
    splices.sort((a, b) => a.start - b.start || Number(a.end > a.start) - Number(b.end > b.start) || b.end - a.end);
    let at = this.#root.start;
    for (const [index, { start, end, json }] of splices.entries()) {
      const next = splices[index + 1];
      const overwritten = end > start && next?.start === start && next.end === end;
      if (start < at || overwritten) continue;
      if (start > at) keep(at, start);
      if (json.length > 0) add(json);
      at = end;
    }
    if (at < this.#root.end) keep(at, this.#root.end);
  }

  #container(node: JsonNode): ContainerEdit {
    this.#containers ??= new Map();
    const edit = this.#containers.get(node) ?? { removed: new Set(), added: new Map() };
    this.#containers.set(node, edit);
    return edit;
  }
}

function spliceContainer(container: JsonNode, { removed, added }: ContainerEdit, splices: Splice[]): void {
  const children = container.children();
  const lastKept = children.findLastIndex((child) => !removed.has(child));
  if (removed.size > 0) {
    // A child takes the comma after it along; those at the end take the comma before them.
    for (let index = 0; index < lastKept; index++) {
      const [child, next] = [children[index], children[index + 1]] as [JsonNode, JsonNode];
      if (removed.has(child)) splices.push({ start: child.outerStart, end: next.outerStart, json: '' });
    }
    const start = children[lastKept]?.end ?? container.start + 1;
    if (lastKept < children.length - 1) splices.push({ start, end: container.end - 1, json: '' });
  }
  const at = container.end - 1;
  let separator = lastKept < 0 ? '' : ',';
  for (const parts of added.values()) {
    for (const json of [separator, ...parts]) splices.push({ start: at, end: at, json });
    separator = ',';
  }
}
