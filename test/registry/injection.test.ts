import { describe, expect, it } from 'vitest';
import { closed, offer, quote, quoteNext, setUp, text } from './harness.ts';

const pay = { name: 'pay', toolsets: ['bank'], instructions: 'Never guess an account.', parameters: closed({ text }) };
const balance = { name: 'balance', toolsets: ['bank'], parameters: closed({}) };
const refund = { name: 'refund', toolsets: ['bank'], roles: ['teller'], parameters: closed({}) };
const tools = [quote, pay, balance, refund];
const calling = (args: object) => ({ calls: [{ name: 'quote', arguments: JSON.stringify(args) }] });

describe('injection', () => {
  it('gives a request what it selects, and otherwise nothing', async () => {
    const { chat } = await setUp({ tools });
    expect((await chat()).sent?.body).toEqual({ model: 'm', messages: [{ role: 'user', content: 'Hello.' }] });
    expect((await chat({ select: 'quote' })).tools).toEqual([quote]);
    expect((await chat({ select: '*' })).names).toEqual(['balance', 'pay', 'quote']);
    expect((await chat({ select: 'bank', tools: [offer('own', {})] })).names).toEqual(['own', 'balance', 'pay']);
    expect(await chat({ select: 'qoute' })).toMatchObject({
      code: 'unknown_tool',
      message: expect.stringContaining('Did you mean "quote"?'),
      sent: undefined,
    });
  });

  it("prefers the header, then the key's `inject`, then CALLGATE_INJECT", async () => {
    const keys = [
      { name: 'plain', key: 'plain' },
      { name: 'teller', key: 'teller', inject: ['bank'], tools: ['bank'], context: { role: 'teller' } },
    ];
    const { chat } = await setUp({ tools, config: { keys }, env: { CALLGATE_INJECT: 'quote' } });
    expect((await chat({ key: 'plain' })).names).toEqual(['quote']);
    expect((await chat({ key: 'teller' })).names).toEqual(['balance', 'pay', 'refund']);
    expect((await chat({ key: 'teller', select: 'pay' })).names).toEqual(['pay']);
    expect(await chat({ key: 'teller', select: 'none' })).toMatchObject({ status: 200, names: [] });
    expect((await chat({ key: 'teller', select: 'quote' })).code).toBe('unknown_tool');
  });

  it('fills in a tool that is sent by name alone, and checks its calls', async () => {
    const { chat, provider } = await setUp({ tools });
    for (const placeholder of [undefined, {}, { type: 'object', properties: {} }]) {
      expect((await chat({ tools: [offer('quote', placeholder)] })).tools).toEqual([quote]);
    }
    provider.script(calling({}));
    expect((await chat({ tools: [offer('quote')] })).code).toBe('tool_call_invalid');
  });

  it("removes a tool that the caller's role may not use, even if the app declares it", async () => {
    const { chat } = await setUp({ tools });
    expect((await chat({ tools: [offer('refund', closed({ text })), offer('own', {})] })).names).toEqual(['own']);
  });

  it('sends the same bytes for any order of selectors or of publishing', async () => {
    const [first, second] = [await setUp({ tools }), await setUp()];
    for (const tool of tools.toReversed()) await second.publish(tool);
    const bytes = String((await first.chat({ select: 'quote, bank' })).sent?.bytes);
    expect(String((await second.chat({ select: 'pay,balance,quote' })).sent?.bytes)).toBe(bytes);
    await first.publish(quoteNext);
    expect(String((await first.chat({ select: 'bank, quote' })).sent?.bytes)).toBe(bytes);
  });

  it('adds instructions only with their tool', async () => {
    const { chat } = await setUp({ tools });
    const { sent } = await chat({ select: 'pay' });
    expect(sent?.body.messages).toMatchObject([{ role: 'system', content: pay.instructions }, { role: 'user' }]);
    expect((await chat({ select: 'quote' })).sent?.body.messages).toHaveLength(1);
  });

  it('sends a strict form, and enforces the original', async () => {
    const parameters = closed({ ticker: { ...text, maxLength: 4 }, day: text }, ['ticker']);
    const { chat, provider } = await setUp({ tools: [{ ...quote, strict: true, parameters }] });
    provider.script(calling({ ticker: 'TOOLONG', day: null }), calling({ ticker: 'BP', day: null }));
    const { tools: sent, body } = await chat({ select: 'quote' });
    expect(sent).toMatchObject([{ strict: true, parameters: { required: ['ticker', 'day'] } }]);
    expect(JSON.parse(body.choices[0].message.tool_calls[0].function.arguments)).toEqual({ ticker: 'BP' });
  });
});

