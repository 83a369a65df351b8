import type { JsonNode } from '../../json/node.ts';
import { CALL_FORMS, callKindOf, idOf, textPart, typeOf, withMember } from './items.ts';

/** One output item, as far as it has been read. */
export interface Draft {
  item: JsonNode;
  done: boolean;
  text: string;
  /** An event has said that `text` is all of it. */
  textDone?: boolean;
  hasPart?: boolean;
}

/** Some providers leave the last snapshot's output empty, and others the events. */
export function mergedOutput(drafts: readonly Draft[], listed: readonly JsonNode[]): JsonNode[] {
  const listedById = new Map(listed.map((item) => [idOf(item), item]));
  const streamedIds = new Set(drafts.map(({ item }) => idOf(item)));
  listedById.delete('');
  streamedIds.delete('');
  const unseen = new Set(listed.filter((item) => !streamedIds.has(idOf(item))));
  const streamed = drafts.map((draft, at) => {
    const id = idOf(draft.item);
    // An item that its id does not find is known by its place.
    const placed = listed[at];
    const isPlaced = placed && !listedById.has(id) && typeOf(placed) === typeOf(draft.item) && unseen.delete(placed);
    const final = id === '' && isPlaced && listed.length >= drafts.length ? placed : listedById.get(id);
    const item = withText(draft, (!draft.done && final) || draft.item);
    const ended = draft.done || draft.textDone || final;
    return !ended && mayBePartial(item) ? withMember(item, 'status', 'incomplete') : item;
  });
  return listed.length > drafts.length ? [...streamed, ...unseen] : streamed;
}

/** Arguments that stop short are not JSON. Nothing shows that of no arguments, of free text or of an action. */
function mayBePartial(item: JsonNode): boolean {
  const type = typeOf(item);
  if (!type.endsWith('_call') || item.get('status')?.string() === 'completed') return false;
  return type !== CALL_FORMS.function.type || !item.get('arguments')?.string()?.trim();
}

/** An item that came without its text or arguments gets those that its events spelled out. */
function withText({ text }: Draft, item: JsonNode): JsonNode {
  const kind = callKindOf(typeOf(item));
  const key = kind ? CALL_FORMS[kind].key : 'content';
  const own = item.given(key);
  if (text === '' || (own && own.end - own.start > 2) || (!kind && typeOf(item) !== 'message')) return item;
  return withMember(item, key, kind ? text : [textPart(text)]);
}
