/**
 * Marker tokens, by the name that `tagName` gives them. An entry that ends in `=` stands for every tag that starts so.
 */

/** Each announces a call, and a closer follows the call. */
export const PAIRED_OPENERS: readonly string[] = [
  'tool_call',
  'tool_calls',
  'tool_use',
  'function_calls',
  'TOOLCALL',
  'tool_call_begin',
  'tool_calls_begin',
  'tool_calls_section_begin',
  'start_function_call',
  'python_start',
  'tool_call_start',
  'longcat_tool_call',
  'START_ACTION',
  'action_start',
];

export const OPENERS: readonly string[] = [...PAIRED_OPENERS, 'python_tag', 'function_call', 'functioncall'];

export const UNCLOSED_TAG = '<function=';

/** Markers that are no tags. */
export const BRACKETED_OPENERS: readonly string[] = ['[TOOL_CALLS]', '[TOOL_CALL]', '[TOOL_REQUEST]'];
export const BRACKETED_CLOSERS: readonly string[] = ['[/TOOL_CALLS]', '[/TOOL_CALL]', '[END_TOOL_REQUEST]'];

export const CLOSERS: readonly string[] = [
  '/tool_call',
  '/tool_calls',
  '/tool_use',
  '/function_call',
  '/function_calls',
  '/TOOLCALL',
  '/function',
  '/invoke',
  'tool_call_end',
  'tool_calls_end',
  'tool_calls_section_end',
  'end_function_call',
  'python_end',
  'call',
  '/functioncall',
  '/longcat_tool_call',
  'END_ACTION',
  'action_end',
];

/** Template tokens that leak around calls and say nothing. */
export const FILLERS: readonly string[] = [
  'im_start',
  'im_end',
  'eot_id',
  'eom_id',
  'eot',
  'eom',
  'end',
  'endoftext',
  'end_of_text',
  'end_of_turn',
  'end_of_sentence',
  'end_header_id',
  'END_OF_TURN_TOKEN',
  'plugin',
  'eos',
  '/s',
  '?xml?',
  '?xml ?',
  // Too common in other markup to announce a call.
  ...['tools', '/tools', 'tool', '/tool', 'json', '/json', 'function'],
];

/** Each hands the turn to a tool. What follows one is a result, and never the model's own call. */
export const RESULT_OPENERS: readonly string[] = ['observation', 'tool_response', 'start_function_response'];

/** Each names the tool that is called. */
export const NAMING: readonly string[] = ['function=', 'invoke name='];
/** So does this one, but ordinary XML has it too. */
export const COMMON_NAMING = 'function name=';

/** The tags at which native markup can begin. */
export const STARTS: readonly string[] = [...OPENERS, ...NAMING, COMMON_NAMING, 'start', 'channel'];

/** Where it can begin without a whole tag. */
export const LITERAL_STARTS: readonly string[] = [...BRACKETED_OPENERS, UNCLOSED_TAG];

export const BOUNDARIES: readonly string[] = [...STARTS, ...CLOSERS];

const NAMESPACES = ['DSML', 'antml:', 'minimax:', 'seed:'];
const NAMESPACE = new RegExp(`^(/?)(?:${NAMESPACES.join('|')})`);

/** One name for all the spellings of what stands between `<` and `>`: any bars, either underscore, any namespace. */
export function tagName(inner: string): string {
  // Gemma 4 tells its closer from its opener by the side that the bar is on.
  if (inner.startsWith('tool_call|')) return '/tool_call';
  return inner
    .replace(/[|｜] ?/g, '')
    .replaceAll('▁', '_')
    .replace(NAMESPACE, '$1');
}

export function isTag(name: string, tags: readonly string[]): boolean {
  return tags.includes(name.slice(0, name.indexOf('=') + 1) || name);
}

/** Whether a tag whose `>` has not arrived may still become one of `tags`. */
export function mayBecomeTag(name: string, tags: readonly string[]): boolean {
  const bare = name.replace(/^\//, '');
  return (
    isTag(name, tags) || tags.some((tag) => tag.startsWith(name)) || NAMESPACES.some((space) => space.startsWith(bare))
  );
}
