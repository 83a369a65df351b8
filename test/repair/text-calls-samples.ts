import { DEFAULT_LIMITS } from '../../src/core/config.ts';
import type { TextCallTools } from '../../src/repair/text-calls/find.ts';
import { Schemas } from '../../src/schema/schemas.ts';

const schemas = new Schemas(DEFAULT_LIMITS);

export function toolsOf(parameters: Record<string, unknown>): TextCallTools {
  const all = new Map(Object.entries(parameters).map(([name, schema]) => [name, schemas.get(JSON.stringify(schema))]));
  return { names: () => all.keys(), has: (name) => all.has(name), schema: (name) => all.get(name) };
}

export const tools = toolsOf({
  ping: {
    type: 'object',
    properties: {
      host: { type: 'string' },
      count: { type: 'integer' },
      quiet: { type: 'boolean' },
      ports: { type: 'array' },
      via: { $ref: '#/$defs/hop' },
      label: { type: ['string', 'null'] },
      size: { anyOf: [{ enum: ['auto'] }, { type: 'integer' }] },
    },
    $defs: { hop: { type: 'object' } },
  },
  get_time: { type: 'object' },
});

const json = (host: string, count: number) => JSON.stringify({ host, count });
const envelope = (host: string, count: number, key = 'arguments') => `{"name":"ping","${key}":${json(host, count)}}`;
const python = (host: string, count: number) => `ping(host=${JSON.stringify(host)}, count=${count})`;
const dsml = (bar: string, host: string, count: number) =>
  `<${bar}invoke name="ping"><${bar}parameter name="host" string="true">${host}</${bar}parameter>` +
  `<${bar}parameter name="count" string="false">${count}</${bar}parameter></${bar}invoke>`;
const qwen = (host: string, count: number) =>
  `<function=ping>\n<parameter=host>\n${host}\n</parameter>\n<parameter=count>\n${count}\n</parameter>\n</function>`;
const glm = (host: string, count: number) =>
  `ping\n<arg_key>host</arg_key>\n<arg_value>${host}</arg_value>\n<arg_key>count</arg_key><arg_value>${count}</arg_value>`;

type Writer = (host: string, count: number) => string;

/** Each writes a call to `ping` with a host and a count. These may follow prose. */
export const NATIVE: Record<string, Writer> = {
  hermes: (h, c) => `<tool_call>\n${envelope(h, c)}\n</tool_call>`,
  'hermes, closer stripped': (h, c) => `<tool_call>${envelope(h, c)}`,
  'hermes, fenced inside': (h, c) => `<tool_call>\n\`\`\`json\n${envelope(h, c)}\n\`\`\`\n</tool_call><|im_end|>`,
  cohere: (h, c) =>
    `<|START_ACTION|>[{"tool_call_id":"0","tool_name":"ping","parameters":${json(h, c)}}]<|END_ACTION|>`,
  internlm: (h, c) => `<|action_start|><|plugin|>\n${envelope(h, c, 'parameters')}<|action_end|>`,
  longcat: (h, c) => `<longcat_tool_call>${envelope(h, c)}</longcat_tool_call>`,
  glaive: (h, c) => `<functioncall> ${envelope(h, c)} </functioncall>`,
  'lm studio': (h, c) => `[TOOL_REQUEST]${envelope(h, c)}[END_TOOL_REQUEST]`,
  'llama, tag not closed': (h, c) => `<function=ping${json(h, c)}</function>`,
  'llama, tag closed late': (h, c) => `<function=ping ${json(h, c)}></function>`,
  'llama, built-in': (h, c) => `<|python_tag|>${python(h, c).replace('(', '.call(')}<|eom_id|>`,
  'function with a name': (h, c) =>
    `<tool_call><function name="ping"><parameter name="host">${h}</parameter><parameter name="count">${c}</parameter></function></tool_call>`,
  granite: (h, c) => `<function_call> ${envelope(h, c)}`,
  'qwen3-coder': (h, c) => `<tool_call>\n${qwen(h, c)}\n</tool_call>`,
  'qwen3-coder, no wrapper': qwen,
  llama: (h, c) => `<|python_tag|>${envelope(h, c, 'parameters')}<|eom_id|>`,
  'llama function tag': (h, c) => `<function=ping>${json(h, c)}</function>`,
  'llama 4': (h, c) => `<|python_start|>[${python(h, c)}]<|python_end|>`,
  'old mistral': (h, c) => `[TOOL_CALLS] [${envelope(h, c)}]</s>`,
  'new mistral': (h, c) => `[TOOL_CALLS]ping[ARGS]${json(h, c)}`,
  'mistral with an id': (h, c) => `[TOOL_CALLS]ping[CALL_ID]a1b2c3d4e[ARGS]${json(h, c)}`,
  'deepseek v3': (h, c) =>
    `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>ping\n\`\`\`json\n${json(h, c)}\n\`\`\`<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  'deepseek v3.1': (h, c) =>
    `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>ping<｜tool▁sep｜>${json(h, c)}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  'deepseek v3.1, ascii': (h, c) => `<|tool_call_begin|>ping<|tool_sep|>${json(h, c)}<|tool_call_end|>`,
  'deepseek v3.2': (h, c) => `<｜DSML｜function_calls>${dsml('｜DSML｜', h, c)}</｜DSML｜function_calls>`,
  'deepseek v4': (h, c) => `<｜DSML｜tool_calls>\n${dsml('｜DSML｜', h, c)}\n</｜DSML｜tool_calls>`,
  'deepseek v4, doubled bars': (h, c) => dsml('｜｜DSML｜｜', h, c),
  'deepseek v4, ascii': (h, c) => dsml('|DSML|', h, c),
  anthropic: (h, c) =>
    `<function_calls>\n<invoke name="ping">\n<parameter name="host">${h}</parameter>\n<parameter name="count">${c}</parameter>\n</invoke>\n</function_calls>`,
  glm: (h, c) => `<tool_call>${glm(h, c)}\n</tool_call>`,
  kimi: (h, c) =>
    `<|tool_calls_section_begin|><|tool_call_begin|>functions.ping:0<|tool_call_argument_begin|>${json(h, c)}<|tool_call_end|><|tool_calls_section_end|>`,
  harmony: (h, c) => `<|channel|>commentary to=functions.ping <|constrain|>json<|message|>${json(h, c)}<|call|>`,
  'harmony, recipient first': (h, c) =>
    `<|start|>assistant to=functions.ping<|channel|>commentary json<|message|>${json(h, c)}`,
  'gemma 3': (h, c) => `\`\`\`tool_code\nprint(default_api.${python(h, c)})\n\`\`\``,
  'gemma 4': (h, c) => `<|tool_call>call:ping{host:<|"|>${h}<|"|>,count:${c}}<tool_call|>`,
  functiongemma: (h, c) => `<start_function_call>call:ping{host:<escape>${h}<escape>,count:${c}}<end_function_call>`,
};

