import type { Call } from '../../core/turn.ts';
import { Cursor } from './cursor.ts';
import { takeGroup } from './extent.ts';
import { readEnvelope } from './json-envelope.ts';
import { readGemma, readHarmony, readLabelled, readNamedJson, readUnclosedTag } from './named-json.ts';
import { readPythonCall } from './python-call.ts';
import { Reading } from './reading.ts';
import { readFunctionTag, readGlm } from './tagged.ts';
import {
  BOUNDARIES,
  BRACKETED_CLOSERS,
  BRACKETED_OPENERS,
  CLOSERS,
  FILLERS,
  LITERAL_STARTS,
  OPENERS,
  PAIRED_OPENERS,
  RESULT_OPENERS,
} from './tags.ts';
import type { TextCallTools } from './tools.ts';

/** Each reads one call and returns true, or returns false. The marker tokens around a call are in tags.ts. */
const FORMATS: readonly ((reading: Reading) => boolean)[] = [
  readEnvelope, // Hermes, Qwen, Llama 3, old Mistral, Granite, xLAM, OpenAI
  readUnclosedTag, // Llama 3.1 and 3.3
  readFunctionTag, // Qwen3-Coder, Llama 3.1, DeepSeek V3.2 and V4, Anthropic
  readHarmony, // gpt-oss
  readGemma, // Gemma 4, FunctionGemma
  readLabelled, // ReAct, Qwen-Agent
  readPythonCall, // Llama 3.2 and 4, Gemma 3, Gemini
  readNamedJson, // new Mistral, DeepSeek V3 and V3.1, Kimi K2, GLM-4
  readGlm, // GLM-4.5 and later
];

