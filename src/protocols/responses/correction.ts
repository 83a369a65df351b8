import type { Call } from '../../core/turn.ts';
import type { JsonNode } from '../../json/node.ts';
import { Patch } from '../../json/patch.ts';
import type { Correction } from '../protocol.ts';
import { correctionText, replayable } from '../replay.ts';
import type { OutputItem, ResponseAnswer } from './answer.ts';
import { writeCall } from './calls.ts';
import { outputItem } from './input.ts';
import { CALL_FORMS, idOf, partsOf, textOf } from './items.ts';
import type { Offer } from './offer.ts';

export interface Replay {
  readonly offer: Offer;
  /** The next attempt goes to the provider that gave the answer. */
  readonly sameProvider: boolean;
  /** That provider keeps its answers, and knows their items by id. */
  readonly stored: boolean;
  /** The item ids of earlier attempts. Some servers number each answer's items afresh, and an input may not repeat one. */
  readonly usedIds: ReadonlySet<string>;
}

/** What the model is told: a result for each call, or else a user message. */
export function correctionItems(calls: readonly Call[], correction: Correction): string[] {
  const whole = correctionText(correction);
  if (calls.length === 0) return [JSON.stringify({ role: 'user', content: whole })];
  return calls.map(({ kind, id }, at) => outputItem(CALL_FORMS[kind].type, id, correction.results[at]?.text ?? whole));
}

/** The model's turn as input items, then the correction. An action is left out, since nobody can give its result. */
export function replayItems(answer: ResponseAnswer, correction: Correction, replay: Replay): string[] {
  const { offer, sameProvider, stored, usedIds } = replay;
  const own = answer.choices[0].calls;
  const calls = replayable(own.map((call) => ({ ...call, name: offer.addressOf(call.name).name })));
  const items = keepItems(answer.items, ({ role }) => role !== 'action' && role !== 'forbidden');
  // An item's id ties it to its reasoning: either both go back, or neither.
  const fresh = sameProvider && items.every(({ node }) => !usedIds.has(idOf(node)));
  const withIds = fresh && items.every(({ node, role }) => role !== 'reasoning' || stored || holdsThoughts(node));
  let position = 0;
  const turn = items.flatMap(({ node, role }) => {
    if (role === 'call') {
      const { namespace } = offer.addressOf((own[position] as Call).name);
      const call = calls[position++] as Call;
      const id = (withIds && idOf(node)) || undefined;
      return writeCall(call, { name: call.name, namespace }, id, sameProvider ? node : undefined);
    }
    if (withIds || (role === 'hosted' && fresh)) return node.text();
    if (role !== 'message' || textOf(node) === '') return [];
    return sameProvider
      ? new Patch(node).unset(node, 'id').text()
      : JSON.stringify({ role: 'assistant', content: textOf(node) });
  });
  return [...turn, ...correctionItems(calls, correction)];
}

/** Providers refuse reasoning without the item that followed it, so it stays or goes with that item. */
export function keepItems(items: readonly OutputItem[], keeps: (item: OutputItem) => boolean): OutputItem[] {
  let kept = false;
  return items
    .toReversed()
    .filter((item) => {
      if (item.role !== 'reasoning') kept = keeps(item);
      return kept;
    })
    .reverse();
}

function holdsThoughts(reasoning: JsonNode): boolean {
  return reasoning.given('encrypted_content') !== undefined || partsOf(reasoning).length > 0;
}
