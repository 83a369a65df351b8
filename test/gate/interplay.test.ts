import { describe, expect, it } from 'vitest';
import { answerOf } from '../support/chat-rig.ts';
import { calling, frontDoor, USER } from '../support/front-door.ts';
import { type Step, sendJson } from '../support/provider/provider.ts';
import { bank, SELECT, transfer } from './bank.ts';

const rule = (when: string, then: string, rest = {}) => ({ when, then, ...rest });
const small = { to: 'B', amount: 5 };
const large = { to: 'B', amount: 500 };
const approveLarge = rule('args.amount > 100', 'approve');
const atOnce = { approvals: { waitSeconds: 0 } };
const written = (args: object) => `<tool_call>${JSON.stringify({ name: 'transfer', arguments: args })}</tool_call>`;
const together = (...steps: Step[]): Step => ({ calls: steps.flatMap(({ calls }) => calls ?? []) });
const ping = { name: 'ping', toolsets: [SELECT], parameters: { type: 'object' } };
const skippedPing = { ...ping, rules: [rule('true', 'skip', { result: 'pong' })] };

function round(name: string, args: string, content: string) {
  return [
    { role: 'assistant', tool_calls: [{ id: 'c1', type: 'function', function: { name, arguments: args } }] },
    { role: 'tool', tool_call_id: 'c1', content },
  ];
}

async function denyPending({ ask, gateway }, body = {}) {
  const { error } = await ask(body).catch((thrown) => thrown);
  await gateway.admin('POST', `/admin/approvals/${error.approval_id}/deny`, {});
}

describe('bound values in a history that the app wrote again', () => {
  it.each([
    ["{'to': 'B', 'user_id': 'u_1'}", { to: 'B' }],
    [JSON.stringify('{"to":"B","user_id":"u_1"}'), {}],
    ['{"user_id":"u_1","to":"B', {}],
  ])('hides them in %s', async (args, shown) => {
    const { ask, provider } = await bank([{ text: 'Done.' }]);
    await ask({ messages: [USER, ...round('transfer', args, 'ok')] }).catch(() => undefined);
    expect(JSON.parse(provider.requests[0].body.messages[1].tool_calls[0].function.arguments)).toEqual(shown);
  });
});

describe('a call written twice as text', () => {
  const twice = { text: written(small) + written(small) };

  it.each([
    ['another correction', [calling('transfer', {}), twice], { tool_choice: 'required' }],
    ['the question whether it was meant', [twice, twice], {}],
  ])('is still doubted after %s', async (_name, steps, body) => {
    const { ask, told } = await bank([...steps, { text: written(small) }]);
    expect((await ask(body)).tool_calls).toHaveLength(1);
    expect(told()).toContain('repeats an earlier call');
  });

  it('goes out if the model insists', async () => {
    const { ask } = await bank([twice]);
    expect((await ask({ tool_choice: 'required' })).tool_calls).toHaveLength(2);
  });
});

describe.each([false, true])('a call that comes twice, stream: %s', (stream) => {
  const twice = (...ids: string[]): Step => ({
    calls: ids.map((id) => ({ id, name: 'transfer', arguments: JSON.stringify(small) })),
  });

  it('does not become two calls by a new id', async () => {
    const { ask, told } = await bank([twice('c1', 'c1'), calling('transfer', small)]);
    expect((await ask({ stream })).tool_calls).toHaveLength(1);
    expect(told()).toContain('repeats an earlier call');
  });

  it('is two calls under two ids', async () => {
    const { ask, provider } = await bank([twice('c1', 'c2')]);
    expect((await ask({ stream })).tool_calls).toHaveLength(2);
    expect(provider.requests).toHaveLength(1);
  });
});

describe('a resumed request', () => {
  it('still asks about a call written as text', async () => {
    const steps = [calling('transfer', large), { text: written(small) }, { text: 'no' }];
    const door = await bank(steps, { rules: [approveLarge] }, atOnce);
    await denyPending(door);
    const message = await door.ask();
    expect([message.content, message.tool_calls]).toEqual([written(small), undefined]);
  });

  it('remembers that a skipped call met the demand for one', async () => {
    const steps = [calling('ping', {}), calling('transfer', large), { text: 'It was denied.' }];
    const door = await bank(steps, { rules: [approveLarge] }, atOnce, [skippedPing]);
    await denyPending(door, { tool_choice: 'required' });
    expect(await door.ask({ tool_choice: 'required' })).toMatchObject({ content: 'It was denied.' });
  });
});

