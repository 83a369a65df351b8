import { isDoubtfulComment } from '../scanner.ts';
import { readLenientValue } from '../syntax.ts';
import { holdsOnlyComment, skipGap, takeGroup, takeValue } from './extent.ts';
import { joinMembers, literalOf, type Member, takesObject } from './members.ts';
import { type ReadArguments, type Reading, UNREADABLE } from './reading.ts';

const KEYWORD = /[\p{L}\p{N}_$-]*/uy;

/** `ping(host="a")`, `ping({"host": "a"})` or `print(default_api.ping(host="a"))`. Only literals have one reading. */
export function readPythonCall(reading: Reading): boolean {
  const printed = !reading.tools.has('print') && reading.eat('print(');
  if (printed) reading.skipSpace();
  const from = reading.at;
  if (reading.code && !reading.eat('default_api.')) return false;
  reading.at = from;
  const written = reading.name();
  if (written === undefined || !reading.eat('(')) return false;
  // Llama 3 writes `ping.call(host="a")` after its marker.
  const name = reading.marked && !reading.tools.has(written) ? written.replace(/\.call$/, '') : written;
  if (!reading.begin(name) || holdsOnlyComment(reading, ')')) return false;

  const read = '*{'.includes(reading.peek()) ? takeObject(reading) : takeKeywords(reading);
  if (read === undefined || !eatParenthesis(reading) || (printed && !eatParenthesis(reading))) return false;
  return reading.finish(read);
}

function takeObject(reading: Reading): ReadArguments | undefined {
  const spread = reading.eat('**');
  const object = reading.peek() === '{' ? takeGroup(reading) : undefined;
  if (object === undefined || literalOf(object) === undefined) return undefined;
  // Without the stars, the object may be the value of one parameter.
  return (tool) =>
    !spread && takesObject(tool?.schema()) ? { arguments: '{}', defect: UNREADABLE } : { arguments: object };
}

function takeKeywords(reading: Reading): ReadArguments | undefined {
  const members: Member[] = [];
  while (skipGap(reading) !== ')') {
    const key = reading.take(KEYWORD);
    const source = key !== '' && reading.skipSpace() === '=' && reading.eat('=') && takeValue(reading);
    const text = source ? literalBeforeComment(source) : undefined;
    if (text === undefined) return undefined;
    members.push({ key, text, form: 'literal' });
    reading.eat(',');
  }
  return (tool) => joinMembers(members, tool);
}

/** Only `#` starts a comment here: `10 // n` is a division. */
function literalBeforeComment(source: string): string | undefined {
  const end = readLenientValue(source, 0)?.end;
  if (end === undefined) return undefined;
  const rest = source.slice(end).trim();
  return rest === '' || (/^#.*$/.test(rest) && !isDoubtfulComment(rest)) ? source.slice(0, end) : undefined;
}

function eatParenthesis(reading: Reading): boolean {
  return reading.skipSpace() === ')' && reading.eat(')');
}
