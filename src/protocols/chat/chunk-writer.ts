import { newOrderedId } from '../../core/ids.ts';
import type { JsonNode } from '../../json/node.ts';
import { objectText } from '../../json/object-text.ts';
import type { Client, TextRelease } from '../protocol.ts';
import { membersOf } from '../provider-json.ts';
import { remainingText, TextFlow } from '../text-flow.ts';
import { frame, toWire } from '../wire-text.ts';
import { writeCall, writeInner } from './calls.ts';
import { CHOICE_KEYS, type ChatChoice, type Completion, MESSAGE_KEYS } from './completion.ts';
import { holdsCallSignature, isBoundToPrompt } from './signatures.ts';

type Members = readonly (readonly [string, string | undefined])[];

/** What one chunk holds for one choice, besides calls. */
export interface ChunkPart {
  /** The event as it came, in wire text. */
  readonly data: string;
  readonly chunk: JsonNode;
  readonly choice: JsonNode;
  readonly index: number;
  readonly text: string;
  /** The delta's other members, such as reasoning. */
  readonly extras: readonly JsonNode[];
  /** The chunk holds nothing that has to wait: no call, finish reason or usage. */
  readonly simple: boolean;
}

export interface Finish {
  /** The delivered answer is the one that has been flowing. */
  readonly sameAnswer: boolean;
  readonly legacy: boolean;
  /** The client asked for usage in a chunk of its own. */
  readonly usageApart: boolean;
}

const CHUNK = 'chat.completion.chunk';
const OWN_KEYS = new Set(['id', 'object', 'choices', 'usage', 'obfuscation']);

/**
 * Writes the client's stream in the one form that every SDK accumulates: choices opened in order, each role, call
 * and finish reason sent once, calls numbered from 0.
 */
export class ChunkWriter {
  readonly #client: Client;
  readonly #release: (() => TextRelease) | undefined;
  readonly #flows: TextFlow[] = [];
  /** For each opened choice, the members besides text that have gone out. */
  readonly #sentKeys: Set<string>[] = [];
  #id: string | undefined;
  #source: JsonNode | undefined;
  #envelope: string | undefined;

  constructor(client: Client, release: (() => TextRelease) | undefined) {
    this.#client = client;
    this.#release = release;
  }

  sentText(index: number): string {
    return this.#flows[index]?.sent ?? '';
  }

  /** Sends what may flow of a chunk. Returns whether events like it are fit to go out as they come. */
  forward({ data, chunk, choice, index, text, extras, simple }: ChunkPart): boolean {
    const delta = choice.get('delta');
    const parts = delta?.get('content')?.items() ?? [];
    if (text === '' && extras.length === 0 && parts.length === 0) return false;
    this.#use(chunk);
    const flow = this.#flow(index);
    const now = flow.push(text);
    const whole = now === text && !flow.holding;
    const wellFormed =
      simple &&
      choice.get('index')?.kind === 'number' &&
      chunk.get('object')?.string() === CHUNK &&
      !delta?.given('role') &&
      !delta?.given('tool_calls') &&
      !delta?.given('function_call') &&
      parts.length === 0;
    const untouched = whole && wellFormed && index < this.#sentKeys.length;
    // Clients append `content` as a string and send unknown delta members back, so Mistral's thinking goes beside it.
    const thinking = parts.filter((part) => !part.get('text')).map((part) => part.text());
    if (untouched) this.relay(data);
    else if (now !== '' || extras.length + thinking.length > 0) {
      const members = extras.map((extra) => [extra.key as string, extra.text()] as const);
      const beside = membersOf(choice, CHOICE_KEYS).filter(([key]) => whole || key !== 'logprobs');
      if (thinking.length > 0) beside.push(['content_parts', `[${thinking.join()}]`]);
      this.#delta(index, [['content', now === '' ? undefined : JSON.stringify(now)], ...members], beside);
    }
    for (const { key } of extras) this.#sentKeys[index]?.add(key as string);
    return wellFormed;
  }

