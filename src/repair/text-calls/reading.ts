import type { Call } from '../../core/turn.ts';
import type { Schema } from '../../schema/schemas.ts';
import { Cursor } from './cursor.ts';
import { localName, mayNameTool, type TextCallTools, toolNamed } from './tools.ts';

/** A call's arguments, or why they cannot be trusted. */
export type Arguments = Pick<Call, 'arguments' | 'defect'>;

/** The offered tool that a call names. Most formats never need its schema. */
export interface Tool {
  schema(): Schema | undefined;
}

export type ReadArguments = (tool: Tool | undefined) => Arguments;

export const UNREADABLE = 'The call was written as text, and its arguments could not be read.';

const NAME = /\w[\w.-]{0,255}/y;

/** The state of reading one stretch of calls, which the formats share. */
export class Reading extends Cursor {
  readonly tools: TextCallTools;
  /** Put off, because a stream reads the same text many times and needs no arguments. */
  readonly calls: (() => Call)[] = [];
  /** A marker token has been seen, so a call that is wrong is still a call. */
  marked = false;
  /** The text since the last opening marker is not closed, so any name may stand here. */
  inside = false;
  /** In a Python or JavaScript fence, where a plain `ping(host="a")` is code that the user asked for. */
  code = false;
  /** The name, or empty until it comes, of a call that has plainly begun and has not ended. */
  begun: string | undefined;
  #lastName = '';

  constructor(text: string, at: number, tools: TextCallTools) {
    super(text, at);
    this.tools = tools;
  }

  /** Takes a word that could be the name of the tool called here. */
  name(): string | undefined {
    const word = this.peek() && this.look(NAME);
    return word !== '' && (this.inside || mayNameTool(word, this.tools)) ? this.take(NAME) : undefined;
  }

  /** Outside of markers, only an offered tool counts. */
  accepts(name: string): boolean {
    return this.inside || toolNamed(name, this.tools) !== undefined;
  }

  /** Notes that a call to `name` has begun, if that name counts here. */
  begin(name: string): boolean {
    if (!this.accepts(name)) return false;
    this.begun = localName(name, this.tools);
    return true;
  }

  /** Ends the call that was begun. */
  finish(read: ReadArguments): true {
    const name = this.begun ?? '';
    this.#lastName = name;
    this.calls.push(() => {
      const offered = toolNamed(name, this.tools);
      const tool = offered === undefined ? undefined : { schema: () => this.tools.schema(offered) };
      return { id: '', name, kind: 'function', ...read(tool) };
    });
    this.begun = undefined;
    return true;
  }

  /** Ends the call that was begun, as one that the model must write again. */
  fail(defect = UNREADABLE): true {
    return this.finish(() => ({ arguments: '{}', defect }));
  }

  /** Takes back the call that was ended last, as one that the model must write again. */
  spoilLast(): true {
    this.calls.pop();
    this.begun = this.#lastName;
    return this.fail();
  }

  mark(): void {
    this.marked = true;
    this.inside = true;
  }
}
