import OpenAI from 'openai';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startGateway } from '../support/gateway.ts';
import type { Json, Step } from '../support/provider/provider.ts';
import { BAD, callsOf, GOOD, PAY, responsesDoor, resultsFor } from './responses-rig.ts';

const USER = { role: 'user', content: 'Pay.' };
const WRAPPED = {
  name: 'multi_tool_use.parallel',
  arguments: JSON.stringify({
    tool_uses: [1, 2].map((amount) => ({ recipient_name: 'functions.pay', parameters: { amount } })),
  }),
};
const AS_TEXT = '<tool_call>\n{"name":"pay","arguments":{"amount":5}}\n</tool_call>';

/** Turns that the gateway changes, and how many calls the client gets. */
const TURNS: Record<string, [Step[], number, Json?]> = {
  'a repair': [[{ reasoning: 'Hm.', text: 'Paying.', calls: [{ name: 'Pay', arguments: '{"amount":"5",}' }] }], 1],
  'a correction': [[{ calls: [BAD] }, { calls: [GOOD] }], 1],
  'a correction after text': [[{ text: 'Paying.', calls: [BAD] }, { calls: [GOOD, GOOD] }], 2],
  'a correction after reasoning': [
    [
      { reasoning: 'Hm.', calls: [BAD] },
      { reasoning: 'Ah.', text: 'Sorry.', calls: [GOOD] },
    ],
    1,
  ],
  'two corrections': [
    [{ reasoning: 'Hm.', text: 'Paying.', calls: [BAD, GOOD] }, { reasoning: 'Oh.', calls: [BAD] }, { calls: [GOOD] }],
    1,
  ],
  'a question after a correction': [
    [
      { reasoning: 'Hm.', calls: [BAD, BAD] },
      { reasoning: 'Ah.', text: 'How much?' },
    ],
    0,
  ],
  'calls out of a wrapper': [[{ reasoning: 'Hm.', calls: [WRAPPED] }], 2],
  'a call written as text': [[{ reasoning: 'Hm.', text: AS_TEXT }], 1, { tool_choice: 'required' }],
  'exhaustion as a message': [[{ reasoning: 'Hm.', calls: [BAD] }], 0],
};

function newItems(response: Json): Json[] {
  return callsOf(response).length > 0 ? resultsFor(response) : [{ role: 'user', content: 'Five.' }];
}

function referTo(item: Json): Json {
  return item.call_id ? item : { type: 'item_reference', id: item.id };
}

function hasSubstance(item: Json): boolean {
  return item.type !== 'message' || item.content.some((part: Json) => part.text !== '');
}

/** The ways in which apps go on: what each adds to every request of a thread, and what to the second. */
const STYLES: Record<string, (thread: string) => [Json, (last: Json) => Json]> = {
  'replayed items': () => [{ store: false }, (last) => ({ input: [USER, ...last.output, ...newItems(last)] })],
  'replayed items without empty messages': () => [
    { store: false },
    (last) => ({ input: [USER, ...last.output.filter(hasSubstance), ...newItems(last)] }),
  ],
  'item references': () => [{}, (last) => ({ input: [USER, ...last.output.map(referTo), ...newItems(last)] })],
  previous_response_id: () => [{}, (last) => ({ previous_response_id: last.id, input: newItems(last) })],
  conversation: (id) => [{ conversation: { id } }, (last) => ({ input: newItems(last) })],
};

describe.each([false, true])('another replica gets the next request accepted (stream: %s)', (stream) => {
  it.each(Object.entries(STYLES))('by %s', async (_style, style) => {
    const { respond, provider } = await responsesDoor([], { config: { onExhausted: 'message' } });
    const replica = await startGateway({ upstream: provider.url });
    onTestFinished(replica.close);
    const { responses } = new OpenAI({ baseURL: `${replica.url}/v1`, apiKey: 'sk-test', maxRetries: 0 });

    for (const [name, [steps, count, extra]] of Object.entries(TURNS)) {
      const [opening, next] = style(name);
      provider.script(...steps);
      const first = await respond({ stream, ...opening, ...extra });
      expect(provider.refusals, name).toEqual([]);
      expect(callsOf(first), name).toHaveLength(count);
      expect(JSON.stringify(first), name).not.toContain(':666');

      provider.script({ text: 'Done.' });
      const second = await responses.create({ model: 'scripted', tools: [PAY], ...opening, ...next(first) });
      expect(second.output_text, name).toBe('Done.');
      expect(provider.requests.at(-1)?.bytes.toString(), name).not.toContain('_callgate_');
      // Only a turn with no call to carry a note may need the provider to name what is missing.
      if (count > 0) expect(provider.refusals, name).toEqual([]);
    }
  });
});

it('adds the reply for exhaustion after a message that the stream has closed', async () => {
  const config = { onExhausted: 'message', maxAttempts: 1 };
  const { respond } = await responsesDoor([{ text: 'Paying.', calls: [BAD] }], { config });
  const { output } = await respond({ stream: true });
  expect(output.map(({ content }: Json) => content[0].text).join('')).toMatch(/^Paying\.\s+I could not/);
});

describe('ids', () => {
  it("are the provider's own when nothing had flowed", async () => {
    const { respond } = await responsesDoor([{ calls: [BAD] }, { calls: [{ ...GOOD, id: 'call_good' }] }]);
    expect(callsOf(await respond({ stream: true }))[0].call_id).toBe('call_good');
  });

  it('lead a later request to the attempt that was delivered, and no other request', async () => {
    const { respond, provider, sent } = await responsesDoor([{ text: 'Paying.', calls: [BAD] }, { calls: [GOOD] }]);
    const first = await respond({ stream: true });
    provider.script({ text: 'Done.' });
    const second = await respond({ previous_response_id: first.id, input: resultsFor(first) });
    expect(sent().previous_response_id).not.toBe(first.id);
    await respond({ previous_response_id: second.id, input: resultsFor(first) }).catch(() => undefined);
    expect(sent().previous_response_id).toBe(second.id);
  });

  it("with a note that was cut short still reach the provider as the provider's", async () => {
    const { respond, sent } = await responsesDoor([{ text: 'Done.' }]);
    const call = { type: 'function_call', call_id: 'call_1_callgate_eyJzZW', ...GOOD };
    await respond({ input: [USER, call, ...resultsFor({ output: [call] })] });
    expect(sent().input.map((item: Json) => item.call_id)).toEqual([undefined, 'call_1', 'call_1']);
  });
});

it('spends no attempt on the results that a stored turn lacks', async () => {
  const steps = [{ text: 'Paying.', calls: [BAD, GOOD, GOOD, GOOD] }, { text: 'How much?' }];
  const { respond, provider } = await responsesDoor(steps);
  const first = await respond({ stream: true });
  provider.script({ calls: [BAD] }, { calls: [BAD, BAD] }, { calls: [GOOD] });
  expect(callsOf(await respond({ previous_response_id: first.id, input: 'Five.' }))).toHaveLength(1);
});

it('passes the error on to an app that answers one call of two', async () => {
  const { respond } = await responsesDoor([{ calls: [GOOD, GOOD] }]);
  const first = await respond();
  const second = respond({ previous_response_id: first.id, input: resultsFor(first).slice(1) });
  await expect(second).rejects.toMatchObject({ status: 400, message: expect.stringContaining('No tool output') });
});
