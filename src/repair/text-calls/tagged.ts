// Formats that put each argument in a tag of its own.
import { joinMembers, type Member } from './members.ts';
import { readJsonArguments } from './named-json.ts';
import type { Reading } from './reading.ts';
import { BOUNDARIES, CLOSERS, COMMON_NAMING, NAMING } from './tags.ts';

interface Dialect {
  /** The tags that begin an argument. */
  readonly opens: readonly string[];
  /** The tag that ends a value. */
  readonly closes: string;
  /** Reads from the tag that began an argument up to its value. */
  head(tag: string, reading: Reading): Omit<Member, 'text'> | undefined;
  /** The template puts each value on lines of its own. */
  readonly padded?: boolean;
}

const CALL_TAGS = [...NAMING, COMMON_NAMING];
const CALL_TAG = /^(?:function=|function name=|invoke name=)(["']?)([^\s"']+)\1\s*$/;
const PARAMETER_TAG = /^parameter(?:=| name=)(["']?)([^"']+)\1(?: string="(true|false)")?\s*$/;
const GLM_KEY = /[^<\n]*/y;

const INVOKE: Dialect = {
  opens: ['parameter=', 'parameter name='],
  closes: '/parameter',
  head(tag) {
    const [, , key, string] = PARAMETER_TAG.exec(tag) ?? [];
    if (key === undefined) return undefined;
    return { key, form: string === undefined ? 'untyped' : string === 'true' ? 'string' : 'literal' };
  },
};

const QWEN: Dialect = { ...INVOKE, padded: true };

const GLM: Dialect = {
  opens: ['arg_key'],
  closes: '/arg_value',
  head(_, reading) {
    const key = reading.take(GLM_KEY).trim();
    if (!reading.tag(['/arg_key'])) return undefined;
    reading.skipSpace();
    return reading.tag(['arg_value']) ? { key, form: 'untyped' } : undefined;
  },
};

/** `<function=ping>` or `<invoke name="ping">`, then parameter tags or one object. */
export function readFunctionTag(reading: Reading): boolean {
  const tag = reading.tag(CALL_TAGS);
  const name = CALL_TAG.exec(tag ?? '')?.[2];
  if (tag === undefined || name === undefined) return false;
  if (tag.startsWith(COMMON_NAMING) && !reading.accepts(name)) return false;
  reading.mark();
  const next = reading.skipSpace();
  if (!['<', '{', ''].includes(next) || !reading.begin(name)) return false;
  return next === '{' ? readJsonArguments(reading) : readTags(reading, tag.startsWith('function=') ? QWEN : INVOKE);
}

/** `ping<arg_key>host</arg_key><arg_value>a</arg_value>` */
export function readGlm(reading: Reading): boolean {
  const name = reading.name();
  if (name === undefined) return false;
  reading.skipSpace();
  // A lone word between the tags, as in "wrap it in <tool_call> and </tool_call>", is a call only if it names a tool.
  if (reading.peekTag(GLM.opens)) reading.mark();
  else if (!reading.peekTag(['/tool_call']) || (reading.text[reading.at - 1] === ' ' && !reading.tools.has(name))) {
    return false;
  }
  return reading.begin(name) && readTags(reading, GLM);
}

/** Only a closing tag shows that no argument is still to come. */
function readTags(reading: Reading, dialect: Dialect): boolean {
  const members: Member[] = [];
  while (reading.skipSpace() !== '' && !reading.peekTag(CLOSERS)) {
    const tag = reading.tag(dialect.opens);
    const head = tag === undefined ? undefined : dialect.head(tag, reading);
    const text = head && takeText(reading, dialect);
    if (head === undefined || text === undefined) return reading.seekTag(BOUNDARIES) !== undefined && reading.fail();
    members.push({ ...head, text: dialect.padded ? text.replace(/^\r?\n|\r?\n$/g, '') : text });
  }
  return reading.peek() !== '' && reading.finish((tool) => joinMembers(members, tool));
}

/** Nothing in a value is escaped. One that holds the start of another argument or call has swallowed it. */
function takeText(reading: Reading, { opens, closes }: Dialect): string | undefined {
  const from = reading.at;
  while (reading.seekTag([closes, ...opens, ...NAMING]) === closes) {
    const to = reading.at;
    reading.tag([closes]);
    reading.skipSpace();
    if (reading.peekTag(opens) || reading.peekTag(CLOSERS)) return reading.text.slice(from, to);
    // A tag that is not known may be an argument too.
    if (reading.peek() === '<') return undefined;
  }
  return undefined;
}
