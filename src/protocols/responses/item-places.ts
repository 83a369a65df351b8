import type { JsonNode } from '../../json/node.ts';
import { Patch } from '../../json/patch.ts';
import { toWire } from '../wire-text.ts';
import { ITEM_ADDED, ITEM_DONE } from './item-events.ts';
import { idOf } from './items.ts';

const IN_CONTENT = /^response\.(?:content_part|output_text|refusal|reasoning_text)\./;

/** Gives indexes to the events of a server that sends none. llama-server also finishes no item until all are written. */
export class ItemPlaces {
  /** The indexes of the unfinished items under each id, oldest first. */
  readonly #open = new Map<string, number[]>();
  #latest: number | undefined;

  /** The event with its indexes, as wire text; undefined where the server numbers its items. `next` is a new item's. */
  place(type: string, event: JsonNode, next: number): string | undefined {
    const isNew = type === ITEM_ADDED;
    if (this.#latest === undefined && (!isNew || event.given('output_index'))) return undefined;
    const item = event.given('item');
    const id = (idOf(item) || (item?.get('call_id') ?? event.get('item_id'))?.string()) ?? '';
    const open = this.#open.get(id) ?? [];
    if (isNew) {
      this.#latest = next;
      this.#open.set(id, open);
      open.push(next);
    }
    const index = (type === ITEM_DONE ? open.shift() : open.at(-1)) ?? this.#latest;
    const patch = new Patch(event).set(event, 'output_index', String(index));
    if (IN_CONTENT.test(type) && !event.given('content_index')) patch.set(event, 'content_index', '0');
    return toWire(patch.text());
  }
}
