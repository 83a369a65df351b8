import type { JsonNode } from '../../json/node.ts';
import type { Patch } from '../../json/patch.ts';
import { isReference } from './history.ts';
import { type Input, outputItem } from './input.ts';
import { CALL_FORMS, callKindOf, idOf, messageItem, typeOf } from './items.ts';
import { digest, type Note, readNote } from './notes.ts';

const NEVER_RAN = 'This call was not run as it was written.';

/** Takes the notes out of a request's ids, and mends the request as they say, so that the provider accepts it. */
export function followNotes(patch: Patch, root: JsonNode, input: Input): void {
  const notes: Note[] = [];
  const take = (holder: JsonNode, key: string): ReturnType<typeof readNote> => {
    const read = readNote(holder.get(key)?.string() ?? '');
    if (!read) return undefined;
    notes.push(read.note);
    if (read.note.own) patch.unset(holder, key);
    else patch.set(holder, key, JSON.stringify(read.id));
    return read;
  };
  const previous = take(root, 'previous_response_id')?.id ?? root.get('previous_response_id')?.string();
  const list = root.get('input');
  const items = list?.items() ?? [];
  const remove = (item: JsonNode) => list && patch.remove(list, item);
  const shownCalls = new Set<string | undefined>();
  for (const item of items) {
    if (take(item, 'id')?.note.own && isReference(typeOf(item))) remove(item);
    const call = take(item, 'call_id');
    if (callKindOf(typeOf(item))) shownCalls.add(call?.id);
    else if (call?.note.tool !== undefined && !shownCalls.has(call.id)) {
      patch.insertBefore(item, standInFor(item, call.id, call.note.tool));
    }
  }

  const dropped = new Set(notes.flatMap(({ drop }) => drop ?? []));
  for (const item of items) if (dropped.has(idOf(item))) remove(item);

  const anchors = new Map(notes.flatMap((note) => note.anchors ?? []));
  const present = new Set(items.map(idOf));
  for (const [at, item] of items.entries()) {
    const anchor = anchors.get(idOf(items[at - 1]));
    if (anchor && !present.has(anchor)) patch.insertBefore(item, messageItem(anchor, ''));
  }

  const seen = previous === undefined ? undefined : digest(previous);
  const turn = notes.findLast((note) => note.seen !== undefined && (note.seen === seen || root.given('conversation')));
  if (turn?.next !== undefined && previous) patch.set(root, 'previous_response_id', JSON.stringify(turn.next));
  input.prepend(patch, turn?.open?.map(([type, id]) => outputItem(type, id, NEVER_RAN)) ?? []);
}

/** A call for a result to follow. The model finds its arguments just before, in the form that it wrote them. */
function standInFor(result: JsonNode, callId: string, name: string): string {
  const { type, key } = CALL_FORMS[typeOf(result).startsWith('custom') ? 'custom' : 'function'];
  return JSON.stringify({ type, call_id: callId, name, [key]: '{}' });
}
