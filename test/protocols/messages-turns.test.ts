import { describe, expect, it } from 'vitest';
import { signed } from '../support/provider/messages.ts';
import type { Json } from '../support/provider/provider.ts';
import {
  BAD,
  call,
  GOOD,
  gateway,
  PAY,
  post,
  provider,
  REQUEST,
  SCHEMA,
  SEARCH,
  SEARCHED,
  says,
  sdk,
  THINKING,
  text,
  thought,
  USER,
  useGateway,
} from './messages-setting.ts';

useGateway();

describe.each([true, false])('with stream %s', (stream) => {
  const ask = (members: Json = {}): Promise<Json> =>
    stream
      ? sdk.messages.stream({ ...REQUEST, ...members }).finalMessage()
      : sdk.messages.create({ ...REQUEST, ...members });
  const failure = (members?: Json) =>
    ask(members).then(
      () => 'delivered',
      (error) => error.error.error.code,
    );

  /** The provider must accept the request that a client builds from the turn. */
  async function goOn({ content }: Json, members: Json = {}) {
    expect(provider.refusals).toEqual([]);
    const calls = content.filter(({ type }: Json) => type === 'tool_use');
    const results = calls.map(({ id }: Json) => ({ type: 'tool_result', tool_use_id: id, content: 'Done.' }));
    provider.script();
    await ask({ ...members, messages: [USER, { role: 'assistant', content }, { role: 'user', content: results }] });
  }

  it('a correction that ends in thinking alone is not an empty turn', async () => {
    provider.script(says([BAD]), says([thought('Hidden.')], 'max_tokens'));
    expect((await ask()).content).toMatchObject([{ type: 'text', text: '(no reply)' }]);
  });

  it('corrected calls come with the first thinking and every search', async () => {
    const members = { ...THINKING, tools: [PAY, SEARCH] };
    const first = [thought('First.'), ...SEARCHED, thought('Second.'), text('Paying.'), thought('Third.'), BAD];
    provider.script(says(first), says([thought('Hidden.'), text('Sorry.'), GOOD]));
    const message = await ask(members);
    expect(message.content).toMatchObject([...first.slice(0, stream ? -1 : 4), GOOD]);
    expect(message.usage).toMatchObject({ input_tokens: 20, output_tokens: 10 });
    expect(provider.requests[1]?.body.messages[1].content).toMatchObject(first);
    await goOn(message, members);
  });

  it('the provider would refuse the thinking of the second attempt', async () => {
    provider.script(says([BAD]), says([GOOD]));
    await ask();
    const content = signed([thought('Hidden.'), GOOD], provider.requests[1]?.body);
    await expect(goOn({ content })).rejects.toThrow(/bound to a different conversation/);
  });

  it('thinking that follows a repaired call is left out', async () => {
    provider.script(says([thought('First.'), call({ amount: '5' }), thought('Second.'), GOOD]));
    const message = await ask();
    expect(message.content).toMatchObject([thought('First.'), call({ amount: 5 }), GOOD]);
    await goOn(message);
  });

  it('an approved turn is resumed with the first thinking', async () => {
    const members = { ...THINKING, tools: [{ name: 'wire' }] };
    const [bad, good] = [BAD, GOOD].map((each) => ({ ...each, name: 'wire' }));
    provider.script(says([thought('First.'), bad]), says([thought('Hidden.'), good]));
    const pending = await ask(members).catch((error) => error.error.error);
    await gateway.admin('POST', `/admin/approvals/${pending.approval_id}/approve`, {});
    const message = await ask(members);
    expect(message.content).toMatchObject([thought('First.'), good]);
    await goOn(message, members);
  });

  it('a reply to a correction ends the turn', async () => {
    provider.script(says([text('Paying.'), BAD]), says([thought('Hidden.'), text('How much?')], 'end_turn'));
    const content = stream ? [text('Paying.'), text('\n\nHow much?')] : [text('How much?')];
    expect(await ask()).toMatchObject({ content, stop_reason: 'end_turn' });
  });

  it('a call written as text leaves no blank block', async () => {
    provider.script({ text: '\n\n<tool_call>{"name":"pay","arguments":{"amount":5}}</tool_call>' });
    const message = await ask({ tool_choice: { type: 'any' } });
    expect(message).toMatchObject({ content: [{ name: 'pay', input: { amount: 5 } }], stop_reason: 'tool_use' });
    await goOn(message);
  });

  it('a repaired input keeps its digits', async () => {
    provider.script(says([call('{"amount":"5","id":9007199254740993.10}')]));
    expect((await (await post({ ...REQUEST, stream })).text()).replaceAll('\\', '')).toContain(
      '{"amount":5,"id":9007199254740993.10}',
    );
  });

  it('a call from server-side code is corrected in its container', async () => {
    const caller = { type: 'code_execution_20250825', tool_id: 'srvtoolu_1' };
    provider.script(says([{ ...BAD, caller }], 'tool_use', { container: { id: 'box' } }), says([{ ...GOOD, caller }]));
    expect((await ask()).content).toEqual([{ ...GOOD, caller }]);
    expect(provider.requests[1]?.body.container).toBe('box');
  });

  it('a thread goes on from the answer that was delivered', async () => {
    provider.script(says([text('Paying.'), BAD]), says([GOOD], 'tool_use', { id: 'msg_second' }));
    expect((await ask({ thread: { type: 'create' } })).id).toBe('msg_second');
  });

  const format = { output_config: { format: { type: 'json_schema', schema: SCHEMA } } };
  const defined = {
    role: 'system',
    content: [{ type: 'tool_addition', tool: { type: 'tool_definition', definition: PAY } }],
  };
  const removed = {
    role: 'system',
    content: [{ type: 'tool_removal', tool: { type: 'tool_reference', name: 'pay' } }],
  };
  const browser = { tools: [{ type: 'browser_toolset_20260801', configs: { javascript_exec: { enabled: false } } }] };
  const memory = { tools: [{ type: 'memory_20250818', name: 'memory' }] };
  const member = (name: string) => call({ url: 'a' }, { name, toolset_name: 'browser' });

  it.each([
    ['a named tool', { tool_choice: { type: 'tool', name: 'pay' } }, [GOOD], 'tool_use'],
    [
      'a forced server tool',
      { tools: [SEARCH], tool_choice: { type: 'tool', name: 'web_search' } },
      SEARCHED,
      'end_turn',
    ],
    ['a server tool under `any`', { tools: [PAY, SEARCH], tool_choice: { type: 'any' } }, SEARCHED, 'end_turn'],
    ['a paused turn', { tools: [SEARCH], ...format }, [text('Looking.'), SEARCHED[0]], 'pause_turn'],
    [
      'bash',
      { tools: [{ type: 'bash_20250124', name: 'bash' }] },
      [call({ command: 'ls' }, { name: 'bash' })],
      'tool_use',
    ],
    ['a registered tool of Anthropic', memory, [call({ command: 'view' }, { name: 'memory' })], 'tool_use'],
    ['a member of a toolset', browser, [member('navigate')], 'tool_use'],
    ['a tool defined in a message', { tools: [], messages: [USER, defined] }, [GOOD], 'tool_use'],
    ['an answer in its format', format, [text('{"amount":5}')], 'end_turn'],
  ])('%s passes', async (_, members, content, reason) => {
    provider.script(says(content, reason));
    expect(await ask(members)).toMatchObject({ content, stop_reason: reason });
    expect(provider.requests).toHaveLength(1);
  });

  it.each([
    ['a call under `none`', { tool_choice: { type: 'none' } }, [GOOD]],
    ['text under `any`', { tool_choice: { type: 'any' } }, [text('No.')]],
    [
      'another tool than the named one',
      { tools: [PAY, { name: 'refund' }], tool_choice: { type: 'tool', name: 'refund' } },
      [GOOD],
    ],
    [
      'a second call where one is allowed',
      { tool_choice: { type: 'auto', disable_parallel_tool_use: true } },
      [GOOD, call({ amount: 1 })],
    ],
    ['a client call to a server tool', { tools: [SEARCH] }, [call({}, { name: 'web_search' })]],
    ['a call that fails the registered schema of a tool of Anthropic', memory, [call({}, { name: 'memory' })]],
    ['a disabled member of a toolset', browser, [member('javascript_exec')]],
    ['a bad call to a tool defined in a message', { tools: [], messages: [USER, defined] }, [BAD]],
    ['a withdrawn tool', { messages: [USER, removed] }, [GOOD]],
    ['a withdrawn tool in another spelling', { messages: [USER, removed] }, [{ ...GOOD, name: 'Pay' }]],
  ])('%s is not delivered', async (_, members, content) => {
    provider.script(says(content));
    expect(await failure(members)).toBe('tool_call_invalid');
    expect(provider.refusals).toEqual([]);
  });

  it.each([
    ['schema_enforcement_failed', 'tool_call_invalid'],
    ['model_context_window_exceeded', 'tool_call_truncated'],
    ['refusal', 'tool_call_truncated'],
  ])('a valid call is not delivered after %s', async (reason, code) => {
    provider.script(says([text('Paying.'), GOOD], reason));
    expect(await failure()).toBe(code);
  });

  it('an answer outside its format is an error', async () => {
    provider.script({ text: '{"amount":"many"}' });
    expect(await failure(format)).toBe('answer_invalid');
  });
});
