import { crc32 } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import type { Limits } from '../core/config.ts';
import { Sightings } from '../core/sightings.ts';
import type { JsonSchema } from '../core/tool.ts';
import { excerpt } from '../core/values.ts';
import { callFault, type Fault } from '../core/verdict.ts';
import { type ParseLimits, parseStrict } from '../json/parse-strict.ts';
import { bounded, TIMED_OUT } from './budget.ts';
import { type Compiled, compileSchema } from './compile.ts';
import { findProblems } from './evaluate.ts';
import { NumberTooLong } from './exact-number.ts';
import { exactValue, findOverflow } from './exact-value.ts';
import { explain } from './explain.ts';
import type { Ignored } from './normalize.ts';
import { Plans } from './plans.ts';
import { occurrences, type Prepared, prepareSchema } from './prepare.ts';

export type Checked =
  | { readonly status: 'valid'; readonly value: unknown }
  | { readonly status: 'invalid'; readonly value: unknown; readonly faults: Fault[] }
  /** Not JSON, or JSON with a repeated key. */
  | { readonly status: 'malformed'; readonly faults: Fault[] }
  /** The check could not run (`too_large`, `timeout` or `unusable_schema`), so no repair may be tried. */
  | { readonly status: 'failed'; readonly faults: Fault[] };

export interface Schema {
  readonly normalized: JsonSchema;
  /** The parts that have no meaning, and so constrain nothing. */
  readonly ignored: readonly Ignored[];
  /** Why no call can be checked against it. Every check then fails. */
  readonly unusable: string | undefined;
  check(jsonText: string): Checked;
  /** Whether `check` would say valid, without the cost of explaining why not. */
  accepts(jsonText: string): boolean;
}

const MOST_FAULTS = 32;
/** Compiling costs as much as a hundred checks without it, and some apps never send a schema twice. */
export const CHECKS_BEFORE_COMPILING = 8;
export const CACHE_BYTES = 60 * 2 ** 20;
const NEWCOMER_BYTES = CACHE_BYTES / 5;
const NEWCOMERS = 64;

/** Schemas by their text. Getting one costs a lookup: it is read when first used, and compiled once it recurs. */
export class Schemas {
  readonly #limits: Limits;
  readonly #cache = new LRUCache<string, Schema>({ maxSize: CACHE_BYTES - NEWCOMER_BYTES });
  /** Schemas seen once leave soon, so they push out no others and are collected while that is cheap. */
  readonly #newcomers = new LRUCache<string, Schema>({ max: NEWCOMERS, maxSize: NEWCOMER_BYTES });
  readonly #sightings = new Sightings();

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  get(schemaText: string): Schema {
    const known = this.#cache.get(schemaText) ?? this.#newcomers.get(schemaText);
    if (known) return known;
    // A slice of a request would keep all of that request alive.
    const text = structuredClone(schemaText);
    const cache = this.#sightings.isRepeat(crc32(text)) ? this.#cache : this.#newcomers;
    const size = bytesOnceRead(text);
    const schema: Schema = new LazySchema(text, this.#limits, ({ bytes }) => {
      // Most schemas are never compiled, so code is counted only when it exists. Only a new entry is weighed.
      if (cache.peek(text) === schema && cache.delete(text)) cache.set(text, schema, { size: size + bytes });
    });
    cache.set(text, schema, { size });
    return schema;
  }
}

/** An estimate of the heap for the text, its values and a plan for each part. bench/schema-memory.ts checks it. */
function bytesOnceRead(text: string): number {
  return 2048 + 8 * text.length + 512 * occurrences(text, '{');
}

class LazySchema implements Schema {
  readonly #text: string;
  readonly #limits: Limits;
  readonly #parseLimits: ParseLimits;
  readonly #onCompiled: (compiled: Compiled) => void;
  #prepared: Prepared | undefined;
  #plans: Plans | undefined;
  #compiled: Compiled | undefined;
  #checks = 0;

  constructor(text: string, limits: Limits, onCompiled: (compiled: Compiled) => void) {
    this.#text = text;
    this.#limits = limits;
    this.#parseLimits = { depth: limits.argumentDepth, values: limits.argumentValues };
    this.#onCompiled = onCompiled;
  }

  get normalized(): JsonSchema {
    return this.#prepare().normalized;
  }

  get ignored(): readonly Ignored[] {
    return this.#prepare().ignored;
  }

  get unusable(): string | undefined {
    return this.#prepare().unusable;
  }

  check(jsonText: string): Checked {
    return this.#check(jsonText, true);
  }

  accepts(jsonText: string): boolean {
    return this.#check(jsonText, false).status === 'valid';
  }

  #prepare(): Prepared {
    this.#prepared ??= prepareSchema(this.#text, this.#limits);
    return this.#prepared;
  }

  #check(text: string, explained: boolean): Checked {
    const { unusable, exact, normalized } = this.#prepare();
    if (unusable) return failed('unusable_schema', unusable);
    const { argumentBytes } = this.#limits;
    if (text.length * 3 > argumentBytes && Buffer.byteLength(text) > argumentBytes) {
      return failed('too_large', `The JSON is too large: over ${argumentBytes} bytes. Send less.`);
    }
    const parsed = parseStrict(text, this.#parseLimits);
    if (!parsed.ok) return unreadable(parsed.problem, parsed.message, parsed.path, text);
    if (this.#checks++ === CHECKS_BEFORE_COMPILING && exact === normalized) {
      this.#compiled = compileSchema(exact);
      if (this.#compiled) this.#onCompiled(this.#compiled);
    }
    this.#plans ??= new Plans(exact);
    const plans = this.#plans;

    try {
      const { value } = parsed;
      const judged = parsed.exact ? value : exactValue(text, value);
      const compiled = judged === value ? this.#compiled : undefined;
      const faults = bounded(() => {
        const passes = compiled ? compiled.accepts(value, text.length) : findProblems(plans, judged, 1).length === 0;
        if (!passes) return explained ? explain(exact, findProblems(plans, judged, MOST_FAULTS)) : [];
        const overflow = judged !== value && findOverflow(judged);
        return overflow ? explain(exact, [overflow]) : undefined;
      });
      if (faults === TIMED_OUT) return failed('timeout', TOO_SLOW);
      return faults ? { status: 'invalid', value, faults } : { status: 'valid', value };
    } catch (error) {
      if (error instanceof NumberTooLong) return failed('too_large', error.message);
      // The call stack or a pattern's backtracking stack ran out.
      if (error instanceof RangeError) return failed('too_large', TOO_SLOW);
      throw error;
    }
  }
}

const TOO_SLOW = 'The JSON takes too much work to check against the schema. Send shorter or simpler values.';

function failed(keyword: string, message: string): Checked {
  return { status: 'failed', faults: [callFault(keyword, message)] };
}

function unreadable(problem: string, cause: string, pointer: string, text: string): Checked {
  if (problem === 'too_large') return failed(problem, `The JSON is too large: ${cause}. Send less.`);
  if (problem === 'syntax') {
    return { status: 'malformed', faults: [callFault(problem, `Must be valid JSON: ${cause}.`, excerpt(text))] };
  }
  const path = excerpt(pointer, 2048);
  const message = 'This key appears more than once. Send it once.';
  return { status: 'malformed', faults: [{ path, field: path.replace(/\/[^/]*/g, '/*'), keyword: problem, message }] };
}