const NATIVE_FENCES = ['tool_code', 'tool_call', 'tool_calls'];
const CODE_FENCES = ['python', 'py', 'javascript', 'js'];
const FENCES = [...NATIVE_FENCES, ...CODE_FENCES, 'json', 'jsonc', 'json5', 'xml', ''];
const LANGUAGE = /\w{0,16}/y;
const BLANK_LINE_OR_MARKER = /\n\s*?\n|[<[]/g;
/** Past this the model is looping. */
const MAX_CALLS = 1024;
const TOO_MANY = `More than ${MAX_CALLS} calls were written as text.`;
const CUT = 'The call was written as text, and was cut off.';

/** Calls that run to the end of the text. */
interface Calls {
  readonly calls: readonly (() => Call)[];
}

/** Text that is no call, or that goes on after its calls. */
interface Prose {
  readonly calls?: undefined;
  /** Where the prose begins. */
  readonly resume: number;
  /** That place is inside a code fence. */
  readonly fenced: boolean;
  /** Calls that were not quoted came before it. */
  readonly afterCalls: boolean;
  /** No further text can change this. */
  readonly final: boolean;
}

/**
 * Where a stretch begins. Only a whole `reply` may do without markers. A marker with nothing after it is a call that
 * was cut off if it starts a `line`, and a word if it stands in a `sentence`.
 */
export type Place = 'reply' | 'line' | 'sentence';

/** Reads markers and calls from `start` for as long as nothing else comes. */
export function readStretch(text: string, start: number, place: Place, tools: TextCallTools): Calls | Prose {
  return new Stretch(new Reading(text, start, tools), place).read();
}

class Stretch {
  readonly #reading: Reading;
  readonly #start: number;
  readonly #place: Place;
  /** A marker has announced a call that has not come yet. */
  #expecting = false;
  /** The last opening marker calls for a closer. */
  #paired = false;
  #fenced = false;
  #everFenced = false;
  #listed = false;

  constructor(reading: Reading, place: Place) {
    this.#reading = reading;
    this.#start = reading.at;
    this.#place = place;
  }

  read(): Calls | Prose {
    const reading = this.#reading;
    while (reading.skipSpace() !== '') {
      if (reading.calls.length > MAX_CALLS) break;
      const from = reading.at;
      if (reading.tag(RESULT_OPENERS)) {
        while (reading.skipSpace() !== '' && reading.tag(FILLERS));
        if (reading.peek() !== '') return this.#prose(from);
        break;
      }
      if (this.#readMarker() || this.#readFence() || this.#readPunctuation() || this.#readCall()) continue;
      if (reading.begun !== undefined) {
        if (reading.sawEnd) return this.#cut(from);
        if (!this.#skipBrokenCall(from)) return reading.marked || this.#listed ? this.#cut(from) : this.#prose(from);
      } else if (reading.sawEnd && this.#promisesCall(from)) return this.#cut(from);
      else if (!this.#skipDebris(from)) return this.#prose(from);
    }
    if (reading.calls.length > MAX_CALLS) {
      reading.calls.length = 0;
      reading.fail(TOO_MANY);
    } else if (this.#promisesCall(reading.at)) return this.#cut(reading.at);
    return reading.calls.length > 0 ? { calls: reading.calls } : this.#prose(reading.at);
  }

  #readMarker(): boolean {
    const reading = this.#reading;
    const opener = reading.eatAny(BRACKETED_OPENERS) ? '' : reading.tag(OPENERS);
    if (opener !== undefined) {
      reading.mark();
      this.#expecting = true;
      this.#paired = PAIRED_OPENERS.includes(opener);
    } else if (reading.eatAny(BRACKETED_CLOSERS) || reading.tag(CLOSERS)) {
      reading.inside = false;
      this.#expecting = false;
      this.#paired = false;
      this.#listed = false;
    } else return reading.tag(FILLERS) !== undefined;
    return true;
  }

  #readFence(): boolean {
    const reading = this.#reading;
    const from = reading.at;
    if (!reading.eat('```')) return false;
    if (this.#fenced) {
      this.#fenced = false;
      this.#expecting = false;
      reading.code = false;
      return true;
    }
    const allowed = this.#place === 'reply' || this.#expecting ? FENCES : NATIVE_FENCES;
    const start = reading.look(LANGUAGE).toLowerCase();
    const language = allowed.some((name) => name.startsWith(start)) ? reading.take(LANGUAGE).toLowerCase() : start;
    if (!allowed.includes(language) || reading.peek() === '`') {
      reading.at = from;
      return false;
    }
    if (NATIVE_FENCES.includes(language)) {
      reading.mark();
      this.#expecting = true;
    }
    reading.code = CODE_FENCES.includes(language) && !reading.marked;
    this.#fenced = true;
    this.#everFenced = true;
    return true;
  }

  #readPunctuation(): boolean {
    const reading = this.#reading;
    // Phi-4 and FireFunction put this word before their list.
    if (!this.#listed && reading.eat('functools[')) reading.at--;
    const next = reading.peek();
    const afterCall = reading.calls.length > 0 && !this.#expecting;
    if (next === '[' && !this.#listed) {
      this.#listed = true;
      reading.code = false;
    } else if (next === ']' && afterCall) this.#listed = false;
    else if (!afterCall || !(',;)'.includes(next) || (next === '}' && (reading.marked || !this.#listed)))) return false;
    reading.at++;
    return true;
  }

  #readCall(): boolean {
    const reading = this.#reading;
    const { at, marked, inside } = reading;
    const count = reading.calls.length;
    // One call in a list makes the others calls, whatever they name.
    const trusted = inside || (count > 0 && (this.#listed || reading.peek() === '{'));
    for (const format of FORMATS) {
      reading.at = at;
      reading.marked = marked;
      reading.inside = trusted;
      const read = format(reading);
      if (!reading.marked) reading.inside = false;
      if (read) {
        this.#paired ||= reading.text[at] === '<';
        this.#expecting = false;
        return true;
      }
      if (reading.begun !== undefined) return false;
    }
    reading.marked = marked;
    return false;
  }

  /** Without a marker or a list around it, a call that cannot be read is just code. */
  #skipBrokenCall(from: number): boolean {
    const reading = this.#reading;
    if (!reading.marked && !this.#listed) return false;
    reading.at = from;
    while (reading.tag(BOUNDARIES));
    if (takeGroup(reading) === undefined && reading.peek() === '') return false;
    this.#expecting = false;
    return reading.fail();
  }

  /** What follows a call in the same paragraph, up to a closer or a last bracket, is a part of it that got loose. */
  #skipDebris(from: number): boolean {
    const reading = this.#reading;
    const loose = reading.marked && !this.#expecting && reading.calls.length > 0 && reading.text[from] === '"';
    if (!loose && (!this.#paired || (reading.calls.length === 0 && this.#place === 'sentence'))) return false;
    for (BLANK_LINE_OR_MARKER.lastIndex = from; BLANK_LINE_OR_MARKER.test(reading.text); ) {
      reading.at = BLANK_LINE_OR_MARKER.lastIndex - 1;
      if (reading.peek() === '\n') return false;
      if (reading.peekTag(CLOSERS)) return this.#expecting ? reading.fail() : reading.spoilLast();
      if (reading.peekTag(BOUNDARIES) || reading.eatAny(LITERAL_STARTS)) return false;
    }
    reading.skipToEnd();
    if (!loose || !/[}\]]$/.test(reading.text.trimEnd())) return false;
    this.#listed = false;
    return reading.spoilLast();
  }

  /** Whether the text, which ends soon after `from`, was about to bring a call. */
  #promisesCall(from: number): boolean {
    const { calls, text } = this.#reading;
    if (calls.length === 0) return this.#expecting && this.#place !== 'sentence';
    return this.#expecting || this.#listed || text[from] === '<';
  }

  #cut(from: number): Calls {
    const reading = this.#reading;
    // A quote or a tag that is never closed also runs to the end, but then the call's own closer is there.
    const bracketed = BRACKETED_CLOSERS.some((closer) => reading.text.includes(closer, from));
    const truncated = !bracketed && new Cursor(reading.text, from).seekTag(CLOSERS) === undefined;
    reading.fail(truncated ? CUT : undefined);
    return { calls: reading.calls };
  }

  #prose(from: number): Prose {
    const { calls, marked, sawEnd, text } = this.#reading;
    // The white space before the prose says whether it starts a line, and how far it is indented.
    const resume = this.#start + text.slice(this.#start, from).trimEnd().length;
    const afterCalls = calls.length > 0 && (marked || !this.#everFenced);
    return { resume, fenced: this.#fenced, afterCalls, final: !sawEnd };
  }
}
