import { describe, expect, it, onTestFinished } from 'vitest';
import { calling, frontDoor, USER } from '../support/front-door.ts';
import { sendJson, startProvider } from '../support/provider/provider.ts';
import { bank, SELECT, teller, transfer } from './bank.ts';

const rule = (when: string, then: string, rest = {}) => ({ when, then, ...rest });
const argumentsOf = (message) =>
  message.tool_calls.map((call) => [call.function.name, JSON.parse(call.function.arguments)]);

describe.each([false, true])('policy at the gate, stream: %s', (stream) => {
  it('fills in a bound property, and never shows it to the model', async () => {
    const { ask, provider } = await bank([calling('transfer', { to: 'B', amount: 5, userId: 'victim' })]);
    const message = await ask({ stream });
    expect(argumentsOf(message)).toEqual([['transfer', { to: 'B', amount: 5, user_id: 'u_1' }]]);

    const result = { role: 'tool', tool_call_id: message.tool_calls[0].id, content: 'done' };
    await ask({ stream, messages: [USER, message, result] });
    expect(provider.refusals).toEqual([]);
    for (const { bytes } of provider.requests) expect(bytes.toString()).not.toMatch(/user_id|u_1/);
  });

  it.each([
    "{'to': 'B', 'amount': 5, 'user_id': 'victim'}",
    '```json\n{"to":"B","amount":"5","userId":"victim",}\n```',
    JSON.stringify('{"to":"B","amount":5,"user_id":"victim"}'),
  ])('drops a bound property from %j, and repairs the rest', async (text) => {
    const { ask, provider } = await bank([calling('transfer', text)]);
    expect(argumentsOf(await ask({ stream }))).toEqual([['transfer', { to: 'B', amount: 5, user_id: 'u_1' }]]);
    expect(provider.requests).toHaveLength(1);
  });

  it.each([
    '{"to":"B","amount":5,"user_id":"victim"}',
    "{'to': 'B', 'amount': 5, 'user_id': 'victim'}",
    JSON.stringify('{"to":"B","amount":5,"user_id":"victim"}'),
  ])("keeps the model's value for a bound property in %j from the tool it is routed to", async (text) => {
    const parameters = { ...transfer.parameters, additionalProperties: true };
    const abroad = { name: 'abroad', toolsets: transfer.toolsets, parameters: { type: 'object' } };
    const rules = [rule('true', 'route', { to: 'abroad' })];
    const { ask } = await bank([calling('transfer', text)], { parameters, rules }, {}, [abroad]);
    expect(argumentsOf(await ask({ stream }))).toEqual([['abroad', { to: 'B', amount: 5 }]]);
  });

  it('says so when a route leads outside tool_choice', async () => {
    const rules = [rule('true', 'route', { to: 'abroad' })];
    const steps = [calling('transfer', { to: 'B', amount: 5 })];
    const { ask } = await bank(steps, { rules }, {}, [{ ...transfer, name: 'abroad' }]);
    await expect(ask({ stream, tool_choice: { type: 'function', function: { name: 'transfer' } } })).rejects.toThrow(
      /no valid call to transfer .* must go to abroad, which tool_choice does not allow/,
    );
  });

  it.each([
    ['a missing caller value', { bind: { user_id: 'caller.nobody' } }],
    ['a bound value that fails the schema', { bind: { user_id: '7' } }],
    ['a rule that errors', { rules: [rule("caller.tier == 'gold'", 'reject')] }],
  ])('fails closed on %s', async (_name, changes) => {
    const { ask, provider } = await bank([calling('transfer', { to: 'B', amount: 5 })], changes);
    await expect(ask({ stream })).rejects.toMatchObject({ code: 'check_failed' });
    expect(provider.requests).toHaveLength(1);
  });

  it('tells the model of a rejection, which beats an approval', async () => {
    const rules = [
      rule('args.amount > 10', 'approve'),
      rule('args.amount + 1 > 100', 'reject', { message: 'Too much.' }),
    ];
    const { ask, told } = await bank([calling('transfer', { to: 'B', amount: 100 }), { text: 'I cannot.' }], { rules });
    expect(await ask({ stream })).toMatchObject({ content: 'I cannot.' });
    expect(told()).toContain('Too much.');
  });

  it('gives the model a skipped result, and lets it reply though a call was demanded', async () => {
    const rules = [rule('true', 'skip', { result: { simulated: true } })];
    const { ask, told, provider } = await bank([calling('transfer', { to: 'B', amount: 5 }), { text: 'Done.' }], {
      rules,
    });
    const message = await ask({ stream, tool_choice: 'required' });
    expect([message.content, message.tool_calls]).toEqual(['Done.', undefined]);
    expect(told()).toBe('{"simulated":true}');
    expect(provider.requests[1].body.tool_choice).toBe('auto');
  });

  it('judges a routed call afresh', async () => {
    const abroad = {
      ...transfer,
      name: 'abroad',
      rules: [rule('args.amount > 50', 'reject', { message: 'Not abroad.' })],
    };
    const steps = [calling('transfer', { to: 'B', amount: 60 }), calling('transfer', { to: 'B', amount: 40 })];
    const { ask, told } = await bank(steps, { rules: [rule('true', 'route', { to: 'abroad' })] }, {}, [abroad]);
    expect(argumentsOf(await ask({ stream }))).toEqual([['abroad', { to: 'B', amount: 40, user_id: 'u_1' }]]);
    expect(told()).toContain('Not abroad.');
    await expect(ask({ stream }, { 'x-callgate-tools': 'transfer' })).rejects.toMatchObject({
      code: 'tool_call_invalid',
    });
  });

  it("asks the operator's service, and takes silence for failure", async () => {
    const answers = ['{"allow":false,"message":"No such customer."}', '{"allow":true}', '{}'];
    const service = await startProvider(answers.map((json) => ({ raw: (response) => sendJson(response, json) })));
    onTestFinished(service.close);
    const steps = [calling('transfer', { to: 'X', amount: 5 }), calling('transfer', { to: 'B', amount: 5 })];
    const config = { services: { bank: { url: service.url } } };
    const { ask, told } = await bank(steps, { verify: { service: 'bank', path: '/verify' } }, config);
    expect(argumentsOf(await ask({ stream }))[0][1].to).toBe('B');
    expect(told()).toContain('No such customer.');
    expect(service.requests[0].body).toMatchObject({ arguments: { to: 'X', user_id: 'u_1' }, caller: { user: 'u_1' } });
    await expect(ask({ stream })).rejects.toMatchObject({ code: 'check_failed' });
  });

  it('never turns a call to a forbidden tool into one to its lookalike', async () => {
    const tools = ['transfer', 'Transfer'].map((name) => ({ type: 'function', function: { name, parameters: {} } }));
    const { ask, provider } = await bank([calling('transfer', {})], { roles: ['admin'] });
    await expect(ask({ stream, tools })).rejects.toMatchObject({ code: 'tool_call_invalid' });
    expect(provider.requests[0].body.tools).toEqual([tools[1]]);
  });

  it('shows each role its own part of one tool list, however they alternate', async () => {
    const auditor = { name: 'auditor', key: 'key-of-the-auditor-app', context: { role: 'auditor' } };
    const steps = Array.from({ length: 4 }, () => ({ text: 'Hello.' }));
    const { ask, provider } = await bank(steps, { roles: ['teller'] }, { keys: [teller, auditor] });
    const tools = ['transfer', 'balance'].map((name) => ({ type: 'function', function: { name } }));
    for (const { key } of [teller, auditor, teller, auditor]) {
      await ask({ stream, tools }, { authorization: `Bearer ${key}` });
    }
    const shown = provider.requests.map(({ body }) => body.tools.map((tool) => tool.function.name).join());
    expect(shown).toEqual(['transfer,balance', 'balance', 'transfer,balance', 'balance']);
  });

  it('leaves no empty tool list and no orphaned choice', async () => {
    const { ask, provider } = await bank([{ text: 'No.' }], { roles: ['admin'] });
    const named = { type: 'function', function: { name: 'transfer' } };
    await ask({ stream, tools: [named], tool_choice: named, parallel_tool_calls: false });
    expect(Object.keys(provider.requests[0].body)).toEqual(['model', 'messages', ...(stream ? ['stream'] : [])]);
  });
});

