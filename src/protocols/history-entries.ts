import type { AssistantEntry, PastCall, PromptEntry, ResultEntry } from '../core/history.ts';
import type { JsonNode } from '../json/node.ts';
import type { Patch } from '../json/patch.ts';
import { contentText } from './request-json.ts';
import { resultText, rewriteResult } from './result-content.ts';

/** An entry whose text is decoded on first use. */
abstract class TextEntry {
  readonly #content: JsonNode | undefined;
  #text: string | undefined;

  constructor(content: JsonNode | undefined) {
    this.#content = content;
  }

  get written(): Buffer | undefined {
    return this.#content?.slice();
  }

  get text(): string {
    this.#text ??= this.decode(this.#content);
    return this.#text;
  }

  protected decode(content: JsonNode | undefined): string {
    // Lenient providers take an object as content, so the checks must see it too.
    return content?.kind === 'object' ? content.text() : contentText(content);
  }
}

export class Prompt extends TextEntry implements PromptEntry {
  readonly role: 'system' | 'user';

  constructor(role: 'system' | 'user', content: JsonNode | undefined) {
    super(content);
    this.role = role;
  }
}

export class Reply extends TextEntry implements AssistantEntry {
  readonly role = 'assistant';
  readonly #readCalls: () => readonly PastCall[];
  #calls: readonly PastCall[] | undefined;

  constructor(content: JsonNode | undefined, readCalls: () => readonly PastCall[]) {
    super(content);
    this.#readCalls = readCalls;
  }

  get calls(): readonly PastCall[] {
    this.#calls ??= this.#readCalls();
    return this.#calls;
  }
}

/** A call whose arguments are decoded on first use. */
export class EarlierCall implements PastCall {
  readonly id: string;
  readonly name: string;
  readonly #written: JsonNode | undefined;
  readonly #patch: Patch;
  #arguments: string | undefined;

  /** `written` holds the arguments, as JSON or as its text. A rewrite goes into `patch`. */
  constructor(id: string, name: string, written: JsonNode | undefined, patch: Patch) {
    this.id = id;
    this.name = name;
    this.#written = written;
    this.#patch = patch;
  }

  get arguments(): string {
    this.#arguments ??= this.#written?.string() ?? this.#written?.text() ?? '{}';
    return this.#arguments;
  }

  rewrite(text: string): void {
    const written = this.#written;
    if (written) this.#patch.replace(written, written.kind === 'string' ? JSON.stringify(text) : text);
  }
}

export class Result extends TextEntry implements ResultEntry {
  readonly role = 'tool';
  readonly callId: string;
  readonly isError: boolean;
  readonly #holder: JsonNode;
  readonly #key: string;
  readonly #patch: Patch;

  /** The result is the member `key` of `holder`. A rewrite goes into `patch`. */
  constructor(callId: string, holder: JsonNode, key: string, patch: Patch, isError = false) {
    super(holder.given(key));
    this.callId = callId;
    this.isError = isError;
    this.#holder = holder;
    this.#key = key;
    this.#patch = patch;
  }

  rewrite(text: string): void {
    rewriteResult(this.#patch, this.#holder, this.#key, text);
  }

  protected override decode(content: JsonNode | undefined): string {
    return content?.kind === 'array' ? resultText(content) : super.decode(content);
  }
}
