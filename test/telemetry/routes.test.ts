import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { hasProgram } from '../support/programs.ts';
import { calling, INVALID, PAY, REPAIRABLE, startTraffic, VALID } from './traffic.ts';

async function mixedTraffic() {
  const traffic = await startTraffic();
  const { ask } = traffic;
  const passed = await ask([VALID]);
  const repaired = await ask([REPAIRABLE]);
  const reprompted = await ask([INVALID, VALID], { model: 'large "\\\n' });
  const refused = await ask([calling('{}', 'invented')]);
  return { ...traffic, ids: { passed, repaired, reprompted, refused } };
}

it('lists, filters and pages requests, and reads one as soon as it has ended', async () => {
  const { read, ids } = await mixedTraffic();
  expect(await read(`/admin/requests/${ids.reprompted}`)).toMatchObject({
    outcome: 'reprompted',
    attempts: [
      { verdict: 'rejected', calls: [{ tool: 'pay', faults: [{ field: '/amount', keyword: 'required' }] }] },
      { verdict: 'passed', usage: { input: 100, output: 10 } },
    ],
  });
  const found = async (query: string) => (await read(`/admin/requests?${query}`)).data.map(({ id }) => id);
  expect(await found('since=1h')).toEqual(Object.values(ids).reverse());
  expect(await found('after=')).toHaveLength(4);
  expect(await found('until=2020-01-01T00:00:00+02:00')).toEqual([]);
  expect(await found('error=tool_call_invalid&tool=(unknown)')).toEqual([ids.refused]);
  expect(await found('tool=pay&field=/amount')).toEqual([ids.reprompted]);
  expect(await found('repair=trailing_comma')).toEqual([ids.repaired]);
  const first = await read('/admin/requests?limit=3');
  expect(await read(`/admin/requests?after=${first.next}`)).toMatchObject({
    data: [{ id: ids.passed }],
    has_more: false,
  });
});

it.each([
  ['/admin/requests?since=yesterday', 400],
  ['/admin/requests?since=1h&until=2h', 400],
  ['/admin/requests?outcome=fine', 400],
  ['/admin/requests/follow?after=req_1', 400],
  ['/admin/stats?since=2026-13-01', 400],
  ['/admin/stats?since=2026-02-31', 400],
  ['/admin/changes?action=tool.retire', 400],
  ['/admin/requests/req_absent', 404],
])('refuses %s', async (path, status) => {
  const { gateway } = await startTraffic();
  expect((await gateway.admin('GET', path)).status).toBe(status);
  expect((await fetch(gateway.url + path)).status).toBe(401);
});

it('says which tool fails, on which field, with which model, and at what cost', async () => {
  const { read } = await mixedTraffic();
  const stats = await read('/admin/stats');
  expect(stats.totals).toMatchObject({
    requests: 4,
    outcomes: { passed: 1, repaired: 1, reprompted: 1, refused: 1 },
    first_try: { calls: 4, valid: 1, validity: 0.25 },
    repairs: { trailing_comma: 1 },
  });
  expect(stats.series.reduce((sum, { requests }) => sum + requests, 0)).toBe(4);
  expect(stats.tools.map(({ tool }) => tool)).toEqual(['(unknown)', 'pay']);

  const pay = await read('/admin/stats?tool=pay&since=7d');
  expect(pay.totals).toMatchObject({ requests: 3, corrections: 1, correction_tokens: { input: 100, output: 10 } });
  expect(pay.models).toMatchObject([{ faulty_calls: 1 }, { model: 'small', faulty_calls: 0 }]);
  expect(pay.fields).toMatchObject([
    { tool: 'pay', field: '/amount', count: 1, keywords: { required: 1 }, advice: [{ rule: 'unbounded-number' }] },
  ]);
  expect((await read('/admin/stats?model=absent')).totals.first_try.validity).toBeNull();
});

it('records admin changes', async () => {
  const { gateway, read } = await startTraffic();
  await gateway.admin('POST', '/admin/tools', { ...PAY, name: 'refund' });
  await gateway.admin('DELETE', '/admin/tools/refund/versions/1.0.0');
  const first = await read('/admin/changes?limit=1');
  expect(first.data).toMatchObject([{ action: 'tool.retire', subject: 'refund@1.0.0' }]);
  expect((await read(`/admin/changes?after=${first.next}`)).data).toMatchObject([{ action: 'tool.publish' }]);
});

it.skipIf(!hasProgram('promtool'))('serves current metrics that promtool accepts', async () => {
  const { gateway } = await mixedTraffic();
  const input = await (await gateway.admin('GET', '/metrics')).text();
  expect(input).toContain('callgate_requests_total{outcome="refused",model="small"} 1');
  expect(input).toContain('callgate_repairs_total{kind="trailing_comma"} 1');
  expect(input).toContain('callgate_errors_total{code="tool_call_invalid"} 1');
  const { status, stdout, stderr } = spawnSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' });
  expect({ status, output: stdout + stderr }).toEqual({ status: 0, output: '' });
});
