import type { JsonNode } from '../../json/node.ts';
import type { TextRelease } from '../protocol.ts';
import { TextFlow } from '../text-flow.ts';
import { isAside, type Terms } from './answer.ts';
import type { EventWriter, ProviderEvent, SentItem } from './event-writer.ts';
import { eventKey, ITEM_ADDED, ITEM_DONE, TEXT_DELTA } from './item-events.ts';
import { type ItemRole, idOf, refuseCallPart, roleOf, textOf, typeOf } from './items.ts';

const MESSAGE_EVENT = /^response\.(?:content_part|output_text|output_text\.annotation|refusal)\.(?:added|delta|done)$/;
const REASONING_EVENT = /^response\.(?:content_part|reasoning\w*)\.(?:added|delta|done)$/;

interface LiveItem extends SentItem {
  readonly role: ItemRole;
  /** Its `output_item.done` has been read. */
  closed: boolean;
}

interface Step extends ProviderEvent {
  readonly item: LiveItem;
  readonly key: string;
}

/**
 * Forwards the first attempt's text, reasoning and hosted tools as they come. It stops for good at the first call, or
 * at anything out of order, and the rest is written from the checked answer. Events that show the user nothing wait
 * for one that does, so that an attempt with only calls leaves no trace, not even its id.
 */
export class LiveFlow {
  readonly #writer: EventWriter;
  readonly #text: TextFlow;
  readonly #terms: Terms;
  readonly #items: LiveItem[] = [];
  readonly #ids = new Set(['']);
  #created: JsonNode | undefined;
  #waiting: Step[] = [];
  #lastDelta: Step | undefined;
  /** The last delta of a message's text. What the release holds back belongs to its part. */
  #lastText: Step | undefined;
  #stopped = false;

  constructor(writer: EventWriter, release: TextRelease, terms: Terms) {
    this.#writer = writer;
    this.#text = new TextFlow(release);
    this.#terms = terms;
  }

  get sentText(): string {
    return this.#text.sent;
  }

  take(read: ProviderEvent, delta: string | undefined): void {
    const { type, data, event } = read;
    this.#lastDelta = undefined;
    if (type === 'response.created') this.#created ??= event.get('response');
    const index = event.get('output_index')?.number();
    if (this.#stopped || (index === undefined && !event.get('item') && type !== TEXT_DELTA)) return;

    const item = type === ITEM_ADDED ? this.#open(event, index) : this.#items[index ?? -1];
    if (item && !belongsTo(item, type)) return;
    const part = (event.get('content_index') ?? event.get('summary_index'))?.number();
    const key = eventKey(type, part, event.get('annotation_index')?.number());
    const step = item && { type, data, event, item, key };
    this.#stopped = !step || !this.#isSafe(step);
    if (!step || this.#stopped) return;
    if (delta !== undefined) {
      this.#lastDelta = step;
      if (type === TEXT_DELTA) this.#lastText = step;
      this.takeAnother(data, delta);
      return;
    }
    step.item.closed = type === ITEM_DONE;
    this.#waiting.push(step);
    if (step.item.role === 'hosted' || (step.item.closed && step.item.sent.size > 0)) this.#flush();
  }

  /** Takes an event that equals the last one but for its delta. */
  takeAnother(data: string, delta: string): void {
    const step = this.#lastDelta;
    if (!step) return;
    const now = step.type === TEXT_DELTA ? this.#text.push(delta) : delta;
    if (now === '') return;
    this.#flush();
    step.item.sent.set(step.key, (step.item.sent.get(step.key) ?? '') + now);
    this.#writer.relayDelta(step, data, now === delta ? undefined : now);
  }

  #open(event: JsonNode, index: number | undefined): LiveItem | undefined {
    const node = event.given('item');
    const inOrder = node && this.#created?.kind === 'object' && index === this.#items.length;
    if (!inOrder || this.#ids.has(idOf(node)) || this.#text.holding || isAside(node, this.#terms)) return undefined;
    const role = roleOf(node, this.#terms.builtIns);
    if (role !== 'message' && role !== 'reasoning' && role !== 'hosted') return undefined;
    const item = { node, role, done: false, closed: false, sent: new Map() };
    this.#items.push(item);
    this.#ids.add(idOf(node));
    return item;
  }

  /** Whether the event keeps to its item, and holds no text but what has been released. */
  #isSafe({ type, event, item, key }: Step): boolean {
    const node = event.get('item');
    if (item.closed || event.get('response') || typeOf(event) !== type) return false;
    if (type === ITEM_ADDED || type === ITEM_DONE) {
      const same = node && idOf(node) === idOf(item.node) && typeOf(node) === typeOf(item.node);
      if (!same || roleOf(node, this.#terms.builtIns) !== item.role) return false;
      return item.role !== 'message' || (!this.#text.holding && textOf(node) === spokenParts(item).join(''));
    }
    if (node || (event.get('item_id')?.string() ?? idOf(item.node)) !== idOf(item.node)) return false;
    refuseCallPart(event.get('part'));
    if (item.role !== 'message') return true;
    if (type === TEXT_DELTA) {
      const samePart = this.#lastText?.item === item && this.#lastText.key === key;
      return event.get('delta')?.kind === 'string' && (samePart || !this.#text.holding);
    }
    const text = (event.get('part') ?? event).get('text')?.string();
    const sent = item.sent.get(eventKey(TEXT_DELTA, event.get('content_index')?.number())) ?? '';
    return !this.#text.holding && (text === undefined || text === sent);
  }

  #flush(): void {
    if (this.#waiting.length === 0) return;
    this.#writer.start(this.#created as JsonNode);
    for (const step of this.#waiting) {
      const { type, event, item, key } = step;
      if (type === ITEM_ADDED) this.#writer.items.push(item);
      if (type === ITEM_DONE) Object.assign(item, { node: event.get('item'), done: true });
      item.sent.set(key, '');
      this.#writer.relay(step);
    }
    this.#waiting = [];
  }
}

/** Any other event is dropped, since nobody knows what it could hold. */
function belongsTo({ role, node }: LiveItem, type: string): boolean {
  if (type === ITEM_ADDED || type === ITEM_DONE) return true;
  if (role === 'hosted') return /^[\w.]+$/.test(type) && type.startsWith(`response.${typeOf(node)}`);
  return (role === 'message' ? MESSAGE_EVENT : REASONING_EVENT).test(type);
}

/** The text of each part of a message that has gone out. */
export function spokenParts({ sent }: SentItem): string[] {
  return [...sent].filter(([key]) => key.startsWith(TEXT_DELTA)).map(([, text]) => text);
}
