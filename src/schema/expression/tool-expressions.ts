import { messageOf } from '../../core/errors.ts';
import { childPointer } from '../../core/pointer.ts';
import type { JsonSchema, ToolDefinition } from '../../core/tool.ts';
import { isObject } from '../../core/values.ts';
import { allowedTypes, branches, childSchemas } from '../navigate.ts';
import { nearestName } from '../nearest-name.ts';
import { normalizeSchema } from '../normalize.ts';
import { futileComparison } from './comparisons.ts';
import { compileExpression } from './expression.ts';
import type { Read } from './reads.ts';

interface Problem {
  path: string;
  message: string;
}

/** Each variable that an expression may read, with its normalized schema. */
type Variables = ReadonlyMap<string, JsonSchema>;

const HISTORY: JsonSchema = {
  type: 'array',
  items: {
    type: 'object',
    additionalProperties: false,
    properties: { name: { type: 'string' }, args: true, result: true, failed: { type: 'boolean' } },
  },
};

/** What is wrong with a tool's `rules`, `bind` and `answer.failedWhen`. Paths point into the definition. */
export function checkToolExpressions(tool: ToolDefinition): Problem[] {
  const problems: Problem[] = [];
  const note = (path: string, message: string | undefined): void => {
    if (message) problems.push({ path, message });
  };
  const args = tool.rules || tool.bind ? normalizeSchema(tool.parameters).schema : true;
  const ofRules: Variables = new Map([
    ['args', args],
    ['caller', true],
    ['history', HISTORY],
  ]);
  for (const [index, rule] of (tool.rules ?? []).entries()) {
    note(`/rules/${index}/when`, problemOf(rule.when, ofRules, true));
    if (rule.then === 'route' && rule.to === tool.name) note(`/rules/${index}/to`, 'A tool cannot route to itself.');
  }
  for (const [name, source] of Object.entries(tool.bind ?? {})) {
    note(
      childPointer('/bind', name),
      absence(args, ['args', name]) ?? problemOf(source, new Map([['caller', true]]), false),
    );
  }
  // A failure rarely has the shape of `result`, so any member may be read.
  const failedWhen = tool.answer?.failedWhen;
  if (failedWhen !== undefined) note('/answer/failedWhen', problemOf(failedWhen, new Map([['result', true]]), true));
  return problems;
}

function problemOf(source: string, variables: Variables, isCondition: boolean): string | undefined {
  try {
    const expression = compileExpression(source);
    for (const read of expression.reads) {
      const schema = variables.get(read[0]);
      if (schema === undefined) {
        return `There is no variable ${read[0]}. Use ${[...variables.keys()].join(', ')}, and put text in quotes.`;
      }
      const problem = absence(schema, read);
      if (problem) return problem;
    }
    if (expression.reads.length > 0) return futileComparison(expression.comparisons, variables);
    const constant = expression.evaluate({});
    if (!constant.ok) return `The expression always fails: ${constant.message}.`;
    return isCondition && typeof constant.value !== 'boolean' ? 'The expression must be true or false.' : undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Why data that passes `root` has nothing at `read`. In an object that is open only by default, a near miss counts. */
function absence(root: JsonSchema, [variable, ...keys]: Read): string | undefined {
  let schemas = [root];
  let place = variable;
  for (const key of keys) {
    const here = schemas.flatMap((schema) => branches(root, schema));
    if (typeof key === 'string') {
      if (schemas.length > 0 && schemas.every((schema) => allowedTypes(root, schema)?.has('object') === false)) {
        return `${place} is never an object, so it cannot have ${key}.`;
      }
      const declared = here.flatMap((branch) => (isObject(branch.properties) ? Object.keys(branch.properties) : []));
      const others = here.flatMap((branch) => [
        branch.additionalProperties,
        branch.unevaluatedProperties,
        branch.patternProperties,
      ]);
      if (!declared.includes(key) && !others.some(Boolean)) {
        const nearest = nearestName(key, declared);
        const cure = nearest
          ? `Use ${nearest}, or declare it.`
          : `It has: ${[...new Set(declared)].join(', ') || 'nothing'}.`;
        if (nearest || others.includes(false)) return `The schema of ${place} has no ${key}. ${cure}`;
      }
    }
    schemas = childSchemas(root, schemas, key).filter((schema) => schema !== false);
    place += typeof key === 'string' ? `.${key}` : '[]';
  }
  return undefined;
}
