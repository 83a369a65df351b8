import { isObject } from '../core/values.ts';
import { SchemaGraph, type SchemaNode } from './graph.ts';
import {
  descriptionOf,
  isClosed,
  isNever,
  kindOf,
  parts,
  possibleParts,
  typeAllows,
  typesOf,
  unionsOf,
} from './graph-parts.ts';

interface Tool {
  readonly name: string;
  readonly description?: string;
  readonly parameters: unknown;
}

const FOOTER = `export type ToolName = keyof ToolArguments;

/** One function for each tool. */
export type Handlers<Result = unknown> = {
  [Name in ToolName]: (args: ToolArguments[Name]) => Result | Promise<Result>;
};
`;

/** A TypeScript module with a type for each tool's arguments, the `ToolArguments` map and `Handlers`. */
export function renderTypes(tools: readonly Tool[]): string {
  const taken = new Set(['ToolArguments', 'ToolName', 'Handlers', 'Promise']);
  const unique = (base: string): string => {
    let name = base;
    for (let count = 2; taken.has(name); count++) name = `${base}${count}`;
    taken.add(name);
    return name;
  };
  const entries = [...new Map(tools.map((tool) => [tool.name, tool])).values()].map((tool) => ({
    tool,
    type: unique(`${pascalCase(tool.name).replace(/^(?![A-Z])/, 'Tool')}Arguments`),
  }));
  const map = entries.map(({ tool, type }) => `  ${propertyKey(tool.name)}: ${type};\n`).join('');
  return [
    '// Written by `callgate types`. Do not edit.\n',
    ...entries.flatMap(({ tool, type }) => declareTool(tool, type, unique)),
    `/** Each tool's arguments, by its name. */\nexport interface ToolArguments {\n${map}}\n`,
    FOOTER,
  ].join('\n');
}

/** The tool's own type, and one for each definition that it refers to. */
function declareTool(tool: Tool, rootName: string, unique: (base: string) => string): string[] {
  const root = new SchemaGraph().read(tool.parameters);
  const names = new Map([[root, rootName]]);

  const reference = (from: SchemaNode, target: SchemaNode): string => {
    // TypeScript refuses an alias that reaches itself without an object or array between.
    if (possibleParts([target]).includes(from)) return 'unknown';
    const label = pascalCase(String(from.source.$ref).replace('#/$defs/', '')) || 'Part';
    if (!names.has(target)) names.set(target, unique(rootName.replace(/Arguments(?=\d*$)/, '') + label));
    return names.get(target) as string;
  };

  const render = (node: SchemaNode, indent: string): string => {
    const terms = [
      own(node, indent),
      ...(node.$ref ? [reference(node, node.$ref)] : []),
      ...(node.allOf ?? []).map((part) => render(part, indent)),
      ...unionsOf(node).map((branches) => union(branches.map((branch) => render(branch, indent)))),
    ].filter((term) => term !== 'unknown');
    return terms.length > 1 ? terms.map(grouped).join(' & ') : (terms[0] ?? 'unknown');
  };

  const own = (node: SchemaNode, indent: string): string => {
    if (node.values)
      return union([...node.values.values()].filter((value) => typeAllows(node, kindOf(value))).map(literal));
    const delegates = node.$ref || node.allOf || node.anyOf || node.oneOf;
    const types = typesOf([node]) ?? (node === root && !delegates ? ['object'] : undefined);
    const rendered = types?.map((type) => {
      if (type === 'object') return delegates && !node.properties ? 'object' : object(node, indent);
      return type === 'array' ? array(node, indent) : type === 'integer' ? 'number' : type;
    });
    return rendered ? union(rendered) : 'unknown';
  };

  const object = (node: SchemaNode, indent: string): string => {
    const inner = `${indent}  `;
    const required = new Set(node.required);
    const lines = [...(node.properties ?? [])].map(([name, child]) => {
      const about = comment(descriptionOf(parts([child])), inner);
      return `${about}${inner}${propertyKey(name)}${required.delete(name) ? '' : '?'}: ${render(child, inner)};\n`;
    });
    const undeclared = node.patternProperties?.size ? undefined : node.additionalProperties;
    const undeclaredType = undeclared && required.size > 0 ? render(undeclared, inner) : 'unknown';
    lines.push(...[...required].map((name) => `${inner}${propertyKey(name)}: ${undeclaredType};\n`));
    const others = [
      node.additionalProperties ?? node.unevaluatedProperties ?? [],
      [...(node.patternProperties?.values() ?? [])],
    ].flat();
    if (lines.length === 0) {
      const limited =
        node.additionalProperties || (isClosed(node) && !node.allOf && !node.$ref && unionsOf(node).length === 0);
      lines.push(
        `${inner}[key: string]: ${limited ? union(others.map((other) => render(other, inner))) : 'unknown'};\n`,
      );
    } else if (!others.every(isNever)) lines.push(`${inner}[key: string]: unknown;\n`);
    return `{\n${lines.join('')}${indent}}`;
  };

  const array = (node: SchemaNode, indent: string): string => {
    const rest = `${node.items ? grouped(render(node.items, indent)) : 'unknown'}[]`;
    if (!node.prefixItems) return rest;
    const { minItems = 0, maxItems = Infinity } = node.source as { minItems?: number; maxItems?: number };
    const items = node.prefixItems.map((item, index) => grouped(render(item, indent)) + (index < minItems ? '' : '?'));
    return `[${[...items, ...(isNever(node.items) || maxItems <= items.length ? [] : [`...${rest}`])].join(', ')}]`;
  };

  const declared: string[] = [];
  for (const [node, name] of names) {
    const type = render(node, '');
    const about = comment((node === root && tool.description) || descriptionOf([node]), '');
    const isInterface = type.startsWith('{\n') && type.indexOf('\n}') === type.length - 2;
    declared.push(about + (isInterface ? `export interface ${name} ${type}\n` : `export type ${name} = ${type};\n`));
  }
  return declared;
}

function union(types: string[]): string {
  const distinct = [...new Set(types)].filter((type) => type !== 'never');
  return distinct.includes('unknown') ? 'unknown' : distinct.join(' | ') || 'never';
}

function grouped(type: string): string {
  return / [|&] /.test(type) ? `(${type})` : type;
}

function literal(value: unknown): string {
  if (typeof value === 'symbol') return 'number';
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (!isObject(value)) return quoted(value);
  return `{ ${Object.entries(value)
    .map(([key, inner]) => `${propertyKey(key)}: ${literal(inner)}`)
    .join('; ')} }`;
}

function quoted(value: unknown): string {
  return JSON.stringify(value).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');
}

function propertyKey(name: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : quoted(name);
}

function pascalCase(name: string): string {
  return (name.match(/[A-Za-z\d]+/g) ?? []).map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
}

/** The text can neither end the comment nor become a tag or a directive such as `@ts-ignore`. */
function comment(text: string | undefined, indent: string): string {
  if (!text?.trim()) return '';
  const lines = text
    .trim()
    .replaceAll('*/', '*\\/')
    .replace(/(?<!\w)@/g, '\\@')
    .split(/\r\n|[\n\r\u0085\u2028\u2029]/);
  if (lines.length === 1) return `${indent}/** ${lines[0]} */\n`;
  return `${indent}/**\n${lines.map((line) => `${`${indent} * ${line}`.trimEnd()}\n`).join('')}${indent} */\n`;
}
