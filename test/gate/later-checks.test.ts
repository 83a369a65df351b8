import { describe, expect, it, vi } from 'vitest';
import { calling, USER } from '../support/front-door.ts';
import { bank, SELECT, transfer } from './bank.ts';

const small = { to: 'B', amount: 5 };
const rule = (when: string, then: string, rest = {}) => ({ when, then, ...rest });
const quote = {
  name: 'quote',
  toolsets: [SELECT],
  parameters: { type: 'object' },
  rules: [rule('true', 'skip', { result: { total: 42.5, account: 'ACC-991' } })],
  answer: { amounts: ['/total'] },
};
const quoting = calling('quote', {});
const after = (content: string) => [
  USER,
  { role: 'assistant', tool_calls: [{ id: 'c', type: 'function', function: { name: 'transfer', arguments: '{}' } }] },
  { role: 'tool', tool_call_id: 'c', content },
];
const lastRecord = (gateway) =>
  vi.waitFor(async () => {
    const { data } = await (await gateway.admin('GET', '/admin/requests')).json();
    return (await gateway.admin('GET', `/admin/requests/${data[0].id}`)).json();
  }, 10_000);

describe.each([false, true])("a skip's result, stream: %s", (stream) => {
  it('is what the amounts of the reply are checked against', async () => {
    const { ask } = await bank([quoting, { text: 'It is $117.00.' }], {}, {}, [quote]);
    expect((await ask({ stream })).content).toBe('It is $42.50.');
  });

  it('supports an amount that no earlier result holds', async () => {
    const priced = { answer: { amounts: ['/total'] } };
    const { ask } = await bank([quoting, { text: 'It is $42.50.' }], priced, {}, [quote]);
    expect((await ask({ stream, messages: after('{"total":1320.56}') })).content).toBe('It is $42.50.');
  });

  it('grounds an argument and stands in the history, also for a turn that was held', async () => {
    const rules = [rule("!history.exists(h, h.name == 'quote' && !h.failed)", 'reject'), rule('true', 'approve')];
    const steps = [quoting, calling('transfer', { to: 'ACC-991', amount: 5 })];
    const { ask, gateway } = await bank(steps, { grounded: ['/to'], rules }, { approvals: { waitSeconds: 0 } }, [
      quote,
    ]);
    const { error } = await ask({ stream }).catch((thrown) => thrown);
    await gateway.admin('POST', `/admin/approvals/${error.approval_id}/approve`, {});
    expect((await ask({ stream })).tool_calls).toHaveLength(1);
  });

  it('is a failure if failedWhen says so', async () => {
    const answer = { failedWhen: 'result.total > 10', onFailure: 'It failed.' };
    const { ask } = await bank([quoting, { text: 'Done.' }], {}, {}, [{ ...quote, answer }]);
    expect((await ask({ stream })).content).toBe('It failed.');
  });

  it("need not look like the tool's own results", async () => {
    const answer = { amounts: ['/total'], failedWhen: "result.status != 'ok'", onFailure: 'It failed.' };
    const strict = { ...quote, answer, result: { type: 'object', required: ['status'] } };
    const rules = [rule('history.exists(h, h.failed)', 'reject')];
    const steps = [quoting, calling('transfer', small), quoting, { text: 'It is $42.50.' }];
    const { ask } = await bank(steps, { rules }, {}, [strict]);
    expect((await ask({ stream })).tool_calls).toHaveLength(1);
    expect((await ask({ stream })).content).toBe('It is $42.50.');
  });
});

describe('onFailure', () => {
  const guarded = { answer: { onFailure: 'It failed.' } };
  const messages = after('{"error":"down"}');

  it.each(['enforce', 'observe'])('is recorded as a repair under %s', async (mode) => {
    const { ask, gateway } = await bank([{ text: 'Sent!' }], guarded, { mode });
    await ask({ messages });
    expect(await lastRecord(gateway)).toMatchObject({
      outcome: 'repaired',
      attempts: [{ repairs: ['failure_reply'] }],
    });
  });

  it("is named at once if it does not fit the answer's schema", async () => {
    const { ask, provider } = await bank([{ text: '{"ok":true}' }], guarded);
    const response_format = { type: 'json_schema', json_schema: { name: 'a', schema: { type: 'object' } } };
    await expect(ask({ messages, response_format })).rejects.toMatchObject({
      code: 'answer_invalid',
      message: expect.stringContaining('answer.onFailure'),
    });
    expect(provider.requests).toHaveLength(1);
  });
});

it('records in observe mode that a result broke its schema, and sends it as it is', async () => {
  const result = { type: 'object', required: ['total'] };
  const { ask, gateway, told } = await bank([{ text: 'Fine.' }], { result }, { mode: 'observe' });
  await ask({ messages: after('{}') });
  expect(told()).toBe('{}');
  expect((await lastRecord(gateway)).notes).toEqual([{ tool: 'transfer', kind: 'result_drift' }]);
});

it('records no value that is sensitive to the tool that a call was routed from', async () => {
  const routed = { sensitive: ['/to'], rules: [rule('true', 'route', { to: 'abroad' })] };
  const [config, abroad] = [{ audit: { arguments: true } }, { ...transfer, name: 'abroad' }];
  const { ask, gateway } = await bank([calling('transfer', small)], routed, config, [abroad]);
  await ask();
  expect((await lastRecord(gateway)).attempts[0].calls).toMatchObject([{ tool: 'abroad', arguments: '{"amount":5}' }]);
});

it('still hides the fields and bound values of a retired tool in a history', async () => {
  const { ask, gateway, provider } = await bank([{ text: 'Fine.' }]);
  await gateway.admin('POST', '/admin/tools', { ...transfer, name: 'old', answer: { hide: ['/cost'] } });
  await gateway.admin('DELETE', '/admin/tools/old/versions/1.0.0');
  const call = { id: 'c', type: 'function', function: { name: 'old', arguments: '{"user_id":"u_1"}' } };
  await ask({ messages: after('{"cost":811}').with(1, { role: 'assistant', tool_calls: [call] }) });
  expect(JSON.stringify(provider.requests[0].body.messages)).not.toMatch(/u_1|811/);
});
