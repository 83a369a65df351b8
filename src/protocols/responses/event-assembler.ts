import { JsonNode } from '../../json/node.ts';
import { Patch } from '../../json/patch.ts';
import type { StreamAssembler } from '../answer-readers.ts';
import { EventTemplate } from '../event-template.ts';
import { garbled, parseProviderJson, refuseAmbiguous, throwIfError } from '../provider-json.ts';
import { fromWire } from '../wire-text.ts';
import type { ProviderEvent } from './event-writer.ts';
import { ITEM_ADDED, ITEM_DONE, PART_ADDED } from './item-events.ts';
import { ItemPlaces } from './item-places.ts';
import { idOf, setOutput } from './items.ts';
import { leadIn } from './lead-in.ts';
import type { LiveFlow } from './live-flow.ts';
import { type Draft, mergedOutput } from './merged-output.ts';

const EVENT_KEYS = new Set(['type', 'response', 'item', 'item_id', 'output_index', 'part', 'delta', 'text']);
/** An event's members and theirs. Below that is mostly the request, which every snapshot repeats. */
const EVENT_DEPTH = 2;
const TERMINAL = new Set(['response.completed', 'response.incomplete', 'response.failed', 'response.done']);
/** The events that spell out a message's text or a call's arguments. */
const SPELLING = /^response\.(?:output_text|function_call_arguments|custom_tool_call_input)\.(?:delta|done)$/;

/** Reads a provider's events into a buffered response, and shows each to the flow. */
export class EventAssembler implements StreamAssembler {
  size = 0;
  readonly #flow: LiveFlow | undefined;
  readonly #drafts: Draft[] = [];
  readonly #latestByIndex = new Map<number | undefined, Draft>();
  readonly #places = new ItemPlaces();
  #terminal: { type: string; response: JsonNode | undefined } | undefined;
  /** How to take the next event without parsing it, if it differs from the last one in its delta alone. */
  #shortcut: { template: EventTemplate; draft: Draft | undefined } | undefined;

  constructor(flow: LiveFlow | undefined) {
    this.#flow = flow;
  }

  get done(): boolean {
    return this.#terminal !== undefined;
  }

  get template(): EventTemplate | undefined {
    return this.#shortcut?.template;
  }

  event(data: string, name: string | undefined): void {
    const shortcut = this.#shortcut;
    const delta = shortcut?.template.match(data);
    if (shortcut && delta !== undefined) {
      this.size += delta.length;
      if (shortcut.draft) shortcut.draft.text += delta;
      this.#flow?.takeAnother(data, delta);
    } else if (name !== 'response.in_progress' && name !== 'ping' && !data.startsWith('[DONE]')) this.#read(data, name);
  }

  finish(): string {
    const { type, response } = this.#terminal ?? {};
    if (response?.kind !== 'object') throw garbled('was cut off before its end');
    const patch = new Patch(response);
    if (type === 'response.incomplete' || type === 'response.failed')
      patch.set(response, 'status', `"${type.slice('response.'.length)}"`);

    const output = mergedOutput(this.#drafts, response.get('output')?.items() ?? []);
    return setOutput(patch, response, output).text();
  }

  #read(data: string, name: string | undefined): void {
    const event = parseProviderJson(fromWire(data), EVENT_DEPTH);
    const type = event.get('type')?.string() ?? name ?? '';
    throwIfError(event);
    if (type === 'error' || name === 'error') throwIfError(JsonNode.parse(`{"error":${event.text()}}`));
    refuseAmbiguous(event, EVENT_KEYS);
    this.#shortcut = undefined;
    if (TERMINAL.has(type)) {
      this.size += data.length;
      this.#terminal = { type, response: event.get('response') };
      return;
    }
    const placed = this.#places.place(type, event, this.#drafts.length);
    if (placed === undefined) this.#take({ type, data, event });
    else this.#take({ type, data: placed, event: parseProviderJson(fromWire(placed), EVENT_DEPTH) });
  }

  #take(read: ProviderEvent): void {
    const { type, data, event } = read;
    const opened = this.#latestByIndex.get(event.get('output_index')?.number());
    if (!opened?.hasPart) for (const missing of leadIn(type, event, opened?.item)) this.#read(missing, undefined);
    const draft = this.#draftFor(type, event);
    if (draft && type === PART_ADDED) draft.hasPart = true;
    const spelled = SPELLING.test(type) ? draft : undefined;
    const delta = type.endsWith('.delta') ? event.get('delta') : undefined;
    const text = delta?.string();
    // A stream may repeat other events without end, and the flow may keep them.
    this.size += text?.length ?? data.length;
    if (delta && text !== undefined) {
      if (spelled) spelled.text += text;
      const template = new EventTemplate(data, delta, [event.get('sequence_number'), event.get('obfuscation')]);
      this.#shortcut = { template, draft: spelled };
    } else if (spelled && type.endsWith('.done')) {
      spelled.text = (event.get('arguments') ?? event.get('input'))?.string() || spelled.text;
      spelled.textDone = true;
    }
    this.#flow?.take(read, text);
  }

  #draftFor(type: string, event: JsonNode): Draft | undefined {
    const index = event.get('output_index')?.number();
    const known = this.#latestByIndex.get(index);
    const item = type === ITEM_ADDED || type === ITEM_DONE ? event.given('item') : undefined;
    if (!item) return known;
    const done = type === ITEM_DONE;
    // Some providers give every item the same index. The first `done` is the one that counts.
    if (known?.done && done && idOf(known.item) === idOf(item)) return known;
    if (known && done && !known.done) return Object.assign(known, { item, done });
    if (known && !known.done) throw garbled('has two unfinished items at one index');
    const draft = { item, done, text: '' };
    this.#drafts.push(draft);
    this.#latestByIndex.set(index, draft);
    return draft;
  }
}
