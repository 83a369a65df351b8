/** A call that the model made earlier in the conversation. */
export interface PastCall {
  readonly id: string;
  readonly name: string;
  readonly arguments: string;
  /** Changes the JSON text that the model is shown. `arguments` keeps what the client sent. */
  rewrite(argumentsText: string): void;
}

export interface Message {
  readonly text: string;
  /** The JSON that holds `text`, in which a check can rule things out without decoding it. */
  readonly written?: Buffer;
}

export interface PromptEntry extends Message {
  readonly role: 'system' | 'user';
}

export interface AssistantEntry extends Message {
  readonly role: 'assistant';
  readonly calls: readonly PastCall[];
}

export interface ResultEntry extends Message {
  readonly role: 'tool';
  /** Real histories reuse ids: a result answers the nearest earlier call with this id. */
  readonly callId: string;
  /** The protocol's own failure flag, where it has one. */
  readonly isError: boolean;
  /** A `skip` rule wrote it for the model, so it need not have the form of its tool's results. */
  readonly fromRule?: true;
  /** Changes what the model is shown. `text` keeps what the client sent. */
  rewrite(text: string): void;
}

export type Entry = PromptEntry | AssistantEntry | ResultEntry;

/**
 * The conversation in a request, whichever protocol carried it. Entries and their `text` are decoded on first use,
 * so a check should read no more than it needs. Neighbouring assistant entries are parts of one turn.
 */
export interface History {
  /** False when earlier turns are kept by the provider. A check that needs them must fail closed. */
  readonly complete: boolean;
  /** Oldest first. */
  entries(): readonly Entry[];
  /** Newest first, decoding only as far as it is read. */
  backwards(): Iterable<Entry>;
}
