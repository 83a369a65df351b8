/** One thing that is wrong with a call or an answer. */
export interface Fault {
  /** JSON Pointer into the arguments; "" is the call as a whole. */
  readonly path: string;
  /** `path` with indexes and undeclared keys as `*`. It holds nothing that a model wrote, so it may be recorded. */
  readonly field: string;
  /** A schema keyword, or the name of a check such as `syntax`, `unknown_tool`, `rule` or `grounded`. */
  readonly keyword: string;
  /** What is allowed, as a sentence that the model can act on. It never quotes a value that was sent. */
  readonly message: string;
  /** An excerpt of what was sent. Only the model sees it. */
  readonly sent?: string;
}

/** A fault of the call as a whole. */
export function callFault(keyword: string, message: string, sent?: string): Fault {
  return { path: '', field: '', keyword, message, sent };
}

export type RepairKind =
  | 'code_fence'
  | 'comment'
  | 'trailing_comma'
  | 'quotes'
  | 'python_literal'
  | 'control_character'
  | 'escape'
  | 'stray_brace'
  | 'special_token'
  | 'double_encoding'
  | 'repeated_object'
  | 'repeated_key'
  | 'empty_arguments'
  | 'wrapper'
  | 'value_as_string'
  | 'number_for_string'
  | 'word_for_list'
  | 'null_for_optional'
  | 'tool_name'
  | 'key_name'
  | 'enum_value'
  | 'call_id'
  | 'parallel_wrapper'
  | 'envelope'
  | 'text_call'
  | 'amount'
  | 'failure_reply';
