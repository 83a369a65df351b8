import type { Limits } from '../../core/config.ts';
import type { History } from '../../core/history.ts';
import type { OfferedTool, ToolEdits } from '../../core/tool.ts';
import type { ToolChoice } from '../../core/turn.ts';
import type { Hold, JsonNode } from '../../json/node.ts';
import type { Exchange, ExchangeOptions } from '../exchange.ts';
import { JsonRequest } from '../json-request.ts';
import { LazyHistory } from '../lazy-history.ts';
import { invalidRequest, optional, parseRequestJson } from '../request-json.ts';
import { ResponsesExchange } from './exchange.ts';
import { followNotes } from './follow-notes.ts';
import { hidesTurns, readItem } from './history.ts';
import { Input } from './input.ts';
import { typeOf } from './items.ts';
import { hasNote } from './notes.ts';
import { type Offer, readOffer } from './offer.ts';
import { narrowToolChoice, readToolChoice } from './tool-choice.ts';
import { editTools, toolLists } from './tools.ts';

export class ResponsesRequest extends JsonRequest {
  readonly tools: readonly OfferedTool[];
  readonly choice: ToolChoice;
  readonly history: History;
  readonly #offer: Offer;
  readonly #builtIns: readonly string[];
  /** The input items that bring tools. */
  readonly #holders: JsonNode[] = [];
  #format: JsonNode | undefined;
  #complete: boolean;
  #noted: boolean;

  constructor(body: Buffer, limits: Limits, hold?: Hold) {
    super(parseRequestJson(body, { hold, known: toolLists.likely }), limits);
    const { root } = this;
    refuseUncheckable(root);
    const input = root.given('input');
    if (input && input.kind !== 'string' && input.kind !== 'array') {
      throw invalidRequest('input', `must be a string or an array, not ${input.kind}`);
    }
    this.#format = optional(root, 'text', 'object')?.given('format');
    const items = input?.items() ?? [];
    this.#complete = !root.given('previous_response_id') && !root.given('conversation');
    this.#noted = hasNote(root.get('previous_response_id'));
    for (const item of items) this.#survey(item);
    this.#offer = readOffer(optional(root, 'tools', 'array'), this.#holders, limits);
    this.tools = this.#offer.tools;
    ({ choice: this.choice, builtIns: this.#builtIns } = readToolChoice(root, this.#offer, limits));

    const prompts = [optional(root, 'instructions', 'string'), input].filter((node) => node?.kind === 'string');
    const read = (item: JsonNode) => readItem(item, this.#offer, this.patch);
    this.history = new LazyHistory((prompts as JsonNode[]).concat(items), read, this.#complete);
  }

  get answerSchemaText(): string | undefined {
    return typeOf(this.#format) === 'json_schema' ? this.#format?.given('schema')?.text() : undefined;
  }

  get maxOutputTokens(): number | undefined {
    return this.root.get('max_output_tokens')?.number();
  }

  protected narrowChoice(choice: ToolChoice): void {
    narrowToolChoice(this.patch, this.root, this.#offer, { choice, builtIns: this.#builtIns });
  }

  protected instruct(instructions: string): void {
    this.extendPrompt(this.root, 'instructions', instructions);
  }

  protected exchange(options: ExchangeOptions): Exchange {
    const input = new Input(this.root);
    if (this.#noted) followNotes(this.patch, this.root, input);
    const terms = {
      offer: this.#offer,
      builtIns: this.#builtIns,
      structured: typeOf(this.#format) === 'json_schema',
      maxOutputTokens: this.maxOutputTokens,
    };
    return new ResponsesExchange(options, terms, input);
  }

  /** All that is read of an item before a check asks for it. */
  #survey(item: JsonNode): void {
    const type = typeOf(item);
    this.#noted ||= hasNote(item.get('id')) || hasNote(item.get('call_id'));
    this.#complete &&= !hidesTurns(item, type);
    if (type === 'additional_tools' || type === 'tool_search_output') this.#holders.push(item);
    if (type !== 'configuration_update') return;
    if (item.given('tools')) {
      throw invalidRequest(
        'input',
        'changes tools in a `configuration_update`, which the gateway does not follow. Use `tools`, `additional_tools` or `allowed_tools`',
      );
    }
    this.#format = item.get('text')?.given('format') ?? this.#format;
  }

  protected editTools(edits: ToolEdits): boolean {
    this.#offer.refuseSharedRegistered(edits);
    let anyLeft = editTools(this.patch, this.root, edits, this.limits);
    for (const holder of this.#holders) {
      if (editTools(this.patch, holder, { ...edits, added: [] }, this.limits)) anyLeft = true;
      else this.patch.set(holder, 'tools', '[]');
    }
    return anyLeft;
  }
}

function refuseUncheckable(root: JsonNode): void {
  if (optional(root, 'background', 'boolean')?.boolean()) {
    throw invalidRequest(
      'background',
      'is not supported, since the answer would be fetched unchecked. Use `stream` instead',
    );
  }
  if (root.given('prompt')) {
    throw invalidRequest(
      'prompt',
      "is not supported, since the gateway cannot see a stored prompt's tools. Send `instructions` and `tools` instead",
    );
  }
}
