import type { JsonNode } from '../../json/node.ts';
import type { ResponseAnswer } from './answer.ts';
import type { EventWriter, SentItem } from './event-writer.ts';
import { CALL_FORMS, callKindOf, idOf, textPart, typeOf, withMember } from './items.ts';
import { spokenParts } from './live-flow.ts';
import { ownId } from './notes.ts';

/** Closes the items that have flowed, of the `first` answer, and streams the rest of the delivered one. */
export function finishStream(
  writer: EventWriter,
  delivered: ResponseAnswer,
  first: ResponseAnswer,
  sameAnswer: boolean,
): void {
  const left = new Set(delivered.items.map(({ node }) => node));
  const deliveredItems = byIdentity(sameAnswer ? delivered : undefined);
  const firstItems = byIdentity(sameAnswer ? undefined : first);
  const output = writer.items.map((item) => {
    const identity = identityOf(item.node);
    const own = deliveredItems.get(identity);
    if (own) left.delete(own);
    return item.done ? item.node : (own ?? closed(item, firstItems.get(identity) ?? item.node));
  });
  const ids = new Set(['', ...output.map(idOf)]);
  for (const node of left) {
    // SDKs throw on an item id that is missing or repeated.
    output.push(ids.has(idOf(node)) ? withOwnId(node) : node);
    ids.add(idOf(node));
  }
  writer.start(delivered.root);
  for (const [index, node] of output.entries()) writer.item(index, node);
  writer.end(delivered.root, output);
}

/** The reasoning items that the stream ends on. */
export function lastReasoning({ items }: EventWriter): string[] {
  const start = items.findLastIndex(({ node }) => typeOf(node) !== 'reasoning') + 1;
  return items.slice(start).map(({ node }) => idOf(node));
}

function identityOf(item: JsonNode): string {
  return `${typeOf(item)} ${idOf(item)}`;
}

/** Of items that share an identity, the first is the one that flowed. */
function byIdentity(answer: ResponseAnswer | undefined): Map<string, JsonNode> {
  return new Map(answer?.items.toReversed().map(({ node }) => [identityOf(node), node]));
}

/** A message that is not delivered ends with the text that has gone out. */
function closed(item: SentItem, node: JsonNode): JsonNode {
  if (typeOf(node) !== 'message') return node;
  return withMember(withMember(node, 'status', 'completed'), 'content', spokenParts(item).map(textPart));
}

function withOwnId(item: JsonNode): JsonNode {
  const kind = callKindOf(typeOf(item));
  return withMember(item, 'id', ownId(kind ? CALL_FORMS[kind].prefix : 'item'));
}
