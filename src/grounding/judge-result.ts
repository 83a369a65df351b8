import type { ToolDefinition } from '../core/tool.ts';
import { Patch } from '../json/patch.ts';
import type { Schemas } from '../schema/schemas.ts';
import { reportsFailure } from './failure.ts';
import { embeddedIn, mayEmbed, parseJson, select } from './select.ts';

export interface JudgedResult {
  /** What the model is shown. */
  readonly text: string;
  readonly failed: boolean;
  /** It broke the tool's `result` schema. */
  readonly drifted: boolean;
}

// The marks never vary, so that the provider's prompt cache keeps hitting and a second pass knows them.
const FAILED = 'Error: this tool call failed, or its success is not confirmed. Do not say that it succeeded.\n';
const DRIFTED = "The result is withheld, because it does not match the tool's result schema.";
const WITHHELD = 'The result is withheld, because its private fields could not be removed. Do not guess what it said.';
/** Ends a result that passed before it lost fields which its checks may need. As white space, it keeps JSON valid. */
const PASSED = '\n\t \n';

/** The start of a pointer's key that is no index and no wildcard. */
const NAMED_KEY = /\/[^\d*]/g;

/** False where only the default signs of failure can change what the model is shown. */
export function inspectsResults({ result, answer }: ToolDefinition): boolean {
  return result !== undefined || answer?.failedWhen !== undefined || Boolean(answer?.hide?.length);
}

/** Hides, checks and marks one result. Judging the text that it returns changes nothing more. */
export function judgeResult(tool: ToolDefinition, text: string, isError: boolean, schemas: Schemas): JudgedResult {
  const marked = text.startsWith(FAILED);
  const body = marked ? text.slice(FAILED.length) : text;
  if (body === DRIFTED) return { text: FAILED + DRIFTED, failed: true, drifted: true };

  const json = body.replace(/^\uFEFF/, '');
  const { hide = [], failedWhen } = tool.answer ?? {};
  const judgedBefore = hide.length > 0 && (body === WITHHELD || body.endsWith(PASSED));
  let failed: boolean | undefined = marked || isError;
  if (!failed && !judgedBefore) {
    failed = reportsFailure(json, failedWhen);
    if (!failed && !fitsSchema(tool, json, schemas)) return { text: FAILED + DRIFTED, failed: true, drifted: true };
  }

  const shown = hide.length > 0 ? withoutFields(json, hide) : body;
  // A `failedWhen` that cannot tell confirms no success.
  if (failed !== false) return { text: FAILED + shown, failed: true, drifted: false };
  const lostFields = shown !== body && shown !== WITHHELD;
  const needsSeal = lostFields && (judgedBefore || failedWhen !== undefined || tool.result !== undefined);
  return { text: needsSeal ? shown + PASSED : shown, failed: false, drifted: false };
}

/** The tool's own words in a judged text. */
export function withoutMarks(text: string): string {
  const body = text.startsWith(FAILED) ? text.slice(FAILED.length) : text;
  return body === DRIFTED || body === WITHHELD ? '' : body;
}

function fitsSchema({ result }: ToolDefinition, text: string, schemas: Schemas): boolean {
  if (result === undefined) return true;
  const schema = schemas.get(JSON.stringify(result));
  // A tool that returns a string sends it without quotes.
  return schema.accepts(text) || (!parseJson(text)?.children().length && schema.accepts(JSON.stringify(text)));
}

function withoutFields(text: string, pointers: readonly string[]): string {
  const root = parseJson(text);
  // A string may be JSON that was encoded twice, fields and all.
  if (!root || root.kind === 'string') return WITHHELD;
  const patch = new Patch(root);
  for (const { node, parent } of pointers.flatMap((pointer) => select(root, pointer))) {
    if (!parent) return WITHHELD;
    // An item leaves a null behind, so that the others keep their indexes.
    if (parent.node.kind === 'array') patch.replace(node, 'null');
    else patch.remove(parent.node, node);
  }
  const shown = patch.empty ? text : patch.text();
  return hidesInString(shown, pointers) ? WITHHELD : shown;
}

/** A pointer may start at JSON inside a string, or lead into it. */
function hidesInString(json: string, pointers: readonly string[]): boolean {
  const root = mayEmbed(json) ? parseJson(json) : undefined;
  if (!root) return false;
  const tails = pointers.flatMap((pointer) =>
    [...pointer.matchAll(NAMED_KEY)].map(({ index }) => pointer.slice(index)),
  );
  return embeddedIn(root).some((inner) => [...pointers, ...tails].some((tail) => select(inner, tail).length > 0));
}
