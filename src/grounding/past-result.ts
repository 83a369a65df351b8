import { LRUCache } from 'lru-cache';
import type { PastCall, ResultEntry } from '../core/history.ts';
import type { ToolDefinition } from '../core/tool.ts';
import { JsonNode } from '../json/node.ts';
import type { Schemas } from '../schema/schemas.ts';
import { reportsFailure } from './failure.ts';
import { declaredFigures, type Figure } from './figures.ts';
import { inspectsResults, type JudgedResult, judgeResult, withoutMarks } from './judge-result.ts';
import { isRounding } from './money.ts';
import { Source } from './source.ts';
import type { Sought } from './traces.ts';

interface Origin {
  /** Absent when the request does not hold it. */
  readonly call: PastCall | undefined;
  /** Absent for a tool that is not registered. */
  readonly tool: ToolDefinition | undefined;
  /** The same for the results of calls that were made together. */
  readonly round: number;
}

/** Each request of a conversation repeats the results of the one before, so those that need parsing are remembered. */
const remembered = new LRUCache<string, { tool: ToolDefinition; judged: JudgedResult }>({
  maxSize: 16 * 2 ** 20,
  // As sent and as shown, at two bytes a character.
  sizeCalculation: (_, text) => 512 + 4 * text.length,
});

/** A tool's result in the history, with the call that it answers. */
export class PastResult extends Source implements Origin {
  readonly entry: ResultEntry;
  readonly call: Origin['call'];
  readonly tool: Origin['tool'];
  readonly round: number;
  readonly #schemas: Schemas;
  #judged: JudgedResult | undefined;
  #figures: readonly Figure[] | undefined;

  constructor(entry: ResultEntry, { call, tool, round }: Origin, schemas: Schemas) {
    super(entry);
    this.entry = entry;
    this.call = call;
    this.tool = tool;
    this.round = round;
    this.#schemas = schemas;
  }

  get judged(): JudgedResult {
    this.#judged ??= this.#judge();
    return this.#judged;
  }

  /** What the tool's `answer.amounts` names. A failure has none. */
  get figures(): readonly Figure[] {
    const { tool } = this;
    if (!tool?.answer?.amounts || this.judged.failed) return [];
    if (this.#figures) return this.#figures;
    const documents = this.documents.length > 0 ? this.documents : [JsonNode.parse(JSON.stringify(this.shown))];
    this.#figures = documents.flatMap((root) => declaredFigures(root, tool));
    return this.#figures;
  }

  override states(amount: Sought): boolean {
    const tolerance = this.tool?.answer?.tolerance;
    if (!tolerance && !this.mayState(amount)) return false;
    return this.figures.some(({ value }) => isRounding(amount, value, tolerance)) || super.states(amount);
  }

  protected override get shown(): string {
    return withoutMarks(this.judged.text);
  }

  #judge(): JudgedResult {
    const { tool } = this;
    const { text, isError, fromRule } = this.entry;
    if (!tool || fromRule) {
      return { text, failed: isError || reportsFailure(text, tool?.answer?.failedWhen) === true, drifted: false };
    }
    if (isError || !inspectsResults(tool)) return judgeResult(tool, text, isError, this.#schemas);
    const known = remembered.get(text);
    if (known?.tool === tool) return known.judged;
    const judged = judgeResult(tool, text, false, this.#schemas);
    remembered.set(text, { tool, judged });
    return judged;
  }
}

/** Results are parsed only as far as this is read. */
export function* figuresOf(results: Iterable<PastResult>): Iterable<Figure> {
  for (const result of results) yield* result.figures;
}
