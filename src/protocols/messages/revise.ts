import type { Patch } from '../../json/patch.ts';
import { groupByOrigin, hasSameCalls } from '../call-shape.ts';
import type { DeliveredChoice } from '../protocol.ts';
import { EMPTY_REPLY } from '../replay.ts';
import { typeOf, writeCall, writeText } from './blocks.ts';
import type { Block, Message } from './message.ts';

/**
 * Gives the blocks as JSON texts, each replaced by what `edit` returns for it, if anything. A signature covers all
 * that precedes its block, so signed blocks are left out from the first change on; providers allow that.
 */
export function editBlocks(
  blocks: readonly Block[],
  signaturesHold: boolean,
  edit: (block: Block) => readonly string[] | undefined,
): string[] {
  let intact = signaturesHold;
  return blocks.flatMap((block) => {
    if (block.kind === 'signed') return intact ? [block.node.text()] : [];
    const edited = edit(block);
    if (edited) intact = false;
    return edited ?? [block.node.text()];
  });
}

/** What stays of a rejected answer: what server tools did, and thinking that is signed over what the client knows. */
export function keptBlocks(blocks: readonly Block[], isFirstAnswer: boolean): string[] {
  return editBlocks(blocks, isFirstAnswer, ({ kind }) => (kind === 'other' ? undefined : []));
}

/** Edits an answer into one turn that the client can send back. `earlier` are the rejected answers before it. */
export function reviseMessage(
  patch: Patch,
  answer: Message,
  delivered: DeliveredChoice,
  earlier: readonly Message[],
): void {
  const { root } = answer;
  const [choice] = answer.choices;
  const { text, calls } = delivered;
  // A call that was cut off has not been checked.
  const unfinished = root.get('incomplete_content')?.items() ?? [];
  if (unfinished.some((block) => typeOf(block) === 'incomplete_tool_use')) patch.set(root, 'incomplete_content', '[]');
  const sameCalls = hasSameCalls(choice, calls);
  if (sameCalls && text === choice.text && choice.rejection === undefined && earlier.length === 0) return;

  const kept = earlier.flatMap(({ blocks }, attempt) => keptBlocks(blocks, attempt === 0));
  const content = [...kept, ...deliveredBlocks(answer.blocks, delivered, earlier.length === 0)];
  if (content.length === 0 && answer.blocks.length > 0) content.push(writeText(EMPTY_REPLY));
  patch.set(root, 'content', `[${content.join()}]`);
  if (sameCalls && choice.rejection === undefined) return;
  patch.set(root, 'stop_reason', calls.length > 0 ? '"tool_use"' : '"end_turn"');
  for (const key of ['stop_sequence', 'stop_details']) if (root.given(key)) patch.set(root, key, 'null');
}

function deliveredBlocks(
  blocks: readonly Block[],
  { text, calls }: DeliveredChoice,
  signaturesHold: boolean,
): string[] {
  // Text blocks stay for as long as they spell out the delivered text. The first that does not takes the rest.
  let rest: string | undefined = text;
  const takeRest = (): string[] => {
    const taken = rest?.trim() ? [writeText(rest)] : [];
    rest = undefined;
    return taken;
  };
  const byOrigin = groupByOrigin(calls);

  const edited = editBlocks(blocks, signaturesHold, ({ node, kind, text: own, call }) => {
    if (call) {
      const standIns = byOrigin.get(call.origin) ?? [];
      return standIns.length === 1 && standIns[0] === call ? undefined : standIns.map((each) => writeCall(each, node));
    }
    if (kind !== 'text') return undefined;
    if (!rest?.startsWith(own)) return takeRest();
    rest = rest.slice(own.length);
    return undefined;
  });
  const writtenAsText = byOrigin.get(undefined) ?? [];
  return [...edited, ...takeRest(), ...writtenAsText.map((call) => writeCall(call))];
}
