import type { GateError, ProviderError } from '../../core/errors.ts';
import type { JsonNode } from '../../json/node.ts';
import type { Patch } from '../../json/patch.ts';
import type { StreamAssembler } from '../answer-readers.ts';
import { openAiErrorBody } from '../error-object.ts';
import { Exchange, type ExchangeOptions } from '../exchange.ts';
import type { Correction, Delivery, TextRelease } from '../protocol.ts';
import { frame, toWire } from '../wire-text.ts';
import { ChunkAssembler } from './chunk-assembler.ts';
import { ChunkWriter } from './chunk-writer.ts';
import { type Completion, readCompletion } from './completion.ts';
import { correctionMessages } from './correction.ts';
import { refusalAsCompletion } from './refusal.ts';
import { reviseChoice } from './revise.ts';
import { keepFirstThinking } from './signatures.ts';
import { liftDemand } from './tool-choice.ts';

export class ChatExchange extends Exchange<Completion> {
  readonly #legacy: boolean;
  #writer: ChunkWriter | undefined;

  constructor(options: ExchangeOptions, legacy: boolean) {
    super(options);
    this.#legacy = legacy;
  }

  protected decode(root: JsonNode): Completion {
    return readCompletion(root, this.#legacy);
  }

  protected override decodeRefusal(error: ProviderError): Buffer | undefined {
    return refusalAsCompletion(error, this.request.get('model')?.string() ?? '');
  }

  protected assemble(release: (() => TextRelease) | undefined): StreamAssembler {
    if (release) this.#writer = new ChunkWriter(this.client, release);
    return new ChunkAssembler(release && this.#writer);
  }

  protected replay(patch: Patch, answer: Completion, correction: Correction, withReasoning: boolean): void {
    const [messages, choice] = [this.request.get('messages'), answer.choices[correction.choice]];
    if (messages && choice) patch.append(messages, correctionMessages(choice, correction, this.#legacy, withReasoning));
  }

  protected liftDemand(patch: Patch): void {
    liftDemand(patch, this.request, this.#legacy);
  }

  protected override askForUsage(patch: Patch): void {
    const options = this.request.get('stream_options');
    if (options?.kind === 'object') patch.set(options, 'include_usage', 'true');
    else patch.set(this.request, 'stream_options', '{"include_usage":true}');
  }

  protected revise(patch: Patch, answer: Completion, delivery: Delivery): void {
    const [first] = this.answers;
    for (const [index, choice] of answer.choices.entries()) {
      reviseChoice(patch, choice, delivery.choices[index] ?? { text: '', calls: [] }, this.#legacy, answer.root);
      if (answer !== first) keepFirstThinking(patch, choice, first?.choices[index]);
    }
  }

  protected finishStream(delivered: Completion, original: Completion): void {
    const writer = this.#writer ?? new ChunkWriter(this.client, undefined);
    writer.finish(delivered, {
      sameAnswer: original === this.answers[0] && original.choices[0]?.rejection === undefined,
      legacy: this.#legacy,
      usageApart: this.request.get('stream_options')?.get('include_usage')?.boolean() === true,
    });
  }

  failStream(error: GateError | ProviderError): void {
    this.client.write(frame(toWire(openAiErrorBody(error))));
  }

  sentText(choice: number): string {
    return this.#writer?.sentText(choice) ?? '';
  }
}
