import type { JsonNode } from '../json/node.ts';
import type { Budget } from './budget.ts';
import { spellings } from './names.ts';
import type { Shape } from './shape.ts';

const NO_RENAMES: ReadonlyMap<JsonNode, string> = new Map();

/**
 * The new key of each misspelt member. Keys are touched only in an object that fails because of its keys, but then
 * all of them are: a model that wrote `kilnId` for `kiln_id` meant `dry_run` by `dryRun`.
 */
export function renameKeys(
  object: JsonNode,
  shape: Shape,
  budget: Budget,
): ReadonlyMap<JsonNode, string> | 'impossible' | 'ambiguous' {
  if (shape.required.size === 0 && !shape.closed) return NO_RENAMES;
  const members = object.children();
  const strangers = shape.patterned ? [] : members.filter(({ key = '' }) => !shape.declared.has(key));
  let missing = shape.required.size - members.filter(({ key = '' }) => shape.required.has(key)).length;
  if (missing === 0 && !(shape.closed && strangers.length > 0)) return NO_RENAMES;

  budget.spend(shape.declared.size / 8);
  const present = new Set(members.map((member) => member.key));
  const declared = [...shape.declared];
  const renames = new Map<JsonNode, string>();
  for (const member of strangers) {
    budget.spend(declared.length);
    const [key, ...others] = spellings(member.key ?? '', declared);
    if (key === undefined) continue;
    if (others.length > 0 || present.has(key)) return 'ambiguous';
    renames.set(member, key);
    present.add(key);
    if (shape.required.has(key)) missing--;
  }
  return missing === 0 ? renames : 'impossible';
}
