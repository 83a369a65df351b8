import { EVENT_ID, getScalarValue, parseEvents, SCALAR_STYLE, type ScalarEvent, YAMLException } from 'js-yaml';
import { excerpt } from './values.ts';

export const MAX_DEPTH = 400;

interface Scalar {
  readonly value: string | number | boolean | null;
  /** As typed, without quotes. */
  readonly source: string;
}

/** A value with its place in the text. A member of a mapping has the place of its key. */
export interface Tree {
  readonly offset: number;
  readonly content: Scalar | Tree[] | Map<string, Tree>;
}

const NUMBER = /^(?:[-+]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|0x[\da-fA-F]+|0o[0-7]+)$/;
/** Not the bare `!`, which YAML drops: `when: ! has(args.memo)` would mean its opposite. */
const PLAIN_TAGS = /^!!(?:str|int|float|bool|null|map|seq)$/;

/** Reads one YAML document, of which JSON is a case. Throws YAMLException. */
export function readTree(text: string): Tree {
  const events = parseEvents(text, { maxDepth: MAX_DEPTH });
  const anchors = new Map<string, { tree: Tree; size: number; height: number }>();
  // The size and depth that the document has once aliases are written out.
  let size = 0;
  let deepest = 0;
  let next = 0;
  let offset = 0;
  const fail = (at: number, message: string): never => YAMLException.throwAt(text, at, message);
  const ended = (): boolean => events[next]?.type === EVENT_ID.POP && ++next > 0;

  function alias(name: string, depth: number): Tree {
    const anchor =
      anchors.get(name) ?? fail(offset, 'this alias has no anchor before it; quote text that starts with *');
    size += anchor.size;
    deepest = Math.max(deepest, depth + anchor.height);
    if (size > 2 ** 21 + 10 * text.length || deepest > MAX_DEPTH) fail(offset, 'the aliases expand too far');
    return { offset, content: anchor.tree.content };
  }

  function mapping(depth: number): Map<string, Tree> {
    const members = new Map<string, Tree>();
    const own = new Set<string>();
    while (!ended()) {
      const { content: key, offset: at } = read(depth);
      if (!('source' in key)) return fail(at, 'a key must be plain text; quote a value that holds { or [');
      if (own.has(key.source)) fail(at, `the key ${quoteKey(key.source)} is repeated; keep one`);
      own.add(key.source);
      const plain = !/["']/.test(text[at - 1] ?? '');
      // Indentation pasted from a web page would turn `maximum` into a key that limits nothing.
      if (plain && text[at] === '\u00a0') fail(at, 'bad indentation');
      const value = read(depth);
      if (key.source !== '<<' || !plain) members.set(key.source, { offset: at, content: value.content });
      else {
        for (const { content } of Array.isArray(value.content) ? value.content : [value]) {
          if (!(content instanceof Map)) return fail(at, 'only mappings can be merged with <<');
          for (const [name, member] of content) if (!members.has(name)) members.set(name, member);
        }
      }
    }
    return members;
  }

  function read(depth: number): Tree {
    const event = events[next++];
    if (!event || event.type === EVENT_ID.DOCUMENT || event.type === EVENT_ID.POP) return fail(offset, 'no value');
    const name = event.anchorStart < 0 ? undefined : text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      offset = event.anchorStart;
      return alias(name ?? '', depth);
    }
    // An empty scalar has no place of its own.
    offset = Math.max(offset, event.type === EVENT_ID.SCALAR ? event.valueStart : event.start);
    const tag = event.tagStart < 0 ? undefined : text.slice(event.tagStart, event.tagEnd);
    if (tag && !PLAIN_TAGS.test(tag)) fail(event.tagStart, 'tags are not supported; quote text that starts with !');
    const [start, sizeBefore, deepestBefore] = [offset, size++, deepest];
    deepest = depth;
    let content: Tree['content'];
    if (event.type === EVENT_ID.SCALAR) {
      content = scalar(text, event, tag);
      size += content.source.length;
    } else if (event.type === EVENT_ID.MAPPING) content = mapping(depth + 1);
    else for (content = []; !ended(); ) content.push(read(depth + 1));
    const tree = { offset: start, content };
    if (name !== undefined) anchors.set(name, { tree, size: size - sizeBefore, height: deepest - depth });
    deepest = Math.max(deepest, deepestBefore);
    return tree;
  }

  let root: Tree | undefined;
  while (events[next++]?.type === EVENT_ID.DOCUMENT) {
    const tree = read(0);
    next++;
    // A stray `---` at either end starts an empty document.
    if ('source' in tree.content && tree.content.value === null && tree.content.source === '') continue;
    if (root) fail(tree.offset, 'a second document starts here; remove the "---" or use one file for each');
    root = tree;
  }
  return root ?? { offset: 0, content: { value: null, source: '' } };
}

/** YAML 1.2's core types, except that 007 stays text: parsers disagree on whether it is octal. */
function scalar(text: string, event: ScalarEvent, tag: string | undefined): Scalar {
  const source = getScalarValue(text, event);
  if (tag ? tag === '!!str' : event.style !== SCALAR_STYLE.PLAIN) return { value: source, source };
  if (NUMBER.test(source)) return { value: Number(source), source };
  if (/^(?:true|True|TRUE|false|False|FALSE)$/.test(source)) return { value: source.length === 4, source };
  if (/^(?:|~|null|Null|NULL)$/.test(source)) return { value: null, source };
  if (/^[-+]?\.(?:inf|nan)$/i.test(source)) YAMLException.throwAt(text, event.valueStart, `JSON has no ${source}`);
  return { value: source, source };
}

/** Cut after a colon, since `{key:secret}` without a space is all key. */
export function quoteKey(key: string): string {
  return JSON.stringify(excerpt(key.replace(/([:=]).+/s, '$1…'), 60));
}

export function treeValue({ content }: Tree): unknown {
  if ('source' in content) return content.value;
  if (Array.isArray(content)) return content.map(treeValue);
  const object: Record<string, unknown> = {};
  for (const [key, member] of content) {
    const value = treeValue(member);
    if (key !== '__proto__') object[key] = value;
    else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  }
  return object;
}

export function treeJson({ content }: Tree): string {
  if (Array.isArray(content)) return `[${content.map(treeJson).join(',')}]`;
  if (content instanceof Map) {
    const members: string[] = [];
    for (const [key, member] of content) members.push(`${JSON.stringify(key)}:${treeJson(member)}`);
    return `{${members.join(',')}}`;
  }
  if (typeof content.value !== 'number') return JSON.stringify(content.value);
  if (/^0[xo]/.test(content.source)) return BigInt(content.source).toString();
  // The same digits, in JSON's spelling of +1, .5 and 5.
  return content.source
    .replace(/^\+/, '')
    .replace(/(?<!\d)\./, '0.')
    .replace(/\.(?!\d)/, '');
}
