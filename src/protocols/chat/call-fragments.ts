import type { JsonNode } from '../../json/node.ts';
import { objectText } from '../../json/object-text.ts';
import { parseStrict } from '../../json/parse-strict.ts';
import { membersOf } from '../provider-json.ts';
import { CALL_KEYS, INNER_KEYS, innerOf, isDefective, writtenIn } from './calls.ts';

export interface CallDraft {
  readonly index: number | undefined;
  id: string;
  name: string;
  kind: 'function' | 'custom';
  text: string;
  /** Unknown members of the call, and of the part that holds its name. */
  readonly extras: Map<string, string>;
  readonly innerExtras: Map<string, string>;
  /** A fragment that cannot be trusted stands for the whole call, so that the call is refused as it is when buffered. */
  defective?: string;
}

type Piece = Pick<CallDraft, 'index' | 'id' | 'name' | 'text'>;

/** Joins the fragments of one choice's calls, whichever way the provider numbers and repeats them. */
export class CallFragments {
  readonly #drafts: CallDraft[] = [];
  readonly #latestByIndex = new Map<number, CallDraft>();
  readonly #latestById = new Map<string, CallDraft>();
  #legacy: CallDraft | undefined;

  get empty(): boolean {
    return this.#drafts.length === 0 && !this.#legacy;
  }

  /** Takes one event's items of `tool_calls`, or its legacy `function_call`, and returns the call of each. */
  add(fragments: readonly JsonNode[]): CallDraft[] {
    const named = new Set<CallDraft>();
    return fragments.map((fragment) => this.#addOne(fragment, named));
  }

  /** `named` holds the calls that earlier items of the same event have named. */
  #addOne(fragment: JsonNode, named: Set<CallDraft>): CallDraft {
    const legacy = fragment.key === 'function_call';
    const inner = innerOf(fragment);
    const id = fragment.get('id')?.string() ?? '';
    const name = inner?.get('name')?.string() ?? '';
    const written = writtenIn(inner);
    const text = written?.string() ?? written?.text() ?? '';
    if (legacy) this.#legacy ??= newDraft(undefined);
    const draft = legacy
      ? (this.#legacy as CallDraft)
      : this.#draftFor({ index: fragment.get('index')?.number(), id, name, text }, named);

    if (isDefective(fragment)) draft.defective = fragment.text();
    if (inner?.key === 'custom') draft.kind = 'custom';
    if (name !== '') named.add(draft);
    // A name may be repeated in every fragment, or come in pieces.
    if (name !== draft.name) draft.name += name;
    draft.text += text;
    if (draft.id === '' && id !== '') {
      draft.id = id;
      this.#latestById.set(id, draft);
    }
    if (!legacy) keep(draft.extras, membersOf(fragment, CALL_KEYS));
    keep(draft.innerExtras, membersOf(inner, INNER_KEYS));
    return draft;
  }

  /** The members of the buffered message that hold these calls. */
  members(): [string, string | undefined][] {
    const calls = this.#drafts.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(writeDraft);
    return [
      ['tool_calls', calls.length > 0 ? `[${calls.join()}]` : undefined],
      ['function_call', this.#legacy && (this.#legacy.defective ?? writeDraftInner(this.#legacy))],
    ];
  }

  #draftFor(piece: Piece, named: ReadonlySet<CallDraft>): CallDraft {
    const { index, id, name } = piece;
    const atIndex = index === undefined ? this.#drafts.at(-1) : this.#latestByIndex.get(index);
    const byId = this.#latestById.get(id);
    // Two calls may share an id, so an id finds its call only where the index does not tell them apart.
    const current = byId && (index === undefined || (byId.index === index && atIndex)) ? byId : atIndex;
    // With no index, two named items of one event are two calls, as they are in a buffered answer.
    const isSibling = current && index === undefined && name !== '' && named.has(current);
    if (current && !isSibling && !startsAnotherCall(current, piece)) return current;
    const draft = newDraft(index ?? this.#drafts.at(-1)?.index);
    this.#drafts.push(draft);
    if (index !== undefined) this.#latestByIndex.set(index, draft);
    return draft;
  }
}

function startsAnotherCall(current: CallDraft, { index, id, name, text }: Piece): boolean {
  // The piece is looked at first, since reading all the text for every piece would take quadratic time.
  const opensSecondObject = (): boolean =>
    text.startsWith('{') && current.text.trimEnd().endsWith('}') && parseStrict(current.text).ok;
  if (id !== '' && current.id !== '' && id !== current.id) return name !== '' || opensSecondObject();
  if (name === '' || current.name === '') return false;
  if (name !== current.name) return current.text !== '';
  if (id !== '') return false;
  if (index === undefined) return opensSecondObject();
  // At one index, a placeholder or a repeat belongs to the same call, which must not run twice.
  return current.id === '' && opensSecondObject() && current.text !== '{}' && !current.text.startsWith(text);
}

function newDraft(index: number | undefined): CallDraft {
  return { index, id: '', name: '', kind: 'function', text: '', extras: new Map(), innerExtras: new Map() };
}

function keep(extras: Map<string, string>, members: [string, string][]): void {
  for (const [key, json] of members) if (json !== 'null') extras.set(key, json);
}

function writeDraftInner({ name, kind, text, innerExtras }: CallDraft): string {
  const key = kind === 'custom' ? 'input' : 'arguments';
  return objectText([['name', JSON.stringify(name)], [key, JSON.stringify(text)], ...innerExtras]);
}

function writeDraft(draft: CallDraft): string {
  const { id, kind, extras, defective } = draft;
  return (
    defective ??
    objectText([['id', JSON.stringify(id)], ['type', `"${kind}"`], [kind, writeDraftInner(draft)], ...extras])
  );
}
