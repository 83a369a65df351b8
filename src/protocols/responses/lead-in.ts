import type { JsonNode } from '../../json/node.ts';
import { toWire } from '../wire-text.ts';
import { ITEM_ADDED, PART_ADDED, TEXT_DELTA } from './item-events.ts';
import { partsOf, textPart, typeOf } from './items.ts';

/** The events that SDKs need before an item's first delta, as wire text. Minimal servers leave them out. */
export function leadIn(type: string, delta: JsonNode, opened: JsonNode | undefined): string[] {
  const isThought = type === 'response.reasoning_text.delta' && typeOf(opened) === 'reasoning';
  if (type !== TEXT_DELTA && !isThought) return [];
  const [id, index] = [delta.get('item_id')?.string(), delta.get('output_index')?.number()];
  if (!id || index === undefined || partsOf(opened).length > 0) return [];
  const item = { type: 'message', id, status: 'in_progress', role: 'assistant', content: [] };
  const part = isThought ? { type: 'reasoning_text', text: '' } : textPart('');
  const partAdded = { type: PART_ADDED, item_id: id, output_index: index, content_index: 0, part };
  const events = opened ? [partAdded] : [{ type: ITEM_ADDED, output_index: index, item }, partAdded];
  return events.map((event) => toWire(JSON.stringify(event)));
}
