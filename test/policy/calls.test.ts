import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { History } from '../../src/core/history.ts';
import type { ToolDefinition } from '../../src/core/tool.ts';
import { Conversation } from '../../src/grounding/conversation.ts';
import { Services } from '../../src/outbound/services.ts';
import { bindArguments, hideBoundInHistory, stripBound } from '../../src/policy/bind.ts';
import { withContext } from '../../src/policy/callers.ts';
import { instructionsFor } from '../../src/policy/instructions.ts';
import { applyRules } from '../../src/policy/rules.ts';
import { verifyCall } from '../../src/policy/verify.ts';
import { schemas } from '../grounding/support.ts';
import { exchange, historyOf } from '../support/history.ts';
import { callerOf, configOf, log, planOf, startService, toolOf } from './support.ts';

const caller = callerOf({ context: { user: 'u"1', role: 'customer' } });
const unread: History = { complete: true, entries: () => expect.unreachable(), backwards: () => expect.unreachable() };

describe('bind', () => {
  const tool = toolOf({ bind: { user_id: 'caller.user' } });

  it('replaces every spelling and keeps the other bytes', () => {
    const sent = '{"userId":1, "n": 12345678901234567890.10,"USER-ID":2,"u\\u017fer_id":3,"user_id":4,"user_id":5}';
    expect(bindArguments(sent, tool, caller)).toEqual({
      ok: true,
      text: '{"n": 12345678901234567890.10,"user_id":"u\\"1"}',
    });
  });

  it('keeps a 64-bit id exact, or fails', () => {
    const header = withContext(callerOf(), '{"user":9007199254740993}');
    expect(bindArguments('{}', tool, header)).toEqual({ ok: true, text: '{"user_id":9007199254740993}' });
    for (const context of [{}, { user: null }, { user: 2 ** 53 }]) {
      expect(bindArguments('{"user_id":"x"}', tool, callerOf({ context })).ok).toBe(false);
    }
  });

  it('strips a lone key under any spelling', () => {
    const filler = fc.constantFrom('', '', '', '_', '-', ' ', '.', '\\n', '\\"');
    const letters = [...'userid'].map((letter) => {
      const code = letter.charCodeAt(0);
      const forms = [letter.toUpperCase(), `\\u00${code.toString(16)}`, String.fromCharCode(code + 0xfee0)];
      return fc.tuple(fc.constantFrom(...Array(9).fill(letter), ...forms), filler);
    });
    fc.assert(
      fc.property(fc.tuple(...letters), (key) => {
        const bound = bindArguments(` { "${key.flat().join('')}": "x" }\n`, tool, caller);
        expect(bound.ok && JSON.parse(bound.text)).toEqual({ user_id: 'u"1' });
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  it('is undone by stripBound', () => {
    const undone = fc.property(fc.dictionary(fc.string({ maxLength: 5 }), fc.jsonValue({ maxDepth: 2 })), (args) => {
      const bound = bindArguments(JSON.stringify({ User_Id: 1, ...args }), tool, caller);
      expect(bound.ok && stripBound(bound.text, tool)).toBe(JSON.stringify(args));
    });
    fc.assert(undone, { seed: 1 });
  });

  it('hides bound values in the history', () => {
    const messages = exchange(
      ['pay', '{"n":1,"user_id":"u"}', 'ok'],
      ['other', '{"user_id":"u"}', 'ok'],
      ['pay', '{', 'no'],
    );
    hideBoundInHistory(historyOf(messages), (name) => (name === 'pay' ? tool : undefined));
    expect(messages[0]?.tool_calls?.map((call) => call.function.arguments)).toEqual([
      '{"n":1}',
      '{"user_id":"u"}',
      '{}',
    ]);
  });
});

it('joins instructions in a fixed order', () => {
  const plan = { ...planOf(toolOf({})), instructions: 'Tool.' };
  const config = configOf({ noGuessing: true, roles: { customer: { instructions: 'Role.' } } });
  expect(instructionsFor(config, caller, plan)).toMatch(/^Role\.\n\n.*Never guess.*\n\nTool\.$/s);
  expect(instructionsFor(config, callerOf(), planOf())).toBe('');
  expect(instructionsFor(configOf(), caller, plan)).toBe('Tool.');
});

describe('rules', () => {
  const rule = (rules: object[], history = unread, lookup?: ToolDefinition) => {
    const conversation = new Conversation(history, () => lookup, schemas);
    return applyRules({ tool: toolOf({ rules }), argumentsText: '{"id":9007199254740993}', caller, conversation });
  };
  const when = 'args.id > 9007199254740992';
  const reject = { when, then: 'reject', message: 'No.' };
  const approve = { when, then: 'approve' };
  const skip = { when, then: 'skip', result: { simulated: true } };
  const route = { when, then: 'route', to: 'abroad' };

  it.each([
    [[{ ...reject, when: 'false' }], { status: 'allowed', needsApproval: false, matched: [] }],
    [[approve, reject, skip, route], { status: 'rejected', messages: ['No.'] }],
    [[approve, skip], { status: 'allowed', needsApproval: true, skip: '{"simulated":true}' }],
    [[route, route], { status: 'allowed', needsApproval: false, routeTo: 'abroad' }],
    [[skip, route, approve], { status: 'failed' }],
    [[route, { ...route, to: 'elsewhere' }], { status: 'failed' }],
    [[skip, { ...skip, result: 1 }], { status: 'failed' }],
    [
      [reject, { ...skip, when: 'caller.tenant == "a"' }],
      { status: 'failed', message: expect.stringContaining('caller.tenant') },
    ],
    [[{ ...reject, when: 'args.id' }], { status: 'failed' }],
  ])('decides the same in any order: %#', (rules, ruling) => {
    expect(rule(rules)).toMatchObject(ruling);
    expect(rule(rules.toReversed())).toMatchObject(ruling);
  });

  it.each([
    ['{"Amount":999}', 'amount'],
    ['{"amount":1,"AMOUNT":999}', 'amount'],
    ['{"legs":[{"dry_run":true},{"dryRun":false}]}', 'dry_run'],
    ['{"amount":1,"Memo":"x","legs":[{"dry_run":true,"Amount":999}]}', undefined],
    ['{"ID":"declared as well"}', undefined],
    ['{"labels":{"Env":"a key that is data"}}', undefined],
  ])('lets no other spelling of a key slip past: %s', (argumentsText, meant) => {
    const parameters = {
      properties: { amount: {}, id: {}, ID: {}, labels: { additionalProperties: { type: 'string' } } },
    };
    const rules = [
      'has(args.amount) && args.amount > 100',
      'has(args.legs) && args.legs.exists(leg, has(leg.dry_run) && !leg.dry_run)',
      'has(args.id) || has(args.labels) && has(args.labels.env)',
    ].map((when) => ({ when, then: 'approve' }));
    expect(applyRules({ tool: toolOf({ parameters, rules }), argumentsText, caller })).toMatchObject(
      meant
        ? { status: 'rejected', messages: [expect.stringContaining(`"${meant}"`)] }
        : { status: 'allowed', needsApproval: false },
    );
  });

  it('lets a rule ask what was called and returned', () => {
    const rules = [
      {
        ...reject,
        when: '!history.exists(c, c.name == "lookup" && !c.failed && c.args.id == args.id && c.result.paid)',
      },
    ];
    const lookup = (result: string, id = '9007199254740993') => exchange(['lookup', `{"id":${id}}`, result]);
    const paid = lookup('{"paid":true}');
    expect(rule(rules, historyOf([...paid, ...lookup('Error: down')])).status).toBe('allowed');
    for (const messages of [
      [],
      paid.slice(0, 1),
      lookup('{"error":"x"}'),
      lookup('{"paid":true}', '9007199254740992'),
    ]) {
      expect(rule(rules, historyOf(messages)).status).toBe('rejected');
    }
    expect(rule(rules, historyOf(paid, false)).status).toBe('failed');
    const failing = (failedWhen: string) => toolOf({ name: 'lookup', answer: { failedWhen } });
    expect(rule(rules, historyOf(paid), failing('result.paid')).status).toBe('rejected');
    expect(rule(rules, historyOf(paid), failing('result.absent')).status).toBe('failed');
  });
});

it.each<[[number, string] | undefined, object]>([
  [[200, '{"allow":true}'], { status: 'allowed' }],
  [[200, '{"allow":false,"message":"No such customer."}'], { status: 'rejected', message: 'No such customer.' }],
  [[200, '{"allow":"true"}'], { status: 'failed' }],
  [[200, '{"allow":false,"allow":true}'], { status: 'failed' }],
  [[204, ''], { status: 'failed' }],
  [[403, '{"allow":true}'], { status: 'failed' }],
  [undefined, { status: 'failed' }],
])('verify takes only a plain yes: %j', async (reply, verification) => {
  const bank = await startService(reply);
  const services = new Services(configOf({ services: { bank: { url: bank.url } } }), log);
  onTestFinished(() => services.close());
  const tool = toolOf({ verify: { service: 'bank', path: '/verify' } });
  const call = {
    tool,
    argumentsText: '{"id":9007199254740993}',
    caller,
    requestId: 'r',
    timeoutMs: reply ? 4000 : 100,
  };
  expect(await verifyCall(services, call)).toMatchObject(verification);
  if (reply) expect(bank.received[0]?.body).toContain('"arguments":{"id":9007199254740993},"caller":{"user":"u\\"1"');
});
