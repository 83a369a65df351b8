import type { JsonObject } from '../../core/values.ts';
import type { JsonNode } from '../../json/node.ts';
import { Patch } from '../../json/patch.ts';
import type { Client } from '../protocol.ts';
import { refuseAmbiguous } from '../provider-json.ts';
import { frame, toWire } from '../wire-text.ts';
import { ROOT_KEYS } from './answer.ts';
import { itemEvents } from './item-events.ts';
import { idOf, setOutput } from './items.ts';

export interface ProviderEvent {
  readonly type: string;
  /** The event as it came, in wire text. */
  readonly data: string;
  readonly event: JsonNode;
}

/** An item that the client's stream has opened. */
export interface SentItem {
  /** As it was added, or as it was finished once `done`. */
  readonly node: JsonNode;
  readonly done: boolean;
  /** Its events by `eventKey`, with the text that deltas carried. */
  readonly sent: Map<string, string>;
}

/** Inside a string these quotes would be escaped, and a delta event has no inner object with such a key. */
const SEQUENCE_NUMBER = /"sequence_number"\s*:\s*\d+/;

/** Writes the client's stream: one response id, events numbered from 0, and items numbered from 0. */
export class EventWriter {
  readonly items: SentItem[] = [];
  readonly #client: Client;
  #opening: JsonNode | undefined;
  #sequence = 0;

  constructor(client: Client) {
    this.#client = client;
  }

  /** The response id, once the client has it. */
  get announcedId(): string | undefined {
    return this.#opening && idOf(this.#opening);
  }

  /** Opens the stream, if it is not open yet. Of `response`, nothing that the model wrote goes out. */
  start(response: JsonNode): void {
    if (this.#opening) return;
    refuseAmbiguous(response, ROOT_KEYS);
    this.#opening = response;
    const snapshot = toWire(blank(response, 'in_progress').text());
    this.#write('response.created', `,"response":${snapshot}`);
    this.#write('response.in_progress', `,"response":${snapshot}`);
  }

  relay({ type, data, event }: ProviderEvent): void {
    const own = event.get('sequence_number');
    this.#send(type, own ? data.slice(0, own.start) + this.#sequence + data.slice(own.end) : this.#numbered(data));
  }

  /** `data` is this event or one that differs from it in its delta alone. `text`, if given, replaces the delta. */
  relayDelta({ type, event }: ProviderEvent, data: string, text: string | undefined): void {
    if (text !== undefined) {
      const patch = new Patch(event).set(event, 'delta', JSON.stringify(text)).set(event, 'logprobs', '[]');
      this.#send(type, toWire(patch.set(event, 'sequence_number', String(this.#sequence)).text()));
    } else if (event.get('sequence_number')) {
      this.#send(type, data.replace(SEQUENCE_NUMBER, `"sequence_number":${this.#sequence}`));
    } else this.#send(type, this.#numbered(data));
  }

  /** Writes what is left of the item at `index`. */
  item(index: number, node: JsonNode): void {
    const { done, sent } = this.items[index] ?? {};
    if (done) return;
    for (const [type, members] of itemEvents(node, sent))
      this.#write(type, `,"output_index":${index}${toWire(members)}`);
  }

  end(response: JsonNode, output: readonly JsonNode[]): void {
    const patch = setOutput(new Patch(response), response, output);
    const id = this.#opening?.get('id');
    if (id) patch.set(response, 'id', id.text());
    const type = response.get('status')?.string() === 'incomplete' ? 'response.incomplete' : 'response.completed';
    this.#write(type, `,"response":${Buffer.concat(patch.buffers()).toString('latin1')}`);
  }

  /** Some SDKs read the error's members from the event itself, and others throw only on a nested `error`. */
  fail(error: JsonObject): void {
    const { code = null, message, param = null } = error;
    this.#write('error', toWire(`,${JSON.stringify({ code, message, param, error }).slice(1, -1)}`));
    if (!this.#opening) return;
    const failed = blank(this.#opening, 'failed').set(this.#opening, 'error', JSON.stringify({ code, message }));
    this.#write('response.failed', `,"response":${toWire(failed.text())}`);
  }

  /** For an event that came with no number. */
  #numbered(data: string): string {
    return data.replace('{', `{"sequence_number":${this.#sequence},`);
  }

  #write(type: string, members: string): void {
    this.#send(type, `{"type":"${type}","sequence_number":${this.#sequence}${members}}`);
  }

  #send(type: string, data: string): void {
    this.#sequence++;
    this.#client.write(frame(data, type));
  }
}

function blank(response: JsonNode, status: string): Patch {
  const patch = new Patch(response).set(response, 'status', `"${status}"`).set(response, 'output', '[]');
  for (const key of ['usage', 'completed_at', 'incomplete_details', 'output_text']) {
    if (response.given(key)) patch.set(response, key, 'null');
  }
  return patch;
}
