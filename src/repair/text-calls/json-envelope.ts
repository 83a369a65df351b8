import { ARGUMENT_KEYS, NAME_KEYS } from '../wrappers.ts';
import { skipGap, takeString, takeValue } from './extent.ts';
import { declares, literalOf } from './members.ts';
import { type Reading, UNREADABLE } from './reading.ts';

const WRAPPER_KEYS = [
  ...['function', 'function_call', 'function_calls', 'functionCall'],
  ...['tool_call', 'tool_calls', 'tool_use', 'tool_uses'],
];
const ID_KEYS = ['id', 'call_id', 'tool_call_id', 'index'];
/** Keys that say nothing, as long as they have one of these values. */
const IDLE_VALUES = new Map([
  ['type', ['function', 'function_call', 'tool_call', 'tool_use', 'tool']],
  ['role', ['assistant']],
  ['content', ['']],
]);
const KEYS = [...NAME_KEYS, ...ARGUMENT_KEYS, ...WRAPPER_KEYS, ...ID_KEYS, ...IDLE_VALUES.keys()];
const KEY = /\w{0,20}/y;
const COMMENT = /#|\/[/*]/;
const MAX_DEPTH = 4;

/**
 * `{"name": ..., "arguments": ...}` in any envelope. It is read member by member, so that an ordinary JSON answer is
 * given up at its first other key, and so that the arguments stay as they were written.
 */
export function readEnvelope(reading: Reading, depth = 0): boolean {
  if (depth > MAX_DEPTH || !reading.eat('{')) return false;
  if (reading.inside) reading.begun ??= '';
  const from = reading.at;
  const before = reading.calls.length;
  let named = false;
  let wraps = false;
  let text: string | undefined;
  const idle: string[] = [];
  while (skipGap(reading) !== '}') {
    const key = readKey(reading);
    if (key === undefined) return false;
    const next = skipGap(reading);
    if (WRAPPER_KEYS.includes(key) && (next === '{' || next === '[')) {
      if (named || !readWrapped(reading, depth + 1)) return false;
      wraps = true;
      reading.begun = '';
    } else if (ARGUMENT_KEYS.includes(key)) {
      if (text !== undefined) return false;
      text = takeValue(reading);
      if (!text) return false;
      // Small models that write their calls in a list close it too soon, and then close the call.
      if (reading.marked && text.endsWith('}') && reading.eat(']}')) reading.at--;
    } else if (NAME_KEYS.includes(key)) {
      const name = stringOf(takeString(reading));
      if (named || name === undefined || !reading.begin(name)) return false;
      named = true;
    } else if (skipIdle(reading, key)) idle.push(key);
    else return false;
    if (skipGap(reading) !== '}' && !reading.eat(',')) return false;
  }
  reading.at++;
  if (wraps) {
    if (named || text !== undefined || reading.calls.length === before) return false;
    reading.begun = undefined;
    return true;
  }
  // Without a marker, `{"name": "ping"}` may well answer a question about tools.
  if (!named || (text === undefined && !reading.marked)) return false;
  const source = reading.text.slice(from, reading.at);
  return reading.finish((tool) => {
    if (text !== undefined) return { arguments: stringOf(text) ?? text };
    // In `{"name": "cancel_orders", "id": 7}` the id may be the call's, or its one argument.
    // A comment may stand in place of the arguments.
    const doubtful = COMMENT.test(source) || idle.some((key) => declares(tool?.schema(), key));
    return doubtful ? { arguments: '{}', defect: UNREADABLE } : { arguments: '{}' };
  });
}

function readWrapped(reading: Reading, depth: number): boolean {
  if (!reading.eat('[')) return readEnvelope(reading, depth);
  while (skipGap(reading) !== ']') {
    if (!readEnvelope(reading, depth)) return false;
    // The list is not closed, and what follows the first call is a call whatever it names.
    reading.begun = '';
    reading.inside = true;
    skipGap(reading);
    reading.eat(',');
  }
  return reading.eat(']');
}

function skipIdle(reading: Reading, key: string): boolean {
  const values = IDLE_VALUES.get(key);
  if (values === undefined) return !'{['.includes(reading.peek()) && Boolean(takeValue(reading));
  return reading.eat('null') || values.some((value) => reading.eat(`"${value}"`) || reading.eat(`'${value}'`));
}

function readKey(reading: Reading): string | undefined {
  const quote = ['"', "'"].find((candidate) => reading.eat(candidate)) ?? '';
  // `{ name: 'search', params: {} }` is JavaScript that the user asked for.
  if (reading.code && quote === '') return undefined;
  const start = reading.look(KEY);
  if (!KEYS.some((key) => key.startsWith(start))) return undefined;
  const key = reading.take(KEY);
  return KEYS.includes(key) && reading.eat(quote) && reading.skipSpace() === ':' && reading.eat(':') ? key : undefined;
}

function stringOf(source: string | undefined): string | undefined {
  const json = source !== undefined && /^["']/.test(source) ? literalOf(source) : undefined;
  return json?.startsWith('"') ? (JSON.parse(json) as string) : undefined;
}
