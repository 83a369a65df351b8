import type { Limits } from '../core/config.ts';
import type { JsonSchema } from '../core/tool.ts';
import { parseStrict } from '../json/parse-strict.ts';
import { isPattern } from '../schema/pattern.ts';
import { occurrences, prepareSchema } from '../schema/prepare.ts';
import { findInKeywords, findSlips, type Slip } from './slips.ts';

export interface Problem {
  readonly path: string;
  readonly message: string;
  /** Absent means `invalid_request`. */
  readonly code?: 'invalid_schema' | 'too_large';
  readonly remedy?: Slip['remedy'];
}

/** Completes "The schema ..." when it is past a limit. */
export function schemaExcess(schemaText: string, { schemaBytes, schemaDepth }: Limits): string | undefined {
  if (schemaText.length * 3 > schemaBytes && Buffer.byteLength(schemaText) > schemaBytes) {
    return `is larger than ${schemaBytes} bytes. Shorten it, or raise limits.schemaBytes.`;
  }
  // Most schemas have too few brackets to be worth parsing for their depth.
  if (occurrences(schemaText, '{') + occurrences(schemaText, '[') <= schemaDepth) return undefined;
  const parsed = parseStrict(schemaText, { depth: schemaDepth, values: schemaBytes });
  if (parsed.ok || parsed.problem !== 'too_large') return undefined;
  return `is more than ${schemaDepth} levels deep. Flatten it, or raise limits.schemaDepth.`;
}

/** An app's schema is taken as it comes, but a registered one must mean all that it says. Gives its normalized form. */
export function checkSchema(at: string, text: string, limits: Limits): { schema?: JsonSchema; problems: Problem[] } {
  const excess = schemaExcess(text, limits);
  if (excess) return { problems: [{ path: at, message: `The schema ${excess}`, code: 'too_large' }] };
  const { normalized, ignored, unusable } = prepareSchema(text, limits);
  if (unusable)
    return { problems: [{ path: at + badPatternPath(normalized), message: unusable, code: 'invalid_schema' }] };
  const found = [...ignored, ...findSlips(text, normalized)];
  return {
    schema: normalized,
    problems: found.map((problem) => ({ ...problem, path: at + problem.path, code: 'invalid_schema' })),
  };
}

/** Empty if no `pattern` is at fault. */
function badPatternPath(root: JsonSchema): string {
  const bad = findInKeywords(root, (key, value) =>
    key === 'pattern' && typeof value === 'string' && !isPattern(value) ? {} : undefined,
  );
  return bad[0]?.path ?? '';
}
