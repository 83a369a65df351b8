import { JsonNode } from '../../json/node.ts';
import { objectText } from '../../json/object-text.ts';
import { JsonSyntaxError } from '../../json/scanner.ts';
import { garbled, membersOf } from '../provider-json.ts';
import { type BlockKind, kindOf, typeOf } from './blocks.ts';

/** Blocks whose text stands under their own type: `{"type":"thinking","thinking":"..."}`. */
export const PROSE_TYPES: ReadonlySet<string> = new Set(['text', 'thinking', 'connector_text']);
export const COMPACTION_KEYS: readonly string[] = ['content', 'encrypted_content'];
const NO_KEYS: ReadonlySet<string> = new Set();

/** One block of a stream, as far as it has been read. */
export class BlockDraft {
  readonly start: JsonNode;
  readonly type: string;
  readonly kind: BlockKind;
  readonly isProse: boolean;
  stopped = false;
  /** The prose that the client does not have yet. */
  unsent = '';
  /** Prose, or the JSON text of a call's input. */
  #text = '';
  readonly #citations: string[] = [];
  readonly #replaced = new Map<string, string>();

  constructor(start: JsonNode) {
    this.start = start;
    this.type = typeOf(start);
    this.kind = kindOf(start);
    this.isProse = this.kind !== 'call' && PROSE_TYPES.has(this.type);
  }

  append(piece: string): void {
    this.#text += piece;
    if (this.isProse) this.unsent += piece;
  }

  /** The string that a delta adds to this block. Any other delta is applied here, or dropped if it is unknown. */
  pieceIn(delta: JsonNode): JsonNode | undefined {
    const type = typeOf(delta);
    if (type === 'input_json_delta' || PROSE_TYPES.has(type.replace(/_delta$/, ''))) {
      const takesInput = this.kind === 'call' || this.type.endsWith('_tool_use');
      const piece = delta.get(takesInput ? 'partial_json' : this.type);
      if (piece?.kind === 'string' && type === `${takesInput ? 'input_json' : this.type}_delta`) return piece;
      throw garbled('has a delta that does not fit its block');
    }
    const citation = delta.given('citation');
    if (type === 'citations_delta' && citation) this.#citations.push(citation.text());
    const keys = type === 'signature_delta' ? ['signature'] : type === 'compaction_delta' ? COMPACTION_KEYS : [];
    for (const key of keys) {
      const value = delta.get(key);
      if (value) this.#replaced.set(key, value.text());
    }
    return undefined;
  }

  json(): string {
    const changed = new Map(this.#replaced);
    if (this.isProse) changed.set(this.type, JSON.stringify(this.#text));
    else if (this.#text.trim() !== '')
      changed.set('input', isObjectText(this.#text) ? this.#text : JSON.stringify(this.#text));
    if (this.#citations.length > 0) {
      const first = this.start.get('citations')?.items() ?? [];
      changed.set('citations', `[${[...first.map((citation) => citation.text()), ...this.#citations].join()}]`);
    }
    // A repeated key stays, so that the block is refused as it is when buffered.
    const members = membersOf(this.start, NO_KEYS).map(([key, json]) => [key, changed.get(key) ?? json] as const);
    return objectText([...members, ...[...changed].filter(([key]) => !this.start.get(key))]);
  }
}

/** Anything else must be quoted, or it could close its block and open another. */
function isObjectText(text: string): boolean {
  try {
    return JsonNode.parse(text, 0).kind === 'object';
  } catch (error) {
    if (error instanceof JsonSyntaxError) return false;
    throw error;
  }
}