  /** `event`, if given, holds this text and nothing else, and is fit to go out as it came. */
  forwardText(index: number, text: string, event: string | undefined): void {
    const now = this.#flow(index).push(text);
    if (event !== undefined && now === text && index < this.#sentKeys.length) this.relay(event);
    else if (now !== '') this.#delta(index, [['content', JSON.stringify(now)]]);
  }

  relay(event: string): void {
    this.#client.write(frame(event));
  }

  finish({ root, choices }: Completion, options: Finish): void {
    this.#use(root);
    const usage = root.given('usage')?.text();
    const last = Math.max(choices.length, this.#sentKeys.length) - 1;
    for (let index = 0; index <= last; index++) {
      const choice = choices[index];
      if (choice) this.#finishMessage(index, choice, options);
      const reason = choice?.calls.length ? (options.legacy ? 'function_call' : 'tool_calls') : finishReason(choice);
      const beside = membersOf(choice?.node, CHOICE_KEYS).filter(
        ([key]) => key !== 'logprobs' || !this.sentText(index),
      );
      this.#delta(index, [], beside, JSON.stringify(reason), index === last && !options.usageApart ? usage : undefined);
    }
    if (usage && options.usageApart) this.#chunk('', usage);
    this.relay('[DONE]');
  }

  #finishMessage(index: number, choice: ChatChoice, { sameAnswer, legacy }: Finish): void {
    const text = remainingText(choice.text, this.sentText(index), sameAnswer);
    const sent = this.#sentKeys[index];
    const members = membersOf(choice.message, MESSAGE_KEYS).filter(([key, json]) => json !== 'null' && !sent?.has(key));
    if (!sameAnswer && sent?.has('reasoning_details')) {
      // Gemini's signatures belong to a call, so a later attempt's calls need their own.
      const blocks = choice.message.get('reasoning_details')?.items() ?? [];
      const signatures = blocks.filter((block) => block.get('data') && !isBoundToPrompt(block));
      if (signatures.length > 0)
        members.push(['reasoning_details', `[${signatures.map((block) => block.text()).join()}]`]);
    }
    if (text !== '') members.push(['content', JSON.stringify(text)]);
    if (members.length > 0 || !sent) this.#delta(index, members);
    // What went out under this key only marked thoughts.
    const extra = sent?.has('extra_content') && choice.message.get('extra_content');
    if (extra && holdsCallSignature(extra)) this.#delta(index, [['extra_content', extra.text()]]);
    for (const [position, call] of choice.calls.entries()) {
      const written = legacy ? writeInner(call) : `[${writeCall(call, choice.callNodes[position], position)}]`;
      this.#delta(index, [[legacy ? 'function_call' : 'tool_calls', written]]);
    }
  }

  #flow(index: number): TextFlow {
    this.#flows[index] ??= new TextFlow(this.#release?.() ?? { push: () => 0 });
    return this.#flows[index];
  }

  /** Chunks made here take their other members from `source`, but keep the stream's first id. */
  #use(source: JsonNode): void {
    // Node's SDK ignores the usage of a chunk with no id.
    this.#id ??= JSON.stringify(source.get('id')?.string() || newOrderedId('chatcmpl'));
    this.#source = source;
    this.#envelope = undefined;
  }

  #delta(index: number, delta: Members, beside: Members = [], finishReason = 'null', usage?: string): void {
    if (index > this.#sentKeys.length) this.#delta(index - 1, []);
    const role = index === this.#sentKeys.length ? '"assistant"' : undefined;
    if (role) this.#sentKeys.push(new Set());
    const members: Members = [['index', String(index)], ['delta', objectText([['role', role], ...delta])], ...beside];
    this.#chunk(objectText([...members, ['finish_reason', finishReason]]), usage);
  }

  #chunk(choice: string, usage: string | undefined): void {
    this.#envelope ??= objectText([
      ['id', this.#id],
      ['object', `"${CHUNK}"`],
      ...membersOf(this.#source, OWN_KEYS),
    ]).slice(0, -1);
    this.relay(toWire(`${this.#envelope},"choices":[${choice}]${usage ? `,"usage":${usage}` : ''}}`));
  }
}

function finishReason(choice: ChatChoice | undefined): string {
  return choice?.node.get('finish_reason')?.string() || 'stop';
}