describe("an app's own copy of a schema", () => {
  it('selects the version that it equals, and goes out untouched', async () => {
    const { chat, provider } = await setUp({ tools: [quote, quoteNext] });
    const copy = offer('quote', Object.fromEntries(Object.entries(quoteNext.parameters).reverse()));
    provider.script(calling({ ticker: 'BP', exchange: 'LSE' }));
    const { status, sent } = await chat({ tools: [copy] });
    expect(status).toBe(200);
    expect(String(sent?.bytes)).toContain(JSON.stringify([copy]));
  });

  it("is drift if it equals none: the model sees the registry's, and a call must pass both", async () => {
    const { chat, provider, admin } = await setUp({ tools });
    const drifted = [offer('quote', { type: 'object', properties: { ticker: { maxLength: 2 } } })];
    provider.script(calling({ ticker: 'AAPL' }), calling({ ticker: 'BP', more: 1 }), calling({ ticker: 'BP' }));
    expect(await chat({ tools: drifted })).toMatchObject({ status: 200, tools: [quote] });
    expect(provider.requests).toHaveLength(3);
    await expect.poll(async () => JSON.stringify((await admin('GET', 'requests')).body)).toContain('schema_drift');
  });

  it('is a conflict where no call could pass both', async () => {
    const { chat } = await setUp({ tools });
    const conflict = { status: 409, code: 'tool_conflict', message: expect.stringContaining('/ticker') };
    expect(await chat({ tools: [offer('quote', closed({ ticker: { type: 'integer' } }))] })).toMatchObject(conflict);
    expect((await chat({ tools: [{ type: 'custom', custom: { name: 'quote' } }] })).code).toBe('tool_conflict');
  });
});

it("takes out only that tool when an app's schema cannot be used", async () => {
  const { chat, provider } = await setUp();
  const offered = [offer('broken', closed({ a: { pattern: '(' } }, [])), offer('quote', quote.parameters)];
  provider.script({ calls: [{ name: 'broken', arguments: '{}' }] }, calling({ ticker: 'BP' }));
  const { body } = await chat({ tools: offered });
  expect(body.choices[0].message.tool_calls).toMatchObject([{ function: { name: 'quote' } }]);
});

describe('maxTools', () => {
  const topics = ['book_flight', 'cancel_hotel', 'get_weather', 'order_pizza', 'rent_car'];
  const options = { config: { maxTools: 2 }, tools: topics.map((name) => ({ name, parameters: closed({}) })) };
  const say = 'Order a pizza, and then go booking flights.';

  it('injects the tools that fit the question, by name', async () => {
    const { chat } = await setUp(options);
    expect((await chat({ select: '*', say })).names).toEqual(['book_flight', 'order_pizza']);
  });

  it('keeps tools that are named, demanded or already called', async () => {
    const { chat } = await setUp(options);
    const messages = [
      { role: 'user', content: say },
      {
        role: 'assistant',
        tool_calls: [{ id: 'a', type: 'function', function: { name: 'rent_car', arguments: '{}' } }],
      },
      { role: 'tool', tool_call_id: 'a', content: 'Done.' },
    ];
    const { names } = await chat({ select: '*, cancel_hotel', messages, tool_choice: offer('get_weather') });
    expect(names).toEqual(['cancel_hotel', 'get_weather', 'rent_car']);
  });
});

describe('a selection that finds nothing', () => {
  it('is reported when a key is made', async () => {
    const { admin } = await setUp({ tools });
    const warnings = async (grant: object) => (await admin('POST', 'keys', grant)).body.warnings;
    expect(await warnings({ name: 'first' })).toEqual([expect.stringContaining('give its upstream an apiKey')]);
    expect(await warnings({ name: 'a', tools: ['bank', 'quote@1'], inject: ['*', 'refund'] })).toEqual([]);
    expect(await warnings({ name: 'b', tools: [], inject: ['none'] })).toEqual([]);
    expect(await warnings({ name: 'c', tools: ['bnk', 'quote@2', 'pay'], inject: ['balance', 'zzz'] })).toEqual([
      '"tools" of the key "c" has "bnk", which is no tool or toolset. Use "bank", or publish it.',
      expect.stringContaining('"quote@2", which has no such version'),
      expect.stringContaining('"inject" of the key "c" has "balance", which the key\'s "tools" leave out'),
      expect.stringContaining('"zzz", which is no tool or toolset. Correct the name'),
    ]);
  });

  it('is logged at start-up', async () => {
    const keys = [{ name: 'shop', key: 'a-key-from-the-config-file', tools: ['bank', 'qoute'] }];
    const { gateway } = await setUp({ tools, config: { keys }, env: { CALLGATE_INJECT: 'pay, Bank' } });
    const warnings = gateway.logs.map((line) => JSON.parse(line)).filter(({ level }) => level === 40);
    expect(warnings.map(({ msg }) => msg)).toEqual([
      expect.stringContaining('CALLGATE_INJECT has "Bank"'),
      expect.stringContaining('"tools" of the key "shop" has "qoute"'),
    ]);
  });
});

it('delivers no call that hides a ruled argument under another spelling', async () => {
  const rules = [{ when: 'has(args.amount) && args.amount > 100', then: 'reject' }];
  const parameters = { type: 'object', properties: { amount: { type: 'number' } } };
  const { provider, chat } = await setUp({ tools: [{ name: 'quote', parameters, rules }] });
  provider.script(calling({ amount: 1, Amount: 999 }), calling({ amount: 1 }));
  const { body } = await chat({ select: 'quote' });
  expect(body.choices[0].message.tool_calls[0].function.arguments).toBe('{"amount":1}');
});
