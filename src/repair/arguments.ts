import { excerpt, isObject } from '../core/values.ts';
import { callFault, type Fault, type RepairKind } from '../core/verdict.ts';
import { JsonNode } from '../json/node.ts';
import type { Schema } from '../schema/schemas.ts';
import { Budget, BudgetSpent } from './budget.ts';
import { applyEdits, type Layer, type Repaired } from './reading.ts';
import { withoutRepeatedKeys } from './repeats.ts';
import { Unreadable } from './scanner.ts';
import { readWhole } from './syntax.ts';
import { ValueReader } from './values.ts';
import { unwrap } from './wrappers.ts';

export interface ArgumentOptions {
  readonly toolName: string;
  /** The arguments must pass every one. */
  readonly schemas: readonly Schema[];
  readonly repair: boolean;
  /** The text is an answer, which need not be an object. */
  readonly anyRoot?: boolean;
}

export type CheckedArguments =
  | { readonly ok: true; readonly text: string; readonly value: unknown; readonly repairs: readonly RepairKind[] }
  | Refused;

interface Refused {
  readonly ok: false;
  readonly faults: Fault[];
  /** A check could not run, so no repair may be tried. */
  readonly final?: boolean;
}

const NO_REPAIRS: readonly RepairKind[] = [];
/** What models and providers send for a tool that needs nothing. */
const NOTHING = ['', 'null', 'None', '[]', '""'];
const MAX_LAYERS = 6;
const LONE_SURROGATE = /\p{Surrogate}/u;

/** Validates a call's arguments, and repairs them where they have exactly one reading. Valid text is not touched. */
export function checkArguments(text: string, options: ArgumentOptions): CheckedArguments {
  const sent = { text, repairs: NO_REPAIRS };
  const asSent = validate(sent, options);
  if (asSent.ok || asSent.final || !options.repair) return asSent;
  if (!options.anyRoot && NOTHING.includes(text.trim())) {
    return validate({ text: '{}', repairs: ['empty_arguments'] }, options);
  }
  // JSON needs no second reading, unless half a surrogate pair must be escaped before it is edited as UTF-8.
  if (asSent.faults[0]?.keyword !== 'syntax' && !LONE_SURROGATE.test(text)) return repairParsed(sent, asSent, options);

  const read = readWhole(text);
  if (read instanceof Unreadable) return { ok: false, faults: [syntaxFault(text, read)] };
  if (read.droppedEmpty && options.schemas.every((schema) => schema.accepts('{}'))) {
    return { ok: false, faults: [callFault('syntax', 'Send one JSON object for each call.', excerpt(text))] };
  }
  const parsed = validate(read, options);
  return parsed.ok || parsed.final ? parsed : repairParsed(read, parsed, options);
}

/** `parsed` is the verdict on `read`, which is JSON but does not pass. */
function repairParsed(read: Repaired, parsed: Refused, options: ArgumentOptions): CheckedArguments {
  const repeatsKey = parsed.faults[0]?.keyword === 'repeated_key';
  const whole = repeatsKey ? withoutRepeatedKeys(read) : { node: JsonNode.parse(read.text), repairs: read.repairs };
  if (!whole) return parsed;
  try {
    const { proposal, outermost = whole } = readLayers(whole, options);
    const repaired = proposal && validate(proposal, options);
    if (repaired?.ok) return repaired;
    // The model is told about the keys and values that it wrote, not about half-repaired ones.
    if (outermost === whole && !repeatsKey) return parsed;
    return validate({ text: outermost.node.text(), repairs: outermost.repairs }, options);
  } catch (error) {
    if (error instanceof BudgetSpent) return parsed;
    throw error;
  }
}

function validate({ text, repairs }: Repaired, { schemas, anyRoot }: ArgumentOptions): CheckedArguments {
  let value: unknown;
  for (const schema of schemas) {
    const checked = schema.check(text);
    if (checked.status !== 'valid') return { ok: false, faults: checked.faults, final: checked.status === 'failed' };
    value = checked.value;
  }
  if (anyRoot || isObject(value)) return { ok: true, text, value, repairs };
  return { ok: false, faults: [callFault('type', 'Must be a JSON object.', excerpt(text))] };
}

/**
 * Looks for the one reading among the arguments as they stand and whatever their wrappers hold. `outermost` is the
 * first layer that could be the arguments.
 */
function readLayers(whole: Layer, options: ArgumentOptions): { proposal?: Repaired; outermost?: Layer } {
  const { toolName, schemas } = options;
  const budget = new Budget();
  const readers = schemas.map((schema) => new ValueReader(schema.normalized, budget));
  const parameters = readers.flatMap((reader) => reader.parameters());
  const proposals: (Repaired | 'ambiguous')[] = [];
  let outermost: Layer | undefined;
  let layer: Layer | undefined = whole;
  for (let count = 0; layer && count < MAX_LAYERS; count++) {
    const { node, repairs }: Layer = layer;
    budget.spendOnText(node.end - node.start);
    if (node.kind === 'object' || (options.anyRoot && node.kind === 'array')) {
      outermost ??= layer;
      const proposal = repairValues(layer, readers);
      if (proposal !== 'impossible') proposals.push(proposal);
    }
    const inner = unwrap(node, { toolName, parameters, budget });
    layer = inner && after(repairs, inner);
  }
  const [only] = proposals;
  return { proposal: proposals.length === 1 && only !== 'ambiguous' ? only : undefined, outermost };
}

function repairValues(layer: Layer, readers: readonly ValueReader[]): Repaired | 'impossible' | 'ambiguous' {
  let repaired: Repaired | undefined;
  for (const reader of readers) {
    const node = repaired ? JsonNode.parse(repaired.text) : layer.node;
    const reading = reader.read(node);
    if (typeof reading === 'string') return reading;
    repaired = after((repaired ?? layer).repairs, applyEdits(node, reading));
  }
  return repaired ?? 'impossible';
}

function after<Step extends Layer | Repaired>(earlier: readonly RepairKind[], step: Step): Step {
  return { ...step, repairs: [...new Set([...earlier, ...step.repairs])] };
}

function syntaxFault(text: string, { reason, at }: Unreadable): Fault {
  const from = Math.max(0, at - 120);
  const near = excerpt(text.slice(from).replace(/^[\udc00-\udfff]/, ''));
  const message = `Must be one complete JSON object. At character ${at + 1}, ${reason}.`;
  return callFault('syntax', message, from > 0 ? `…${near}` : near);
}
