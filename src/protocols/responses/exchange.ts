import type { GateError, ProviderError } from '../../core/errors.ts';
import type { JsonNode } from '../../json/node.ts';
import type { Patch } from '../../json/patch.ts';
import type { StreamAssembler } from '../answer-readers.ts';
import { errorObject } from '../error-object.ts';
import { Exchange, type ExchangeOptions } from '../exchange.ts';
import type { AttemptOptions, Correction, Delivery, TextRelease } from '../protocol.ts';
import { remainingText } from '../text-flow.ts';
import { REFUSAL_KEY, type ResponseAnswer, readAnswer, type Terms } from './answer.ts';
import { correctionItems, replayItems } from './correction.ts';
import { EventAssembler } from './event-assembler.ts';
import { EventWriter } from './event-writer.ts';
import { finishStream, lastReasoning } from './finish-stream.ts';
import type { Input } from './input.ts';
import { idOf } from './items.ts';
import { LiveFlow } from './live-flow.ts';
import { missingResult, refusalAsAnswer } from './refusal.ts';
import { reviseAnswer } from './revise.ts';
import { liftDemand } from './tool-choice.ts';

/** Each costs a request to the provider, which names one missing result at a time. */
const MOST_MENDS = 32;

export class ResponsesExchange extends Exchange<ResponseAnswer> {
  /** The members of output items, and not the schemas that an answer repeats. */
  protected override readonly answerDepth = 3;
  readonly #terms: Terms;
  readonly #writer: EventWriter;
  readonly #sharedPatch: Patch;
  readonly #sharedInput: Input;
  readonly #addedResults = new Set<string>();
  /** The input of the attempt that is being written. */
  #input: Input;
  #flow: LiveFlow | undefined;

  constructor(options: ExchangeOptions, terms: Terms, input: Input) {
    super(options);
    this.#terms = terms;
    this.#writer = new EventWriter(options.client);
    this.#sharedPatch = options.patch;
    this.#sharedInput = input;
    this.#input = input;
  }

  override body(options: AttemptOptions): Buffer[] {
    this.#input = this.#sharedInput.fork();
    return super.body(options);
  }

  override mend(error: ProviderError): boolean {
    const result = this.answers.length === 0 && missingResult(error, this.request);
    if (!result || this.#addedResults.has(result) || this.#addedResults.size === MOST_MENDS) return false;
    this.#addedResults.add(result);
    this.#sharedInput.prepend(this.#sharedPatch, [result]);
    return true;
  }

  protected decode(root: JsonNode): ResponseAnswer {
    return readAnswer(root, this.#terms);
  }

  protected override decodeRefusal(error: ProviderError): Buffer | undefined {
    return refusalAsAnswer(error, this.request);
  }

  protected assemble(release: (() => TextRelease) | undefined): StreamAssembler {
    if (!release) return new EventAssembler(undefined);
    this.#flow = new LiveFlow(this.#writer, release(), this.#terms);
    return new EventAssembler(this.#flow);
  }

  protected replay(patch: Patch, answer: ResponseAnswer, correction: Correction, sameProvider: boolean): void {
    if (this.request.given('conversation') && !answer.root.get(REFUSAL_KEY)) {
      // The conversation already holds the input and the answer.
      this.#input.replace(patch, correctionItems(answer.choices[0].calls, correction));
    } else {
      const earlier = this.answers.slice(0, this.answers.indexOf(answer)).flatMap(({ items }) => items);
      const usedIds = new Set(earlier.flatMap(({ node }) => idOf(node) || []));
      const replay = { offer: this.#terms.offer, sameProvider, stored: this.#isStored(answer), usedIds };
      this.#input.append(patch, replayItems(answer, correction, replay));
    }
  }

  protected liftDemand(patch: Patch): void {
    liftDemand(patch, this.request);
  }

  protected revise(patch: Patch, answer: ResponseAnswer, delivery: Delivery): void {
    const { text, calls } = delivery.choices[0] ?? { text: '', calls: [] };
    const sameAnswer = answer === this.answers[0];
    const delivered = { text: sameAnswer ? text : remainingText(text, this.sentText(), false), calls };
    reviseAnswer(patch, answer, delivered, {
      offer: this.#terms.offer,
      stored: this.#isStored(answer),
      announcedId: this.#writer.announcedId,
      lastReasoning: lastReasoning(this.#writer),
      sameAnswer,
    });
  }

  protected finishStream(delivered: ResponseAnswer, original: ResponseAnswer): void {
    const first = this.answers[0] as ResponseAnswer;
    finishStream(this.#writer, delivered, first, original === first);
  }

  failStream(error: GateError | ProviderError): void {
    this.#writer.fail(errorObject(error));
  }

  sentText(): string {
    return this.#flow?.sentText ?? '';
  }

  #isStored({ root }: ResponseAnswer): boolean {
    return (root.given('store') ?? this.request.get('store'))?.boolean() !== false;
  }
}
