import { afterAll, describe, expect, it } from 'vitest';
import { askNodeSdk } from '../scenarios/node-sdk.ts';
import { holdsCall, WIRES } from '../scenarios/wires.ts';
import { USER } from '../support/front-door.ts';
import { startGateway } from '../support/gateway.ts';
import { type Json, type Step, sendEvents, startProvider } from '../support/provider/provider.ts';
import { eventsOf, framed } from '../support/provider/responses.ts';
import { callItem, GOOD, messageItem, responseOf } from './responses-rig.ts';

const provider = await startProvider();
const gateway = await startGateway({ upstream: provider.url, config: { maxAttempts: 1, retries: { max: 0 } } });
afterAll(async () => {
  await provider.close();
  await gateway.close();
});

const tools = [{ name: 'pay', parameters: { type: 'object' } }];
const streaming = (events: string[]): Step => ({ raw: (response) => sendEvents(response, events) });
const without = (pattern: RegExp, events: Json[]) => events.filter(({ type }) => !pattern.test(type));

function ask(protocol: 'responses' | 'messages', stream: boolean, step: Step) {
  provider.script(step);
  return askNodeSdk({ protocol, url: gateway.url, stream, body: WIRES[protocol].request({ tools }, [USER], stream) });
}

describe.each([false, true])('stream: %s', (stream) => {
  const ANSWER = responseOf(messageItem('Paying now.'), callItem(GOOD));
  const NO_IDS = responseOf(...ANSWER.output.map((item: Json) => ({ ...item, id: undefined })));
  const EMPTY_END = { type: 'response.completed', response: responseOf() };

  it.each([
    ['no events for parts', without(/content_part/, eventsOf(ANSWER))],
    ['nothing but deltas for its items', without(/added|done/, eventsOf(ANSWER))],
    ['text in its deltas alone', [...without(/added|completed/, eventsOf(ANSWER)).toSpliced(4, 3), EMPTY_END]],
    ['no ids, and a call in the last event alone', eventsOf(NO_IDS).filter((event) => event.output_index !== 1)],
    ['no ids, and arguments in the last event alone', without(/arguments|item\.done/, eventsOf(NO_IDS))],
  ])('reads a Responses stream with %s', async (_, events) => {
    const { final, error } = await ask('responses', stream, streaming(framed(events)));
    expect(error).toBeUndefined();
    expect(WIRES.responses.read(final)).toMatchObject({ text: 'Paying now.', calls: [GOOD] });
  });

  it('keeps a Responses call that only the last event lists, before one that streamed', async () => {
    const [first, second] = [callItem(GOOD, 'a'), callItem(GOOD, 'b')];
    const end = { type: 'response.completed', response: responseOf(first, second) };
    const events = eventsOf(responseOf(second)).with(-1, end);
    const { final } = await ask('responses', stream, streaming(framed(events)));
    expect(final.output.map(({ id }: Json) => id).sort()).toEqual(['fc_a', 'fc_b']);
  });

  it('sees that a response is incomplete by the name of its last event', async () => {
    const data = JSON.stringify({ response: { output: [callItem(GOOD)] } });
    const { error } = await ask('responses', stream, streaming([`event: response.incomplete\ndata: ${data}\n\n`]));
    expect(error?.body.code).toBe('tool_call_truncated');
  });

  it.each([
    ['no arguments yet', { type: 'function_call', arguments: '' }],
    ['the start of its free text', { type: 'custom_tool_call', input: 'delete from orders' }],
  ])('delivers no Responses call that has %s and is never finished', async (_, rest) => {
    const item = { id: 'fc_a', call_id: 'call_a', name: 'pay', status: 'in_progress', ...rest };
    const events = [{ type: 'response.output_item.added', output_index: 0, item }, EMPTY_END];
    const { error } = await ask('responses', stream, streaming(framed(events)));
    expect(error?.body.code).toBe('tool_call_truncated');
  });

  const message = { id: 'msg_1', role: 'assistant', content: [], usage: { input_tokens: 1, output_tokens: 1 } };
  const opening = (reason: string | null) => ({ type: 'message_start', message: { ...message, stop_reason: reason } });
  const block = { type: 'tool_use', id: 'toolu_1', name: 'pay', input: {} };
  const opened = { type: 'content_block_start', index: 0, content_block: block };

  it.each([
    ['its first event', [opening('tool_use'), opened]],
    [
      'an event before the call',
      [opening(null), { type: 'message_delta', delta: { stop_reason: 'tool_use' } }, opened],
    ],
  ])('delivers no call of a cut Messages stream with the stop reason in %s', async (_, sent) => {
    const { error, events } = await ask('messages', stream, streaming(framed(sent)));
    expect(error?.body.code).toBe('upstream_failed');
    expect(events.some(holdsCall)).toBe(false);
  });

  it.each([
    ['the token limit, and then a plain ending', [{ stop_reason: 'max_tokens' }, { stop_reason: 'end_turn' }], /limit/],
    ['a stop sequence', [{ stop_reason: 'stop_sequence', stop_sequence: 'END' }], /stop sequence/],
  ])('delivers no Messages call after %s', async (_, endings, cause) => {
    const deltas = endings.map((delta) => ({ type: 'message_delta', delta }));
    const sent = [opening(null), opened, { type: 'content_block_stop', index: 0 }, ...deltas, { type: 'message_stop' }];
    const { error, events } = await ask('messages', stream, streaming(framed(sent)));
    expect(error?.body.message).toMatch(cause);
    expect(events.some(holdsCall)).toBe(false);
  });
});

it('sends Responses text at once though nothing announced its item', async () => {
  const events = without(/added|done|completed/, eventsOf(responseOf(messageItem('Paying now.'))));
  const { events: seen } = await ask('responses', true, streaming(framed(events)));
  expect(seen.map(({ delta = '' }) => delta).join('')).toBe('Paying now.');
});
