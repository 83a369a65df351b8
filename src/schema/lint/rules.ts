import type { SchemaNode } from '../graph.ts';
import {
  asserts,
  descriptionOf,
  isNever,
  listedValues,
  parts,
  possibleParts,
  readings,
  typesOf,
} from '../graph-parts.ts';
import type { Finding } from './lint.ts';

export interface Place {
  readonly path: string;
  /** The property's name; items go by their array's. */
  readonly name: string;
  readonly role: 'required' | 'optional' | 'other';
  /** The nodes that apply, one list for each branch that has this place. */
  readonly options: readonly SchemaNode[][];
}

type Advice = Omit<Finding, 'path'>;

const ADVICE = {
  description: {
    rule: 'no-description',
    message: 'The property has no description, so the model guesses its meaning from its name.',
    fix: 'Say what it means, its unit or form, and where the value comes from.',
  },
  untyped: {
    rule: 'no-type',
    message: 'Any value is accepted here.',
    fix: 'Give it a "type", or an "enum".',
  },
  items: {
    rule: 'no-items',
    message: 'The array accepts items of any kind, and some providers refuse an array without "items".',
    fix: 'Describe its items with "items".',
  },
  open: {
    rule: 'open-object',
    message: 'The object accepts properties that it does not declare, so an invented or misspelled one passes.',
    fix: 'Set "additionalProperties": false.',
  },
  openParts: {
    rule: 'open-object',
    message: 'The object accepts properties that none of its parts declares, so an invented or misspelled one passes.',
    fix: 'Set "unevaluatedProperties": false beside the parts, or merge them and set "additionalProperties": false.',
  },
  id: {
    rule: 'free-id',
    message: 'It looks like an identifier, but any string passes, so an invented one does.',
    fix: 'Add a "pattern" or "format", and list it under the tool\'s "grounded".',
  },
  date: {
    rule: 'free-date',
    message: 'It looks like a date or time, but any string passes, "next Tuesday" included.',
    fix: 'Add "format": "date", "time" or "date-time", or a "pattern".',
  },
  choice: {
    rule: 'free-enum',
    message: 'It looks like a choice from a fixed set, but any string passes.',
    fix: 'List the values in "enum".',
  },
} satisfies Record<string, Advice>;

const ID_NAME = /(^| )(id|uuid|guid|identifier|sku|iban|(account|order|invoice|tracking) (number|no))s?$/;
const DATE_NAME =
  /(^| )(date|datetime|time|timestamp|deadline|birthday|dob)s?$|\w at$|^(since|until|date (of|from|to)\b.*)$/;
const DATE_TEXT = /YYYY-MM|ISO[ -]?8601|RFC[ -]?3339/i;
const CHOICE_NAME =
  /(^| )(status|type|kind|mode|unit|units|currency|priority|severity|direction|visibility|sort order)$/;
const CHOICE_TEXT =
  /\b(one of:|one of the following|must be one of|(allowed|valid|possible|accepted) (values|options))|['"`]\w+['"`],? or ['"`]\w+['"`]/i;

/** What lets a guess pass at one place, or lets nothing pass. */
export function vagueness({ path, name, role, options }: Place): Finding[] {
  const given = options.flat();
  const possible = possibleParts(given);
  const description = descriptionOf(possible);
  const advice: Advice[] = [];
  const explainsItself = given.every((node) => isNever(node) || listedValues(parts([node]))?.length === 1);
  if (role !== 'other' && !description && !explainsItself) advice.push(ADVICE.description);
  if (path !== '' && !possible.some(asserts)) advice.push(ADVICE.untyped);

  for (const nodes of options.flatMap((option) => readings(option) ?? [])) {
    advice.push(...nodes.flatMap(contradictions));
    if (nodes.some((node) => node.values)) continue;
    const types = typesOf(nodes) ?? (path === '' ? ['object'] : []);
    const has = (...keywords: string[]): boolean =>
      nodes.some(({ source }) => keywords.some((keyword) => keyword in source));
    if (types.includes('object') && !nodes.some(limitsOthers)) {
      advice.push(nodes.filter((node) => node.properties).length > 1 ? ADVICE.openParts : ADVICE.open);
    }
    if (types.includes('array') && !has('items', 'prefixItems', 'unevaluatedItems')) advice.push(ADVICE.items);
    if (types.includes('number') || types.includes('integer')) {
      const missing = [
        has('minimum', 'exclusiveMinimum') ? [] : 'minimum',
        has('maximum', 'exclusiveMaximum') ? [] : 'maximum',
      ].flat();
      if (missing.length > 0) advice.push(unbounded(missing));
    }
    if (types.includes('string') && !has('pattern', 'format')) advice.push(...freeString(name, description ?? ''));
  }
  return advice.map(({ rule, message, fix }) => ({ rule, path, message, fix }));
}

function contradictions(node: SchemaNode): Advice[] {
  const { minimum = -Infinity, maximum = Infinity } = node.source as { minimum?: number; maximum?: number };
  const onlyDeclared = isNever(node.additionalProperties) && !node.patternProperties?.size;
  const forbidden = onlyDeclared ? node.required.filter((name) => !node.properties?.has(name)) : [];
  const causes = forbidden.map((name) => `${JSON.stringify(name)} is required, but is not among the properties`);
  if (minimum > maximum) causes.push('The minimum is above the maximum');
  return causes.map((cause) => ({
    rule: 'impossible',
    message: `${cause}, so nothing passes.`,
    fix: 'Correct one of the two.',
  }));
}

function limitsOthers(node: SchemaNode): boolean {
  return parts([node.additionalProperties ?? [], node.unevaluatedProperties ?? []].flat()).some(asserts);
}

function unbounded(missing: string[]): Advice {
  return {
    rule: 'unbounded-number',
    message: `The number has no ${missing.join(' and no ')}, so an absurd one passes.`,
    fix: `Add ${missing.map((keyword) => `"${keyword}"`).join(' and ')}.`,
  };
}

function freeString(name: string, description: string): Advice[] {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[^a-z\d]+/gi, ' ')
    .trim()
    .toLowerCase();
  if (ID_NAME.test(words)) return [ADVICE.id];
  if (DATE_NAME.test(words) || DATE_TEXT.test(description)) return [ADVICE.date];
  return CHOICE_NAME.test(words) || CHOICE_TEXT.test(description) ? [ADVICE.choice] : [];
}