describe('skip and approve', () => {
  it('spends no grant on a turn that a skip keeps from the app', async () => {
    const steps = [together(calling('ping', {}), calling('transfer', large)), calling('transfer', large)];
    const { ask, gateway } = await bank(steps, { rules: [approveLarge] }, atOnce, [skippedPing]);
    const { error } = await ask().catch((thrown) => thrown);
    await gateway.admin('POST', `/admin/approvals/${error.approval_id}/approve`, {});
    expect((await ask()).tool_calls).toHaveLength(1);
  });

  it('needs the grant before the skip, beside a choice with a call written as text', async () => {
    const call = { id: 'c1', type: 'function', function: { name: 'transfer', arguments: JSON.stringify(large) } };
    const choices = [
      { index: 0, finish_reason: 'tool_calls', message: { role: 'assistant', tool_calls: [call] } },
      { index: 1, finish_reason: 'stop', message: { role: 'assistant', content: written(small) } },
    ];
    const steps = [{ raw: (response) => sendJson(response, JSON.stringify({ choices })) }, { text: 'Done.' }];
    const { ask } = await bank(steps, { rules: [approveLarge, rule('true', 'skip', { result: 'ok' })] }, atOnce);
    await expect(ask({ n: 2 })).rejects.toMatchObject({ code: 'approval_pending' });
  });
});

it('sees a loop behind a skipped call, which the history never shows', async () => {
  const steps = [calling('ping', {}), calling('transfer', small)];
  const { ask } = await bank(steps, {}, { loops: { warnAt: 2, stopAt: 3 } }, [skippedPing]);
  const again = round('transfer', JSON.stringify({ ...small, user_id: 'u_1' }), 'Sent.');
  await expect(ask({ messages: [USER, ...again, ...again, ...again] })).rejects.toMatchObject({
    code: 'loop_detected',
  });
});

it('does not take one choice that confirms a text call for another that writes a new one', async () => {
  const choices = (...texts: string[]) =>
    answerOf(
      texts.map((content) => ({ content })),
      'stop',
    );
  const { ask } = await bank([choices('Hm.', written(small)), choices(written(large), written(small))]);
  expect(await ask({ n: 2 })).toEqual({ role: 'assistant', content: 'Hm.' });
});

describe('rules', () => {
  it('know the failedWhen of a tool that is no longer offered', async () => {
    const lookup = { ...ping, name: 'lookup', toolsets: [], answer: { failedWhen: "result.status != 'ok'" } };
    const rules = [rule("!history.exists(h, h.name == 'lookup' && !h.failed)", 'reject')];
    const { ask } = await bank([calling('transfer', small)], { rules }, {}, [lookup]);
    const after = (status: string) => ask({ messages: [USER, ...round('lookup', '{}', JSON.stringify({ status }))] });
    expect((await after('ok')).tool_calls).toHaveLength(1);
    await expect(after('gone')).rejects.toMatchObject({ code: 'tool_call_invalid' });
  });

  it('route a checked call as far as they route a real one', async () => {
    const routing = (to: string) => ({ rules: [rule('true', 'route', { to })] });
    const others = [
      { ...transfer, name: 'abroad', ...routing('overseas') },
      { ...transfer, name: 'overseas' },
    ];
    const { post } = await bank([], routing('abroad'), {}, others);
    const answer = await post('/v1/tools/check', { name: 'transfer', arguments: small });
    expect(await answer.json()).toMatchObject({ valid: true, name: 'overseas' });
  });
});

describe('a turn with thousands of calls', () => {
  const many = (count: number, call: (index: number) => Step): Step =>
    together(...Array.from({ length: count }, (_, index) => call(index)));

  it('is judged only until enough of them have failed', async () => {
    const tools = Array.from({ length: 128 }, (_, at) => ({ type: 'function', function: { name: `tool_${at}` } }));
    const { ask, provider } = await frontDoor([many(3000, (at) => calling(`other_${at}`, {})), { text: 'Sorry.' }]);
    expect(await ask({ tools })).toMatchObject({ content: 'Sorry.' });
    const results = provider.requests[1].body.messages.filter(({ role }) => role === 'tool');
    expect(results).toHaveLength(3000);
    expect(results.filter(({ content }) => content.includes('No such tool'))).toHaveLength(32);
  });

  it('is delivered whole when all pass', async () => {
    const rules = [rule("!history.exists(h, h.name == 'ping' && h.result.ok)", 'reject')];
    const history = Array.from({ length: 500 }, (_, at) => round('ping', `{"at":${at}}`, '{"ok":true}')).flat();
    const { ask } = await bank([many(2000, (at) => calling('transfer', { to: 'B', amount: at + 1 }))], { rules });
    expect((await ask({ messages: [USER, ...history] })).tool_calls).toHaveLength(2000);
  });
});
