// The shapes that llama-server (build 9222) really sent, played back by the scripted provider.
// The order of events for several items follows its source, tools/server/server-task.cpp.
import { afterAll, describe, expect, it } from 'vitest';
import { answerOf, bodyOf, chunk, startChatRig, streamOf } from '../support/chat-rig.ts';
import { type Json, piecesOf, type Step, sendEvents, sendJson } from '../support/provider/provider.ts';
import { BAD, callsOf, GOOD, messageItem, PAY, responseOf, responsesDoor } from './responses-rig.ts';

const rig = await startChatRig();
afterAll(() => rig.close());

const tools = [{ type: 'function', function: { name: PAY.name, parameters: PAY.parameters } }];
const calling = (call: object) => ({ content: '', tool_calls: [{ type: 'function', function: call, id: 'NDSq81Cy' }] });

const THOUGHT = { type: 'reasoning', id: 'rs_a', summary: [], content: [{ type: 'reasoning_text', text: 'Hm.' }] };
const callItem = (call: Json, id = 'fc_mSDoh3mQ') => ({
  type: 'function_call',
  status: 'completed',
  call_id: id,
  ...call,
});

function opening(item: Json): Json[] {
  const isCall = item.type === 'function_call';
  const item_id = item.id ?? item.call_id;
  const blank = isCall ? { arguments: '' } : { content: [] };
  const part = { type: 'response.content_part.added', item_id, part: { type: 'output_text', text: '' } };
  const type = `response.${isCall ? 'function_call_arguments' : item.content[0].type}.delta`;
  return [
    { type: 'response.output_item.added', item: { ...item, ...blank, status: 'in_progress' } },
    ...(item.type === 'message' ? [part] : []),
    ...piecesOf(item.arguments ?? item.content[0].text).map((delta) => ({ type, item_id, delta })),
  ];
}

