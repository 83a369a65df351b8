import type { ToolDefinition } from '../core/tool.ts';
import { type ArgumentOptions, type CheckedArguments, checkArguments } from '../repair/arguments.ts';
import type { Schemas } from '../schema/schemas.ts';
import { stripBound } from './bind.ts';

const ANY_OBJECT = '{"type":"object"}';

/** Checks text that `stripBound` has seen. A repair can bare a bound property that broken JSON hid, and that goes too. */
export function checkOwnArguments(
  text: string,
  tool: ToolDefinition | undefined,
  options: ArgumentOptions,
  schemas: Schemas,
): CheckedArguments {
  const checked = checkArguments(text, options);
  if (!tool?.bind || (checked.ok ? checked.text === text : checked.final)) return checked;
  const read = checked.ok ? checked : checkArguments(text, { ...options, schemas: [schemas.get(ANY_OBJECT)] });
  if (!read.ok) return checked;
  const own = stripBound(read.text, tool);
  if (own === read.text) return checked;
  const again = checkOwnArguments(own, tool, options, schemas);
  return again.ok ? { ...again, repairs: [...new Set([...read.repairs, ...again.repairs])] } : again;
}