/** These count only as the whole reply. */
export const BARE: Record<string, Writer> = {
  object: envelope,
  args: (h, c) => envelope(h, c, 'args'),
  'arguments first': (h, c) => `{ "arguments": ${json(h, c)}, "name": "ping" }`,
  'arguments as a string': (h, c) => JSON.stringify({ name: 'ping', arguments: json(h, c) }),
  'tool_use block': (h, c) => `{"type":"tool_use","id":"t1","name":"ping","input":${json(h, c)}}`,
  array: (h, c) => `[${envelope(h, c)}]`,
  fenced: (h, c) => `\`\`\`json\n${envelope(h, c)}\n\`\`\`\n`,
  'fenced as python': (h, c) => `\`\`\`python\n${envelope(h, c)}\n\`\`\``,
  'openai call': (h, c) => `{"id":"call_1","type":"function","function":${envelope(h, c)}}`,
  'openai list': (h, c) => `\n{"tool_calls":[{"type":"function","function":${envelope(h, c)}}]}`,
  'openai message': (h, c) => `{"role":"assistant","content":null,"tool_calls":[${envelope(h, c)}]}`,
  'fenced in capitals': (h, c) => `\`\`\`JSON\n${envelope(h, c, 'tool_args')}\n\`\`\``,
  'in a common tag': (h, c) => `<tools>\n${envelope(h, c)}\n</tools>`,
  functools: (h, c) => `functools[${envelope(h, c)}]`,
  react: (h, c) => `Action: ping\nAction Input: ${json(h, c)}`,
  'qwen-agent': (h, c) => `✿FUNCTION✿: ping\n✿ARGS✿: ${json(h, c)}`,
  'python, spread': (h, c) => `ping(**${json(h, c)})`,
  python,
  'python list': (h, c) => `[${python(h, c)}]`,
  gemini: (h, c) => `\`\`\`python\ndefault_api.${python(h, c)}\n\`\`\``,
  'name, then object': (h, c) => `ping\n${json(h, c)}`,
  'mistral, stripped': (h, c) => `ping[ARGS]${json(h, c)}`,
  'kimi, stripped': (h, c) => `functions.ping:0${json(h, c)}`,
  'harmony, stripped': (h, c) => `commentary to=functions.ping json${json(h, c)}`,
  'harmony, start in the prompt': (h, c) => ` to=functions.ping<|channel|>commentary<|message|>${json(h, c)}`,
  'glm, opener stripped': (h, c) => `${glm(h, c)}</tool_call>`,
};