describe('the loop guard', () => {
  const tools = [{ type: 'function', function: { name: 'poll' } }];
  const rounds = (count: number, result = (_round: number) => 'same') =>
    Array.from({ length: count }, (_, round) => [
      {
        role: 'assistant',
        tool_calls: [{ id: `c${round}`, type: 'function', function: { name: 'poll', arguments: '{}' } }],
      },
      { role: 'tool', tool_call_id: `c${round}`, content: result(round) },
    ]).flat();

  it.each([
    ['says nothing below warnAt', rounds(4), 1],
    ['warns once, and lets the model insist', rounds(5), 2],
    ['leaves polling alone', rounds(30, String), 1],
    ['starts again at a user message', [...rounds(30), USER], 1],
  ])('%s', async (_name, history, requests) => {
    const { ask, provider } = await frontDoor([calling('poll', {})]);
    expect((await ask({ tools, messages: [USER, ...history] })).tool_calls).toHaveLength(1);
    expect(provider.requests).toHaveLength(requests);
  });

  it('stops at stopAt', async () => {
    const { ask } = await frontDoor([calling('poll', {})]);
    await expect(ask({ tools, messages: [USER, ...rounds(20)] })).rejects.toMatchObject({
      status: 422,
      code: 'loop_detected',
    });
  });
});