/** Its calls have no id, its events have no index or number, and it finishes no item until all are written. */
function eventsOf(answer: Json): string[] {
  return [
    { type: 'response.created', response: { id: answer.id, object: 'response', status: 'in_progress' } },
    ...answer.output.flatMap(opening),
    ...answer.output.map((item: Json) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response: answer },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
}

/** It says `completed` even at the token limit. */
function responding(output: Json[], rest: Json = {}): Step {
  const answer = { ...responseOf(...output), usage: { input_tokens: 9, output_tokens: 20 }, ...rest };
  return {
    raw: (response, { body }) =>
      body.stream ? sendEvents(response, eventsOf(answer)) : sendJson(response, JSON.stringify(answer)),
  };
}

it('keeps the timings of a Chat stream that has no usage', async () => {
  const first = { index: 0, id: 'NDSq81Cy', type: 'function', function: { name: 'pay', arguments: '{' } };
  const rest = { index: 0, function: { arguments: '"amount":5}' } };
  const deltas = [{ role: 'assistant', content: null }, { tool_calls: [first] }, { tool_calls: [rest] }];
  const last = { ...chunk({}, 'tool_calls'), timings: { predicted_n: 28 } };
  rig.provider.script(streamOf(...deltas.map((delta) => chunk(delta)), last, '[DONE]'));
  const { calls, events } = await rig.ask({ tools }, true);
  expect(calls).toMatchObject([GOOD]);
  expect(events.at(-1).timings).toEqual(last.timings);
});

describe.each([false, true])('stream: %s', (stream) => {
  it.each(['{"amount": 1', '{"amount": 12}'])('withholds %s, which Chat returns at the token limit', async (text) => {
    rig.provider.script(answerOf([calling({ name: 'pay', arguments: text })], 'length'));
    expect((await rig.ask({ tools }, stream)).error?.body.code).toBe('tool_call_truncated');
  });

  it('passes on an error whose code is a number', async () => {
    const error = { code: 400, message: 'request exceeds the context size', type: 'exceed_context_size_error' };
    rig.provider.script(bodyOf({ error }, 400));
    expect((await rig.ask({ tools }, stream)).error).toMatchObject({ status: 400, body: error });
  });

  it.each([BAD, { name: 'pay', arguments: '{"amount": 1' }])('corrects $arguments on Responses', async (call) => {
    const door = await responsesDoor([responding([callItem(call)]), responding([callItem(GOOD)])]);
    expect(callsOf(await door.respond({ stream }))).toMatchObject([GOOD]);
    expect(door.provider.refusals).toEqual([]);
  });

  const OTHER = { name: 'pay', arguments: '{"amount":7}' };

  it.each([
    ['reasoning and text', [THOUGHT, messageItem('Paying now.')]],
    ['reasoning, text and a call', [THOUGHT, messageItem('Paying now.'), callItem(GOOD)]],
    ['two calls', [callItem(GOOD, 'fc_a'), callItem(OTHER, 'fc_b')]],
  ])('delivers %s on Responses', async (_, output) => {
    const door = await responsesDoor([responding(output)]);
    expect((await door.respond({ stream })).output).toMatchObject(output);
  });

  it('keeps apart two calls with one id on Responses', async () => {
    const door = await responsesDoor([responding([callItem(GOOD), callItem(OTHER)])]);
    expect(callsOf(await door.respond({ stream }))).toMatchObject([GOOD, OTHER]);
  });

  it('corrects the second of two calls after text on Responses', async () => {
    const first = [THOUGHT, messageItem('Paying now.'), callItem(OTHER, 'fc_a'), callItem(BAD, 'fc_b')];
    const door = await responsesDoor([responding(first), responding([callItem(GOOD)])]);
    expect(callsOf(await door.respond({ stream }))).toMatchObject([GOOD]);
    expect(JSON.stringify(door.events)).not.toMatch(/fc_a|fc_b/);
  });

  it.each([
    ['its count', 20, {}],
    ['a reason beside `completed`', undefined, { incomplete_details: { reason: 'max_output_tokens' } }],
  ])('withholds a whole call of a Responses turn that was cut, by %s', async (_, limit, rest) => {
    const door = await responsesDoor([responding([callItem(GOOD)], rest)]);
    const answer = door.respond({ stream, max_output_tokens: limit });
    await expect(answer).rejects.toMatchObject({ code: 'tool_call_truncated' });
    expect(door.provider.requests).toHaveLength(1);
  });

  it.each([
    ['a call below the limit', 21, callItem(GOOD), {}],
    ['a call from a server that ignores the limit', 19, callItem(GOOD), {}],
    ['a call at the limit from a server that reports cuts', 20, callItem(GOOD), { incomplete_details: null }],
    ['text at the limit', 20, messageItem('Paying'), {}],
  ])('delivers %s', async (_, limit, item, rest) => {
    const door = await responsesDoor([responding([item], rest)]);
    expect((await door.respond({ stream, max_output_tokens: limit })).output).toMatchObject([item]);
  });
});

it('sends Responses text before the server has finished', async () => {
  const events = eventsOf(responseOf(THOUGHT, messageItem('Paying now.'))).slice(0, -3);
  const door = await responsesDoor([{ raw: (response) => sendEvents(response, events) }]);
  await expect(door.respond({ stream: true })).rejects.toMatchObject({ code: 'upstream_failed' });
  expect(door.events.map(({ delta = '' }) => delta).join('')).toBe('Hm.Paying now.');
});

it('withholds the empty input that Messages puts in place of a cut call', async () => {
  const content = [{ type: 'tool_use', id: 'nldb83De', name: 'pay', input: {} }];
  const message = { id: 'chatcmpl-1', type: 'message', role: 'assistant', content, stop_reason: 'max_tokens' };
  const door = await responsesDoor([bodyOf(message)]);
  const response = await door.post('/v1/messages', {
    model: 'scripted',
    max_tokens: 21,
    messages: [{ role: 'user', content: 'Pay.' }],
    tools: [{ name: 'pay', input_schema: { type: 'object' } }],
  });
  expect(await response.json()).toMatchObject({ error: { code: 'tool_call_truncated' } });
});
