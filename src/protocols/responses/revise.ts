import type { Call } from '../../core/turn.ts';
import { JsonNode } from '../../json/node.ts';
import { Patch } from '../../json/patch.ts';
import { groupByOrigin, hasSameCalls } from '../call-shape.ts';
import type { DeliveredChoice } from '../protocol.ts';
import { type OutputItem, REFUSAL_KEY, type ResponseAnswer } from './answer.ts';
import { writeCall } from './calls.ts';
import { keepItems } from './correction.ts';
import { CALL_FORMS, callKindOf, idOf, messageItem, textOf, typeOf } from './items.ts';
import { digest, type Note, ownId, withNote } from './notes.ts';
import type { Offer } from './offer.ts';
import { reviseText } from './revise-text.ts';

/** What the client and the provider already hold. */
export interface Standing {
  readonly offer: Offer;
  /** The provider keeps the answer, so the client may go on from its id. */
  readonly stored: boolean;
  /** The response id that the client's stream began with. */
  readonly announcedId: string | undefined;
  /** The reasoning items that the client's stream ends on so far. */
  readonly lastReasoning: readonly string[];
  /** The answer is the one that has been flowing. */
  readonly sameAnswer: boolean;
}

export function reviseAnswer(
  patch: Patch,
  answer: ResponseAnswer,
  delivered: DeliveredChoice,
  standing: Standing,
): void {
  const { root } = answer;
  const [choice] = answer.choices;
  const sameCalls = hasSameCalls(choice, delivered.calls);
  const accepted = choice.rejection === undefined && (sameCalls || delivered.calls.length > 0);
  const withActions = accepted && choice.ending === 'complete';
  const keptActions = withActions || answer.items.every(({ role }) => role !== 'action');
  const flowedOther = !standing.sameAnswer && standing.announcedId !== undefined;
  if (sameCalls && accepted && keptActions && !flowedOther && delivered.text === choice.text) return;

  const items = reviseItems(answer, delivered, withActions, standing.offer);
  const ids = new Set(items.map(idOf));
  const drop = standing.lastReasoning.filter((id) => !standing.sameAnswer || !ids.has(id));
  const turn = standing.stored ? turnNote(answer, delivered.calls, standing) : {};
  if (standing.announcedId === undefined && turn.open)
    patch.set(root, 'id', JSON.stringify(withNote(idOf(root), turn)));

  const known = new Set(choice.calls.map(({ id }) => id));
  const dropNote = drop.length > 0 ? { drop } : {};
  const anchors = anchorNote(items);
  const written = items.map((item) => {
    if (!callKindOf(typeOf(item))) {
      // With no call to carry the note, the last item does.
      return item === items.at(-1) && delivered.calls.length === 0 ? noted(item, 'id', dropNote) : item.text();
    }
    const isKnown = known.has(item.get('call_id')?.string() ?? '');
    const tool = standing.stored && !isKnown ? item.get('name')?.string() : undefined;
    return noted(item, 'call_id', { ...turn, ...dropNote, ...anchors, tool });
  });
  patch.set(root, 'output', `[${written.join()}]`).unset(root, 'output_text').unset(root, REFUSAL_KEY);
}

function reviseItems(
  answer: ResponseAnswer,
  { text, calls }: DeliveredChoice,
  withActions: boolean,
  offer: Offer,
): JsonNode[] {
  const { items, messages, callNodes } = answer;
  const { revised, rest } = reviseText(messages, text);
  const byOrigin = groupByOrigin(calls);
  const derived = new Map<JsonNode | undefined, readonly Call[]>();
  for (const [origin, group] of byOrigin) derived.set(origin === undefined ? undefined : callNodes[origin], group);
  // An emptied message stays where it holds reasoning in place, which the calls after it need.
  const anchors = new Set(items.filter((_, at) => items[at - 1]?.role === 'reasoning'));
  const keeps = (item: OutputItem): boolean => {
    if (item.role === 'call') return derived.has(item.node);
    if (item.role === 'message') return !revised.get(item.node)?.emptied || anchors.has(item);
    return item.role === 'hosted' || (item.role === 'action' && withActions);
  };
  const write = (source: JsonNode | undefined): string[] =>
    derived.get(source)?.map((call, at) => {
      if (source && call === answer.choices[0].calls[call.origin as number]) return source.text();
      const id = (at === 0 && idOf(source)) || ownId(CALL_FORMS[call.kind].prefix);
      return writeCall(call, offer.addressOf(call.name), id, source);
    }) ?? [];

  const written = keepItems(items, keeps).flatMap(({ node, role }) =>
    role === 'call' ? write(node) : (revised.get(node)?.patch.text() ?? node.text()),
  );
  if (rest !== '') written.push(messageItem(ownId('msg'), rest));
  return [...written, ...write(undefined)].map((json) => JsonNode.parse(json));
}

/** How a request that goes on from the client's response id reaches a turn that the provider accepts. */
function turnNote(answer: ResponseAnswer, calls: readonly Call[], { announcedId }: Standing): Note {
  const id = idOf(answer.root);
  const delivered = new Set(calls.map((call) => call.id));
  const open = answer.choices[0].calls
    .filter((call) => call.id !== '' && !delivered.has(call.id))
    .map((call): [string, string] => [CALL_FORMS[call.kind].type, call.id]);
  const next = announcedId !== undefined && announcedId !== id ? id : undefined;
  if (next === undefined && open.length === 0) return {};
  return { seen: digest(announcedId ?? id), next, open: open.length > 0 ? open : undefined };
}

function anchorNote(items: readonly JsonNode[]): Note {
  const anchors = items.flatMap((item, at): [string, string][] => {
    const isAnchor = typeOf(items[at - 1]) === 'reasoning' && typeOf(item) === 'message' && textOf(item) === '';
    return isAnchor ? [[idOf(items[at - 1]), idOf(item)]] : [];
  });
  return anchors.length > 0 ? { anchors } : {};
}

function noted(item: JsonNode, key: string, note: Note): string {
  const id = item.get(key)?.string() ?? '';
  const withIt = withNote(id, note);
  return withIt === id ? item.text() : new Patch(item).set(item, key, JSON.stringify(withIt)).text();
}
