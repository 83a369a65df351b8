import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { YAMLException } from 'js-yaml';
import { messageOf, UsageError } from './errors.ts';
import { pointerKeys, valueAt } from './pointer.ts';
import { MAX_DEPTH, readTree, type Tree, treeJson, treeValue } from './yaml-tree.ts';

/** A YAML or JSON text that a person wrote. */
export interface Document {
  /** Null for an empty file. */
  readonly value: unknown;
  /** Compact JSON that keeps every digit and the order of keys. */
  jsonAt(pointer: string): string | undefined;
  /** A scalar as typed: `1.0` where the value is 1. */
  sourceAt(pointer: string): string | undefined;
  /** Names the file and the line of `pointer`, or of its nearest parent that exists. */
  error(pointer: string, message: string): UsageError;
}

const LINE_END = /\r\n?|\n/;
const SPACE = 0x20;

/** Likely causes of a syntax error, by what its line holds, or the line before: a missing colon shows late. */
const HINTS: [RegExp, string][] = [
  [/\u00a0/, '; retype the no-break space on this line or the one before'],
  [/^```/m, '; remove the Markdown fence'],
  [/[ [,]\$\{.*$/, `; inside { } or [ ], put "\${NAME}" in quotes`],
  [/: +(?:%\w+%|\{\{ *\w+ *\}\}).*$/, `; for a variable in callgate.yaml, write \${NAME}`],
  [/[ [,]\*(?:[ \],].*)?$/, '; put * in quotes'],
  [/[:-] +!.*$/, '; quote text that starts with !'],
  [/: +[^\s"'[{#].*: .*$/, '; quote text that holds a colon and a space'],
];

export function readDocument(file: string): Document {
  let text: string;
  let isText: boolean;
  try {
    text = readFileSync(file, { encoding: 'utf8' });
    // Only the bytes tell whether a replacement character was written or stands for a bad byte.
    isText = !text.includes('\0') && (!text.includes('\ufffd') || isUtf8(readFileSync(file)));
  } catch (error) {
    throw new UsageError(`${file}: cannot be read (${messageOf(error)})`);
  }
  if (!isText) {
    throw errorAt(text, file, text.search(/[\0\ufffd]/), 'the file is not UTF-8 text; save it as UTF-8');
  }
  return parseDocument(text, file);
}

/** A `label` that ends in .json demands strict JSON. */
export function parseDocument(source: string, label: string): Document {
  const text = source.replace(/^\ufeff/, '');
  const plain = plainJson(text, label);
  let tree: Tree | undefined;
  const root = (): Tree => (tree ??= treeOf(text, label));
  return {
    value: plain ?? treeValue(root()),
    jsonAt(pointer) {
      if (plain) return JSON.stringify(valueAt(plain, pointer));
      const { found, exact } = find(root(), pointer);
      return exact ? treeJson(found) : undefined;
    },
    sourceAt(pointer) {
      if (plain) {
        const value = valueAt(plain, pointer);
        return value === undefined || (value && typeof value === 'object') ? undefined : String(value);
      }
      const { found, exact } = find(root(), pointer);
      return exact && 'source' in found.content ? found.content.source : undefined;
    },
    error: (pointer, message) => errorAt(text, label, find(root(), pointer).found.offset, message),
  };
}

/** The value, if JSON.parse loses nothing of the text: no digit, no repeated key, no order. */
function plainJson(text: string, label: string): object | undefined {
  const strict = /\.json$/i.test(label) && text.trim() !== '';
  if (!strict && !/^\s*[{[]/.test(text)) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    if (strict) throw jsonError(text, label, messageOf(error));
  }
  if (!value || typeof value !== 'object' || deeperThan(value, MAX_DEPTH)) return undefined;
  return addsOnlySpace(text, JSON.stringify(value)) ? value : undefined;
}

function addsOnlySpace(text: string, compact: string): boolean {
  let matched = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (matched < compact.length && code === compact.charCodeAt(matched)) matched++;
    else if (code > SPACE) return false;
  }
  return matched === compact.length;
}

function deeperThan(value: unknown, depth: number): boolean {
  if (!value || typeof value !== 'object') return false;
  return depth === 0 || Object.values(value).some((child) => deeperThan(child, depth - 1));
}

function jsonError(text: string, label: string, message: string): UsageError {
  let offset = Number(/ at position (\d+)/.exec(message)?.[1] ?? text.trimEnd().length);
  // This one message has no position, and quotes the text around it instead, which may be a secret.
  const unexpected = /^Unexpected token '.+?'/s;
  if (unexpected.test(message)) {
    for (let low = 0; low < offset; ) {
      const middle = (low + offset) >> 1;
      try {
        JSON.parse(text.slice(0, middle + 1));
        low = middle + 1;
      } catch (error) {
        if (unexpected.test(messageOf(error))) offset = middle;
        else low = middle + 1;
      }
    }
  }
  const cause = unexpected.exec(message)?.[0] ?? message.replace(/(?: in JSON)? at position .*/, '');
  return errorAt(text, label, offset, `not valid JSON, which has no comments or trailing commas: ${cause}`);
}

function treeOf(text: string, label: string): Tree {
  try {
    return readTree(text);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = error.mark?.position ?? 0;
    const lines = text
      .split(LINE_END, (error.mark?.line ?? 0) + 1)
      .slice(-2)
      .join('\n');
    const hint = HINTS.find(([sign]) => sign.test(lines))?.[1] ?? '';
    throw errorAt(text, label, offset, error.reason + hint);
  }
}

function find(root: Tree, pointer: string): { found: Tree; exact: boolean } {
  let found = root;
  for (const key of pointerKeys(pointer)) {
    const { content } = found;
    let child: Tree | undefined;
    if (content instanceof Map) child = content.get(key);
    else if (Array.isArray(content) && /^(?:0|[1-9]\d*)$/.test(key)) child = content[Number(key)];
    if (!child) return { found, exact: false };
    found = child;
  }
  return { found, exact: true };
}

function errorAt(text: string, label: string, offset: number, message: string): UsageError {
  return new UsageError(`${label}:${text.slice(0, offset).split(LINE_END).length}: ${message}`);
}
