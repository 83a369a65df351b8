import type { Backpressure } from '../core/answer-reader.ts';
import type { Limits, ProtocolName } from '../core/config.ts';
import type { GateError, Headers } from '../core/errors.ts';
import type { History } from '../core/history.ts';
import type { OfferedTool, ToolEdits } from '../core/tool.ts';
import type { Call, ToolChoice, Turn } from '../core/turn.ts';
import type { Hold, JsonNode } from '../json/node.ts';
import type { Exchange } from './exchange.ts';

/** Turns wire bytes into the gate's terms and back. It decides nothing. */
export interface Protocol {
  readonly name: ProtocolName;
  /** Below `/v1`, and below an upstream's URL. */
  readonly path: string;
  /** Where the provider counts a request's tokens, if it does. */
  readonly countPath?: string;
  readonly strictFor: 'openai' | 'anthropic';
  /** Throws `invalid_request` or `too_large`. */
  readRequest(body: Buffer, limits: Limits, hold?: Hold): ModelRequest;
  errorBody(error: GateError): string;
}

export interface ModelRequest {
  readonly model: string;
  readonly stream: boolean;
  /** The same array for bytes that recur, so that a plan can be cached by it. */
  readonly tools: readonly OfferedTool[];
  readonly choice: ToolChoice;
  /** The schema that a text answer must pass. */
  readonly answerSchemaText: string | undefined;
  readonly history: History;
  /** The app's name for its end user. */
  readonly user: string | undefined;
  /** For all choices together. */
  readonly maxOutputTokens: number | undefined;
  /** Applies the edits, and those made through `history`, to every attempt. */
  open(edits: RequestEdits, client: Client): Exchange;
}

export interface RequestEdits {
  readonly tools: ToolEdits | undefined;
  /** What is left of the request's choice once tools are removed; the same object when nothing changes. */
  readonly choice: ToolChoice;
  /** Added to the system prompt; may be empty. */
  readonly instructions: string;
}

/** What differs for one attempt. */
export interface AttemptOptions {
  readonly upstream: string;
  readonly model: string;
  readonly temperature: number | undefined;
  /** A call that the request demanded has had its result, so the model may now reply with text. */
  readonly demandMet: boolean;
  /** A budget needs the answer's usage, which this upstream leaves out of a stream unless it is asked. */
  readonly wantsUsage?: boolean;
}

/** A model answer in its buffered form, however it arrived. */
export interface Answer extends Turn {
  readonly root: JsonNode;
}

/** What the model is told about one choice of its answer. */
export interface Correction {
  readonly choice: number;
  /** One for each of the provider's calls. When it made none, they are sent together as a user message. */
  readonly results: readonly { readonly text: string; readonly failed: boolean }[];
  /** Who gave the answer: only that upstream is shown its reasoning again. */
  readonly upstream: string;
}

export interface DeliveredChoice {
  /** For the answer whose text has been flowing, this starts with all that was sent. */
  readonly text: string;
  /** A call that needed no change is the very object that the answer holds. */
  readonly calls: readonly Call[];
}

export interface Delivery {
  readonly choices: readonly DeliveredChoice[];
  /** Report the sum over all attempts rather than this answer's own usage. */
  readonly billed: boolean;
  readonly headers: Headers;
}

/** Decides how much of one choice's text may go to the client. */
export interface TextRelease {
  /** Takes the next piece, and returns how many characters of all the text so far may be sent. */
  push(delta: string): number;
}

/** The connection to the app. */
export interface Client extends Backpressure {
  /** The status line has gone out, so an error must be an event. */
  readonly started: boolean;
  /** Something besides keep-alives has gone out. */
  readonly written: boolean;
  /** Counts bytes against the gateway's bound until the request ends. Throws `overloaded`. */
  hold(bytes: number): void;
  send(status: number, headers: Headers, body: readonly Buffer[]): void;
  /** Starts the keep-alives. The headers, or a later call's, go out with the first bytes. */
  openStream(headers: Headers): void;
  /** Takes wire text: see `toWire`. */
  write(wire: string): void;
  end(): void;
}
