import { changedAnnotations } from './annotations.ts';
import type { Gap } from './cases.ts';
import { Context, Undecidable } from './context.ts';
import { KIND_WORDS, Proof } from './proof.ts';

export interface Change {
  /** JSON Pointer into the arguments, with `*` for any item or undeclared property. */
  readonly path: string;
  /** `narrowing` and `undecided` are breaking. */
  readonly kind: 'narrowing' | 'widening' | 'undecided' | 'annotation';
  readonly message: string;
}

const MAX_LISTED = 20;

/**
 * Says how the arguments that a schema accepts have changed, breaking changes first. When none is breaking,
 * `after` accepts all that `before` does. Pass JSON text rather than values to compare numbers by their digits.
 */
export function compareSchemas(before: unknown, after: unknown): Change[] {
  const context = new Context();
  const old = context.graph.read(before);
  const current = context.graph.read(after);
  const changes: Change[] = [];
  let decided = false;
  try {
    if (!context.same(old, current)) context.demandUsable(current);
    const proof = new Proof(context);
    const lost = proof.gapsInside([old], current);
    const certain = lost.filter((gap) => gap.certain);
    const doubtful = lost.filter((gap) => !gap.certain);
    changes.push(...explain(certain, 'narrowing'), ...explain(doubtful, 'undecided'));
    decided = true;
    const doubted = new Set(doubtful.map((gap) => gap.path));
    const gained = proof.gapsInside([current], old).filter((gap) => gap.certain || !doubted.has(gap.path));
    changes.push(...explain(gained, 'widening'));
    for (const { path, keyword } of changedAnnotations(context, old, current)) {
      changes.push({ path, kind: 'annotation', message: `The ${keyword} changed.` });
    }
  } catch (error) {
    if (!(error instanceof Undecidable)) throw error;
    const message = `${decided ? 'Other changes may not be listed' : 'Cannot compare the schemas'}: ${error.message}.`;
    changes.push({ path: '', kind: decided ? 'widening' : 'undecided', message });
  }
  return changes;
}

function explain(gaps: Gap[], kind: Change['kind']): Change[] {
  const changes: Change[] = [];
  const lists = new Map<string, { path: string; certain: boolean; values: string[] }>();
  for (const { path, certain, words } of gaps) {
    if (typeof words === 'string') {
      const list = lists.get(`${certain}${path}`) ?? { path, certain, values: [] };
      lists.set(`${certain}${path}`, list);
      list.values.push(words);
    } else {
      const sentence = kind === 'widening' ? words.gained : words.lost;
      changes.push({ path, kind, message: certain ? sentence : `Possibly, in one branch of a union: ${sentence}` });
    }
  }
  for (const { path, certain, values } of lists.values()) {
    const verbs =
      kind === 'widening' ? ['Now accepts', 'May now accept'] : ['No longer accepts', 'May no longer accept'];
    changes.push({ path, kind, message: `${verbs[certain ? 0 : 1]} ${listed(values)}.` });
  }
  return changes;
}

function listed(values: string[]): string {
  const { integer, fraction } = KIND_WORDS;
  const merged =
    values.includes(integer) && values.includes(fraction)
      ? values.flatMap((value) => (value === fraction ? [] : value === integer ? 'numbers' : value))
      : values;
  const more = merged.length - MAX_LISTED;
  return merged.slice(0, MAX_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
