import type { JsonNode } from '../../json/node.ts';
import { objectText } from '../../json/object-text.ts';
import type { StreamAssembler } from '../answer-readers.ts';
import { EventTemplate } from '../event-template.ts';
import { garbled, parseProviderJson, refuseAmbiguous, throwIfError } from '../provider-json.ts';
import { contentText } from '../request-json.ts';
import { fromWire } from '../wire-text.ts';
import { innerOf, writtenIn } from './calls.ts';
import { ChoiceDraft } from './choice-draft.ts';
import type { ChunkWriter } from './chunk-writer.ts';
import { CHOICE_KEYS, callNodesOf, MESSAGE_KEYS, ROOT_KEYS } from './completion.ts';
import { holdsCallSignature } from './signatures.ts';

const MAX_CHOICES = 128;
const GOOD_ENDING = /^(stop|tool_calls)$/;

/** How to take the next event without parsing it, if it differs from the last one in its string alone. */
interface Shortcut {
  readonly template: EventTemplate;
  take(text: string, data: string): void;
}

/** Reads a provider's chunks into a buffered completion, and hands what may flow to the writer. */
export class ChunkAssembler implements StreamAssembler {
  done = false;
  size = 0;
  readonly #writer: ChunkWriter | undefined;
  readonly #envelope = new Map<string, JsonNode>();
  readonly #choices: ChoiceDraft[] = [];
  #shortcut: Shortcut | undefined;

  constructor(writer: ChunkWriter | undefined) {
    this.#writer = writer;
  }

  get template(): EventTemplate | undefined {
    return this.#shortcut?.template;
  }

  event(data: string, name: string | undefined): void {
    const text = name === undefined ? this.#shortcut?.template.match(data) : undefined;
    if (text !== undefined) {
      this.size += text.length;
      this.#shortcut?.take(text, data);
    } else if (data.startsWith('[DONE]')) this.done = true;
    else if (name !== 'ping') this.#readChunk(data, name);
  }

  finish(): string {
    const choices = [...this.#choices].map((choice, index) => {
      if (!choice || (!this.done && choice.finishReason === undefined)) throw garbled('was cut off before its end');
      return choice.json(index);
    });
    const envelope = [...this.#envelope].map(([key, node]) => [key, node.text()] as const);
    return objectText([...envelope, ['object', '"chat.completion"'], ['choices', `[${choices.join()}]`]]);
  }

  #readChunk(data: string, name: string | undefined): void {
    const chunk = parseProviderJson(fromWire(data));
    throwIfError(chunk);
    if (name === 'error') throw garbled('ended on an error event');
    refuseAmbiguous(chunk, ROOT_KEYS);
    for (const member of chunk.children()) {
      const { key = '' } = member;
      if (key !== 'choices' && key !== 'object' && key !== 'obfuscation' && !isBlank(member))
        this.#envelope.set(key, member);
    }
    this.#shortcut = undefined;
    const choices = chunk.get('choices')?.items() ?? [];
    for (const choice of choices) this.#readChoice(data, chunk, choice, choices.length === 1 && !chunk.given('usage'));
  }

  #readChoice(data: string, chunk: JsonNode, choice: JsonNode, alone: boolean): void {
    const delta = choice.given('delta');
    const index = choice.get('index')?.number() ?? 0;
    throwIfError(choice);
    refuseAmbiguous(choice, CHOICE_KEYS);
    refuseAmbiguous(delta, MESSAGE_KEYS);
    if (!Number.isInteger(index) || index < 0 || index >= MAX_CHOICES) throw garbled('has a choice with a bad index');
    this.#choices[index] ??= new ChoiceDraft();
    const draft = this.#choices[index];

    const finishReason = choice.get('finish_reason')?.string() || undefined;
    // A later `stop` must not hide that the answer was cut off.
    if (finishReason && (!draft.finishReason || !GOOD_ENDING.test(finishReason))) draft.finishReason = finishReason;
    draft.snapshot = choice.given('message') ?? draft.snapshot;
    const content = delta?.given('content');
    const text = contentText(content, '');
    draft.text += text;
    const extras = extrasOf(delta, MESSAGE_KEYS);
    for (const extra of extras) draft.addToMessage(extra.key as string, extra.value());
    const choiceExtras = extrasOf(choice, CHOICE_KEYS);
    for (const extra of choiceExtras) draft.addToChoice(extra.key as string, extra.value());
    const fragments = callNodesOf(delta);
    const calls = draft.calls.add(fragments);
    // A finish reason does not vouch for what comes after it.
    if (calls.length > 0 && !finishReason && GOOD_ENDING.test(draft.finishReason ?? '')) draft.finishReason = undefined;
    for (const kept of [...extras, ...choiceExtras, ...fragments]) this.size += kept.end - kept.start;
    this.size += text.length;

    const simple = alone && !finishReason && !choice.get('message');
    const writer = this.#writer;
    const flowing = extras.filter((extra) => !holdsCallSignature(extra));
    const relayable = writer?.forward({
      data,
      chunk,
      choice,
      index,
      text,
      extras: flowing,
      simple: simple && calls.length === 0 && flowing.length === extras.length,
    });
    if (!simple || choiceExtras.length > 0 || extras.length + calls.length + Number(text !== '') !== 1) return;

    const shortcut = (hole: JsonNode | undefined, take: Shortcut['take']): void => {
      if (hole?.kind !== 'string') return;
      this.#shortcut = { template: new EventTemplate(data, hole, [chunk.get('obfuscation')]), take };
    };
    const [[call], [fragment], [extra]] = [calls, fragments, extras];
    if (call && fragment) {
      const inner = innerOf(fragment);
      // With a name or an id, the next fragment may be another call.
      if (inner?.get('name')?.string() || fragment.get('id')?.string()) return;
      shortcut(writtenIn(inner), (piece) => {
        call.text += piece;
      });
    } else if (extra && (relayable || !writer)) {
      shortcut(extra, (piece, event) => {
        draft.addToMessage(extra.key as string, piece);
        writer?.relay(event);
      });
    } else if (!extra) {
      shortcut(content, (piece, event) => {
        draft.text += piece;
        writer?.forwardText(index, piece, relayable ? event : undefined);
      });
    }
  }
}

/** Null, "", [] or {}. */
function isBlank(node: JsonNode): boolean {
  return node.kind === 'null' || (node.end - node.start === 2 && node.kind !== 'number');
}

function extrasOf(object: JsonNode | undefined, known: ReadonlySet<string>): JsonNode[] {
  return (
    object?.children().filter((member) => member.key !== undefined && !known.has(member.key) && !isBlank(member)) ?? []
  );
}
