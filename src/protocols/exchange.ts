import type { AnswerReader } from '../core/answer-reader.ts';
import type { GateError, ProviderError } from '../core/errors.ts';
import type { JsonNode } from '../json/node.ts';
import { Patch } from '../json/patch.ts';
import { AnswerBytes, type StreamAssembler } from './answer-readers.ts';
import type { Answer, AttemptOptions, Client, Correction, Delivery, TextRelease } from './protocol.ts';
import { parseProviderJson } from './provider-json.ts';
import { addUsage } from './usage.ts';

export interface ExchangeOptions {
  readonly client: Client;
  readonly stream: boolean;
  readonly maxBytes: number;
  /** The client's request, and the edits that every attempt gets. */
  readonly root: JsonNode;
  readonly patch: Patch;
}

/**
 * One client request across all its attempts. It owns what the client has been sent.
 * Every answer is brought into its protocol's buffered form, so that calls are decoded, edited and stored one way.
 */
export abstract class Exchange<Own extends Answer = Answer> {
  protected readonly client: Client;
  /** The client's own, with no edit. */
  protected readonly request: JsonNode;
  /** Every answer so far, oldest first. */
  protected readonly answers: Own[] = [];
  /** How many levels of an answer to index as it is parsed, for a protocol whose answers are mostly left unread. */
  protected readonly answerDepth: number | undefined;
  readonly #options: ExchangeOptions;
  readonly #corrections: [Own, Correction][] = [];

  constructor(options: ExchangeOptions) {
    this.client = options.client;
    this.request = options.root;
    this.#options = options;
  }

  /** Throws `upstream_failed`, or the provider's own error. */
  protected abstract decode(root: JsonNode): Own;
  /** With `release`, text and reasoning flow to the client while the answer is read. */
  protected abstract assemble(release: (() => TextRelease) | undefined): StreamAssembler;
  /** Adds an answer and its correction to the next request. */
  protected abstract replay(patch: Patch, answer: Own, correction: Correction, withReasoning: boolean): void;
  /** Lets the model reply with text, though the request demanded a call. */
  protected abstract liftDemand(patch: Patch): void;
  /** Edits the answer into what is delivered. No edit means that its own bytes go out. */
  protected abstract revise(patch: Patch, answer: Own, delivery: Delivery): void;
  /** Writes whatever of the delivered answer has not flowed yet, and the terminal event. */
  protected abstract finishStream(delivered: Own, original: Own): void;
  /** Writes the events that make the SDK throw. */
  abstract failStream(error: GateError | ProviderError): void;
  /** The text of one choice that the client already has. */
  abstract sentText(choice: number): string;
  /** The answer that an error stands for, when the provider itself refused the model's call. */
  protected decodeRefusal(_error: ProviderError): Buffer | undefined {
    return undefined;
  }
  /** Changes the request, if the error names something that the gateway left undone. Returns whether it did. */
  mend(_error: ProviderError): boolean {
    return false;
  }
  /** For a protocol whose streams report usage only on request. */
  protected askForUsage(_patch: Patch): void {}

  /** The next request's bytes: the client's own, unless something has to change. */
  body({ upstream, model, temperature, demandMet, wantsUsage }: AttemptOptions): Buffer[] {
    const { root, patch: shared } = this.#options;
    const renamed = model !== (root.get('model')?.string() ?? '');
    const plain = !renamed && !wantsUsage && temperature === undefined && this.#corrections.length === 0;
    if (plain) return shared.empty ? [root.bytes] : shared.buffers();

    const patch = shared.fork();
    if (renamed) patch.set(root, 'model', JSON.stringify(model));
    if (temperature !== undefined) patch.set(root, 'temperature', String(temperature));
    if (wantsUsage) this.askForUsage(patch);
    if (demandMet) this.liftDemand(patch);
    for (const [answer, correction] of this.#corrections) {
      this.replay(patch, answer, correction, correction.upstream === upstream);
    }
    return patch.buffers();
  }

  read(release: (() => TextRelease) | undefined): AnswerReader<Own> {
    const { client, maxBytes, stream } = this.#options;
    const bytes = new AnswerBytes({ client, maxBytes, assemble: () => this.assemble(stream ? release : undefined) });
    return new DecodingReader(bytes, (body) => this.restore(body));
  }

  /** Takes an answer in its buffered form, as `answer.root.bytes` gives it. */
  restore(body: Buffer): Own {
    const answer = this.decode(parseProviderJson(body, this.answerDepth));
    this.answers.push(answer);
    return answer;
  }

  readRefusal(error: ProviderError): Own | undefined {
    const body = this.decodeRefusal(error);
    return body && this.restore(body);
  }

  correct(answer: Own, correction: Correction): void {
    this.#corrections.push([answer, correction]);
  }

  commit(answer: Own, delivery: Delivery): void {
    const { root } = answer;
    const patch = new Patch(root);
    this.revise(patch, answer, delivery);
    if (delivery.billed && this.answers.length > 1) {
      const usage = this.answers.map((each) => each.root.given('usage')?.value()).reduce(addUsage);
      if (usage !== undefined) patch.set(root, 'usage', JSON.stringify(usage));
    }
    if (!this.#options.stream) {
      this.client.send(200, delivery.headers, patch.empty ? [root.bytes] : patch.buffers());
      return;
    }
    const delivered = patch.empty ? answer : this.decode(parseProviderJson(Buffer.concat(patch.buffers())));
    this.client.openStream(delivery.headers);
    this.finishStream(delivered, answer);
    this.client.end();
  }
}

class DecodingReader<Own> implements AnswerReader<Own> {
  readonly #bytes: AnswerBytes;
  readonly #decode: (body: Buffer) => Own;

  constructor(bytes: AnswerBytes, decode: (body: Buffer) => Own) {
    this.#bytes = bytes;
    this.#decode = decode;
  }

  get done(): boolean {
    return this.#bytes.done;
  }

  write(chunk: Buffer): void {
    this.#bytes.write(chunk);
  }

  end(): Own {
    return this.#decode(this.#bytes.end());
  }
}
