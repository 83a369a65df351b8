// Formats that name the tool, and then give its arguments as one object.
import { GEMMA_QUOTES, holdsOnlyComment, skipGap, takeGroup, takeValue } from './extent.ts';
import { declares, joinMembers, type Member } from './members.ts';
import { type Reading, UNREADABLE } from './reading.ts';
import { BOUNDARIES, UNCLOSED_TAG } from './tags.ts';

const SEPARATORS = ['tool_sep', 'tool_call_argument_begin'];
const LABELS = [
  ['Action:', 'Action Input:'],
  ['✿FUNCTION✿:', '✿ARGS✿:'],
] as const;
const HARMONY_TAGS = ['start', 'channel', 'constrain'];
const HARMONY_WORDS = ['assistant', 'commentary', 'analysis'];
/** `<|start|>assistant to=ping<|channel|>commentary <|constrain|>json<|message|>` is the longest header. */
const HARMONY_PARTS = 8;
const WORD = /[\w-]{0,64}/y;
const DIGITS = /\d*/y;
const GEMMA_KEY = /[^\s:,{}[\]<"']{0,256}/y;
const GEMMA_BARE_KEY = /([{,]\s*)([^\s:,{}[\]]+)(?=\s*:)/g;

/** `ping[ARGS]{...}`, `ping<sep>{...}`, `function<sep>ping {...}`, `functions.ping:0<sep>{...}` and `ping {...}`. */
export function readNamedJson(reading: Reading): boolean {
  let name = reading.name();
  if (name === undefined) return false;
  if (reading.eat(':') && reading.take(DIGITS) === '') return false;
  reading.skipSpace();
  if (reading.eat('[CALL_ID]')) reading.take(WORD);
  if (reading.eat('[ARGS]') || reading.tag(SEPARATORS)) {
    reading.mark();
    if (name === 'function') name = reading.name() ?? name;
  } else if (reading.peek() !== '{') return false;
  return reading.begin(name) && readJsonArguments(reading);
}

/** `Action: ping` on one line, and `Action Input: {...}` on the next. */
export function readLabelled(reading: Reading): boolean {
  const labels = LABELS.find(([first]) => reading.eat(first));
  if (labels === undefined) return false;
  reading.skipSpace();
  const name = reading.name();
  reading.skipSpace();
  if (name === undefined || !reading.eat(labels[1]) || reading.skipSpace() !== '{') return false;
  return reading.begin(name) && readJsonArguments(reading);
}

/** `<function=ping{...}</function>`, with the tag's own `>` left out or put after the object. */
export function readUnclosedTag(reading: Reading): boolean {
  if (!reading.eat(UNCLOSED_TAG)) return false;
  reading.mark();
  const name = reading.name();
  reading.eatAny([',', '=', '(']);
  if (name === undefined || reading.skipSpace() !== '{') return false;
  if (!reading.begin(name) || !readJsonArguments(reading)) return false;
  reading.eat(')');
  reading.eat('>');
  return true;
}

/** A header with the recipient before or after the channel, then the message. */
export function readHarmony(reading: Reading): boolean {
  for (let parts = 0; parts < HARMONY_PARTS; parts++) {
    reading.skipSpace();
    if (reading.begun !== undefined) {
      if (reading.tag(['message']) || reading.peek() === '{') return readJsonArguments(reading);
      if (reading.eat('json') || reading.eat('code')) continue;
    } else if (reading.eat('to=')) {
      if (reading.marked) reading.begun = '';
      const name = reading.name();
      if (name === undefined || !reading.begin(name)) return false;
      continue;
    }
    if (reading.tag(HARMONY_TAGS)) reading.mark();
    else if (!reading.eatAny(HARMONY_WORDS)) return false;
  }
  return false;
}

/** `call:ping{host:<|"|>a<|"|>}` */
export function readGemma(reading: Reading): boolean {
  const name = reading.eat('call:') ? reading.name() : undefined;
  if (name === undefined || !reading.eat('{') || !reading.begin(name) || holdsOnlyComment(reading, '}')) return false;
  const written: [key: string, value: string][] = [];
  while (skipGap(reading) !== '}') {
    const quote = [...GEMMA_QUOTES, '"'].find((candidate) => reading.eat(candidate)) ?? '';
    const key = reading.take(GEMMA_KEY);
    const value = reading.eat(quote) && reading.skipSpace() === ':' && reading.eat(':') && takeValue(reading);
    if (!value) return false;
    written.push([key, value]);
    reading.eat(',');
  }
  reading.at++;
  const { marked } = reading;
  return reading.finish((tool) => {
    const schema = tool?.schema();
    const members = written.map(([key, value]) => gemmaMember(key, value, marked));
    // With the delimiters gone, `{note:milk,also:eggs}` may be one string.
    const split = members.some(({ form }) => form === 'untyped') && members.some(({ key }) => !declares(schema, key));
    return split ? { arguments: '{}', defect: UNREADABLE } : joinMembers(members, tool);
  });
}

/** Takes an object, fenced or not. Anything else, up to the next marker, is handed on for the validator to refuse. */
export function readJsonArguments(reading: Reading): boolean {
  reading.skipSpace();
  const fenced = reading.eat('```');
  if (fenced) reading.eat('json');
  const first = reading.skipSpace();
  const from = reading.at;
  if (first === '{') {
    if (takeGroup(reading) === undefined) return false;
  } else if (reading.seekTag(BOUNDARIES) === undefined) return false;
  const text = reading.text.slice(from, reading.at).trim();
  if (fenced && reading.skipSpace() === '`' && !reading.eat('```')) return false;
  return reading.finish(() => ({ arguments: text || '{}' }));
}

function gemmaMember(key: string, value: string, marked: boolean): Member {
  const quote = GEMMA_QUOTES.find((candidate) => value.includes(candidate));
  // A server that strips the marker tokens strips the string delimiters with them.
  if (quote === undefined && !/^["'[{]/.test(value)) return { key, text: value, form: marked ? 'literal' : 'untyped' };
  const parts = (quote === undefined ? [value] : value.split(quote)).map((part, index) => {
    if (index % 2 === 1) return JSON.stringify(part);
    return /["']/.test(part) ? part : part.replace(GEMMA_BARE_KEY, '$1"$2"');
  });
  return { key, text: parts.join(''), form: 'literal' };
}