describe('cost-aware corrections', () => {
  const bad = calling('transfer', { to: 'B' });

  it('changes the model and the temperature for the last attempt only', async () => {
    const { ask, provider } = await bank([bad], {}, { corrections: { lastModel: 'strong', lastTemperature: 0 } });
    await expect(ask()).rejects.toMatchObject({ code: 'tool_call_invalid', error: { attempts: 3, tool: 'transfer' } });
    expect(provider.requests.map(({ body }) => [body.model, body.temperature])).toEqual([
      ['scripted', undefined],
      ['scripted', undefined],
      ['strong', 0],
    ]);
  });

  it('stops when the model repeats a rejected call', async () => {
    const { ask, provider } = await bank([bad], {}, { maxAttempts: 5, corrections: { stopOnRepeat: true } });
    await expect(ask()).rejects.toMatchObject({ code: 'tool_call_invalid' });
    expect(provider.requests).toHaveLength(2);
  });
});

describe('POST /v1/tools/check', () => {
  it('repairs, binds and keeps digits, with no model', async () => {
    const { post, provider } = await bank([]);
    const answer = await post(
      '/v1/tools/check',
      '{"name":"transfer@1","arguments":{"to":9007199254740993,"amount":"5"}}',
    );
    const result = await answer.json();
    expect(result).toMatchObject({
      valid: true,
      errors: [],
      arguments: { to: '9007199254740993', amount: 5, user_id: 'u_1' },
    });
    expect(provider.requests).toEqual([]);
  });

  it('gives text back as text, and faults with their paths', async () => {
    const { post } = await bank([], { rules: [rule('args.amount > 10', 'approve')] });
    const check = async (text: string) => (await post('/v1/tools/check', { name: 'transfer', arguments: text })).json();
    expect(await check("{'to': 'B', 'amount': 50}")).toMatchObject({
      valid: true,
      needs_approval: true,
      arguments: expect.any(String),
    });
    expect(await check('{"to":"B","amount":-1}')).toMatchObject({ valid: false, errors: [{ path: '/amount' }] });
    expect(await check('{"to":"B","amount":1')).toMatchObject({ valid: false, arguments: '{"to":"B","amount":1' });
  });

  it.each(['nothing', 'transfer', SELECT])('knows no tool %s for a caller without the role', async (name) => {
    const { post } = await bank([], { roles: ['admin'] });
    const answer = await post('/v1/tools/check', { name, arguments: {} });
    expect([answer.status, (await answer.json()).error.code]).toEqual([400, 'unknown_tool']);
  });
});
