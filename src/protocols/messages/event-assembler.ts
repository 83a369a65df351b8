import type { JsonNode } from '../../json/node.ts';
import { objectText } from '../../json/object-text.ts';
import type { StreamAssembler } from '../answer-readers.ts';
import { EventTemplate } from '../event-template.ts';
import { garbled, parseProviderJson, refuseAmbiguous, throwIfError } from '../provider-json.ts';
import { fromWire } from '../wire-text.ts';
import { BlockDraft } from './block-draft.ts';
import { typeOf } from './blocks.ts';
import type { LiveFlow } from './live-flow.ts';
import { MESSAGE_KEYS } from './message.ts';

const EVENT_KEYS = new Set(['type', 'index', 'message', 'content_block', 'delta', 'usage']);
const DELTA_KEYS = new Set(['type', 'text', 'partial_json']);
const GOOD_ENDING = /^(?:end_turn|tool_use)$/;

/** Reads a provider's events into a buffered message. No event goes to the client as it came. */
export class EventAssembler implements StreamAssembler {
  done = false;
  size = 0;
  readonly #flow: LiveFlow | undefined;
  readonly #envelope = new Map<string, JsonNode>();
  readonly #usage = new Map<string, JsonNode>();
  readonly #drafts: BlockDraft[] = [];
  readonly #byIndex = new Map<number | undefined, BlockDraft>();
  #started = false;
  /** A stop reason has come after the last block. One in `message_start` says nothing of what follows. */
  #hasEnding = false;
  #lastText: BlockDraft | undefined;
  /** How to take the next delta without parsing it, if it differs from the last one in its string alone. */
  #shortcut: { template: EventTemplate; draft: BlockDraft } | undefined;

  constructor(flow: LiveFlow | undefined) {
    this.#flow = flow;
  }

  get template(): EventTemplate | undefined {
    return this.#shortcut?.template;
  }

  event(data: string, name: string | undefined): void {
    if (name === 'ping') return;
    const shortcut = name === 'content_block_delta' ? this.#shortcut : undefined;
    const piece = shortcut?.template.match(withoutPadding(data));
    this.size += piece?.length ?? data.length;
    if (shortcut && piece !== undefined) this.#append(shortcut.draft, piece);
    else if (data !== '[DONE]') this.#read(data, name);
  }

  finish(): string {
    const whole = this.#envelope.get('stop_reason')?.string() || this.#drafts.every(({ stopped }) => stopped);
    const ended = this.done ? whole : this.#hasEnding;
    if (!this.#started || !ended) throw garbled('was cut off before its end');
    for (const draft of this.#drafts) draft.stopped = true;
    this.#flow?.advance();
    return objectText([
      ['type', '"message"'],
      ...asJson(this.#envelope),
      ['content', `[${this.#drafts.map((draft) => draft.json()).join()}]`],
      ['usage', this.#usage.size > 0 ? objectText(asJson(this.#usage)) : undefined],
    ]);
  }

  #read(data: string, name: string | undefined): void {
    const event = parseProviderJson(fromWire(data));
    throwIfError(event);
    refuseAmbiguous(event, EVENT_KEYS);
    const type = typeOf(event) || name;
    if (type === 'error' || name === 'error') throw garbled('ended on an error event');
    if (name !== undefined && name !== 'message' && name !== type)
      throw garbled('has an event whose name and type disagree');
    this.#shortcut = undefined;
    if (type === 'message_start') this.#startMessage(event.get('message'));
    else if (type === 'content_block_start')
      this.#byIndex.set(event.get('index')?.number(), this.#startBlock(event.get('content_block')));
    else if (type === 'content_block_delta') this.#readDelta(event, data);
    else if (type === 'content_block_stop') this.#stopBlock(event);
    else if (type === 'message_delta') this.#readEnding(event);
    else if (type === 'message_stop') this.done = true;
  }

  #startMessage(message: JsonNode | undefined): void {
    if (this.#started || message?.kind !== 'object') throw garbled('does not start exactly one message');
    this.#started = true;
    this.#merge(message);
    this.#flow?.begin(message, this.#drafts);
    // Calls that server-side code makes arrive here, whole.
    for (const block of message.get('content')?.items() ?? []) this.#startBlock(block).stopped = true;
  }

  #readEnding(event: JsonNode): void {
    const earlier = this.#hasEnding ? this.#envelope.get('stop_reason') : undefined;
    this.#merge(event.get('delta'));
    this.#merge(event);
    // A later `end_turn` must not hide that the answer was cut off.
    if (earlier && !GOOD_ENDING.test(earlier.string() ?? '')) this.#envelope.set('stop_reason', earlier);
    this.#hasEnding ||= Boolean(event.at('/delta/stop_reason')?.string());
  }

  #merge(source: JsonNode | undefined): void {
    refuseAmbiguous(source, MESSAGE_KEYS);
    for (const member of source?.children() ?? []) {
      const { key } = member;
      if (key === undefined || key === 'content' || EVENT_KEYS.has(key)) continue;
      if (member.kind !== 'null' || !this.#envelope.has(key)) this.#envelope.set(key, member);
    }
    for (const count of source?.get('usage')?.children() ?? []) {
      const { key } = count;
      if (key !== undefined && (count.kind !== 'null' || !this.#usage.has(key))) this.#usage.set(key, count);
    }
  }

  #startBlock(block: JsonNode | undefined): BlockDraft {
    if (!this.#started || !block) throw garbled('has a block outside a message');
    const draft = new BlockDraft(block);
    this.#drafts.push(draft);
    this.#hasEnding = false;
    if (draft.kind === 'text') this.#lastText = draft;
    if (draft.isProse) this.#append(draft, block.get(draft.type)?.string() ?? '');
    return draft;
  }

  #readDelta(event: JsonNode, data: string): void {
    const draft = this.#byIndex.get(event.get('index')?.number());
    const delta = event.get('delta');
    // Text is checked in the order of its blocks, so it has to arrive in that order.
    const closed = draft?.stopped || (draft?.kind === 'text' && draft !== this.#lastText);
    if (!draft || !delta || closed) throw garbled('has a delta for a block that is not open');
    refuseAmbiguous(delta, DELTA_KEYS);
    const piece = draft.pieceIn(delta);
    if (!piece) return;
    this.#shortcut = { template: new EventTemplate(withoutPadding(data), piece, []), draft };
    this.#append(draft, piece.string() as string);
  }

  #append(draft: BlockDraft, piece: string): void {
    draft.append(piece);
    if (draft.isProse) this.#flow?.push(draft, piece);
  }

  #stopBlock(event: JsonNode): void {
    const draft = this.#byIndex.get(event.get('index')?.number());
    if (!draft || draft.stopped) return;
    draft.stopped = true;
    if (event.get('incomplete')?.boolean()) {
      this.#flow?.abandon(draft);
      this.#drafts.splice(this.#drafts.lastIndexOf(draft), 1);
    }
    this.#flow?.advance();
  }
}

/** Anthropic puts a random number of spaces before an event's last brace. */
function withoutPadding(data: string): string {
  return data.endsWith(' }') ? `${data.slice(0, -1).trimEnd()}}` : data;
}

function asJson(members: Map<string, JsonNode>): [string, string][] {
  return [...members].map(([key, node]) => [key, node.text()]);
}
