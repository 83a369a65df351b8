import { afterAll, describe, expect, it } from 'vitest';
import { READ_GAUGE, WATER_BED, water } from '../scenarios/setting.ts';
import { holdsCall } from '../scenarios/wires.ts';
import { answerOf, bodyOf, chunk, completion, startChatRig, streamOf } from '../support/chat-rig.ts';
import { frontDoor, USER } from '../support/front-door.ts';
import { type Step, type StepCall, sendJson } from '../support/provider/provider.ts';

const rig = await startChatRig();
const { provider } = rig;
afterAll(() => rig.close());

const tools = [WATER_BED, READ_GAUGE].map((tool) => ({ type: 'function', function: tool }));
const [ONE, TWO, GAUGE] = [water(1), water(2), { name: 'read_gauge', arguments: '{}' }];
const [HEAD, TAIL] = [ONE.arguments.slice(0, 9), ONE.arguments.slice(9)];
const whole = (call: object, id = 'a', index = 0) => ({ index, id, type: 'function', function: call });
const part = (fragment: object) => chunk({ tool_calls: [fragment] });
const FINISH = chunk({}, 'tool_calls');
const fragments = (...each: object[]) => streamOf(...each.map(part), FINISH, '[DONE]');
const opened = whole({ ...ONE, arguments: HEAD });
const SIGNATURE = { google: { thought_signature: 'c2ln' } };

const QUIRKS: [string, Step, StepCall[]][] = [
  ['no index and no type', fragments({ id: 'a', function: ONE }, { id: 'b', function: TWO }), [ONE, TWO]],
  ['no index and empty ids', fragments({ id: '', function: ONE }, { id: '', function: TWO }), [ONE, TWO]],
  [
    'no index, side by side in one event',
    streamOf(
      chunk({ tool_calls: [{ ...GAUGE, arguments: '' }, ONE, TWO].map((call) => ({ function: call })) }),
      FINISH,
    ),
    [GAUGE, ONE, TWO],
  ],
  ['no index, in pieces', fragments({ ...opened, index: undefined }, { function: { arguments: TAIL } }), [ONE]],
  ['parallel calls all at index 0', fragments(whole(ONE), whole(TWO, 'b'), whole(GAUGE, 'c')), [ONE, TWO, GAUGE]],
  ['parallel calls all at index 0, with no ids', fragments(whole(ONE, ''), whole(TWO, '')), [ONE, TWO]],
  ['a call with no id, sent again', fragments(whole(ONE, ''), whole(ONE, '')), [ONE]],
  ['a call with no id that opens with {}', fragments(whole({ ...ONE, arguments: '{}' }, ''), whole(ONE, '')), [ONE]],
  ['a first index of 1', fragments(whole(ONE, 'a', 1), whole(TWO, 'b', 2)), [ONE, TWO]],
  ['interleaved calls', fragments(opened, whole(TWO, 'b', 1), { index: 0, function: { arguments: TAIL } }), [ONE, TWO]],
  ['an empty id and name in later pieces', fragments(opened, whole({ name: '', arguments: TAIL }, '')), [ONE]],
  ['the id and name in every piece', fragments(opened, whole({ ...ONE, arguments: TAIL })), [ONE]],
  ['a new id in every piece', fragments(opened, whole({ arguments: TAIL }, 'b'), whole({ arguments: '' }, 'c')), [ONE]],
  ['a name in pieces', fragments(whole({ name: 'water' }), { index: 0, function: { ...ONE, name: '_bed' } }), [ONE]],
  ['a call in the chunk that finishes', streamOf(chunk({ tool_calls: [whole(ONE)] }, 'tool_calls'), '[DONE]'), [ONE]],
  [
    'the role and the finish twice',
    streamOf(
      chunk({ role: 'assistant', content: '' }),
      chunk({ role: 'assistant', tool_calls: [whole(ONE)] }),
      FINISH,
      FINISH,
      '[DONE]',
    ),
    [ONE],
  ],
  [
    'arguments as an object',
    answerOf([{ tool_calls: [whole({ ...ONE, arguments: JSON.parse(ONE.arguments) })] }]),
    [ONE],
  ],
  ['absent arguments', answerOf([{ tool_calls: [whole({ name: 'read_gauge' })] }]), [GAUGE]],
  ['empty arguments', answerOf([{ tool_calls: [whole({ ...GAUGE, arguments: '' })] }]), [GAUGE]],
  ['`stop` despite calls', answerOf([{ tool_calls: [whole(ONE)] }], 'stop'), [ONE]],
  [
    'empty placeholders',
    bodyOf(
      completion(
        [
          {
            function_call: { name: '', arguments: '' },
            tool_calls: [{ ...whole(ONE), custom: { name: '', input: '' } }],
          },
        ],
        '',
      ),
    ),
    [ONE],
  ],
  ['a legacy call in answer to tools', answerOf([{ function_call: ONE }], 'function_call'), [ONE]],
  ['a call repeated in the legacy form', answerOf([{ function_call: ONE, tool_calls: [whole(ONE)] }]), [ONE]],
  [
    'a first chunk with nothing in it',
    streamOf({ id: '', model: '', object: '', choices: [] }, part(whole(ONE)), FINISH, '[DONE]'),
    [ONE],
  ],
  ['no [DONE]', streamOf(part(whole(ONE)), FINISH), [ONE]],
  ['no finish reason before [DONE]', streamOf(part(whole(ONE)), '[DONE]'), [ONE]],
  ['a whole message in a stream', streamOf(completion([{ tool_calls: [whole(ONE)] }]), '[DONE]'), [ONE]],
  ['a byte order mark', bodyOf(`\ufeff${JSON.stringify(completion([{ tool_calls: [whole(ONE)] }]))}`), [ONE]],
];

describe.each([false, true])('stream: %s', (stream) => {
  it.each(QUIRKS)('reads %s', async (_, step, expected) => {
    provider.script(step);
    const { error, calls, events } = await rig.ask({ tools }, stream);
    expect(error).toBeUndefined();
    expect(calls).toMatchObject(expected);
    expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(calls.length);
    expect(provider.requests).toHaveLength(1);
    if (!stream) return;

    // Python's SDK joins every repeated string, and Node's needs each call whole and in order.
    const choices = events.flatMap((event) => event.choices);
    expect(choices.flatMap(({ delta }) => delta.role ?? [])).toEqual(['assistant']);
    expect(choices.flatMap((choice) => choice.finish_reason ?? [])).toEqual(['tool_calls']);
    const sent = choices.flatMap(({ delta }) => delta.tool_calls ?? []);
    expect(sent).toMatchObject(expected.map((call, index) => ({ index, type: 'function', function: call })));
  });

  it('reads content that comes as a list', async () => {
    const thinking = { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] };
    const deltas = [[thinking], [{ type: 'text', text: 'Four' }], '.'].map((content) => chunk({ content }));
    provider.script(streamOf(...deltas, chunk({}, 'stop')));
    expect((await rig.ask({ tools }, stream)).final.choices[0].message.content).toBe('Four.');
  });

  it('keeps unknown members, and a signature that comes in a delta of its own', async () => {
    provider.script(fragments(whole({ ...water('1'), note: 'kept' }), { extra_content: SIGNATURE }));
    const { final, events } = await rig.ask({ tools }, stream);
    const message = stream ? events.find(holdsCall).choices[0].delta : final.choices[0].message;
    expect(message.tool_calls).toMatchObject([{ function: { ...ONE, note: 'kept' }, extra_content: SIGNATURE }]);
  });

  it("delivers a message's signature with the calls that it signs", async () => {
    const signed = (thought_signature: string, call: object) =>
      answerOf([{ extra_content: { google: { thought_signature } }, tool_calls: [whole(call)] }]);
    provider.script(signed('rejected', water(9000)), signed('c2ln', ONE));
    const { final, events } = await rig.ask({ tools }, stream);
    expect(final.choices[0].message.extra_content).toEqual(SIGNATURE);
    expect(JSON.stringify(events ?? [])).not.toContain('rejected');
  });

  it("marks a call that it made from Gemini's text as needing no signature", async () => {
    const content = `<tool_call>{"name":"${ONE.name}","arguments":${ONE.arguments}}</tool_call>`;
    provider.script(bodyOf({ ...completion([{ content }], 'stop'), model: 'gemini-3-pro' }));
    const { final, events } = await rig.ask({ tools }, stream);
    const message = stream ? events.find(holdsCall).choices[0].delta : final.choices[0].message;
    expect(message.tool_calls[0].extra_content.google.thought_signature).toBe('skip_thought_signature_validator');
  });

  it('replays the reasoning that the provider gave, merged, and no other', async () => {
    const block = { type: 'reasoning.text', index: 0 };
    const deltas = [
      { reasoning: 'A ', reasoning_details: [{ ...block, text: 'A ' }] },
      { reasoning: 'lot.', reasoning_details: [{ ...block, text: 'lot.' }] },
      { reasoning_details: [{ ...block, signature: 'first' }] },
    ];
    provider.script(streamOf(...deltas.map((delta) => chunk(delta)), part(whole(water(9000))), FINISH), {
      calls: [ONE],
    });
    await rig.ask({ tools }, stream);
    expect(provider.requests[1]?.body.messages[1]).toEqual({
      role: 'assistant',
      content: null,
      reasoning: 'A lot.',
      reasoning_details: [{ ...block, text: 'A lot.', signature: 'first' }],
      tool_calls: [{ id: 'a', type: 'function', function: water(9000) }],
    });
  });

  it('never delivers thinking that is signed over a hidden correction', async () => {
    const signed = (signature: string, call: object) =>
      answerOf([
        { reasoning_details: [{ type: 'reasoning.text', text: 'Hm.', signature }], tool_calls: [whole(call)] },
      ]);
    provider.script(signed('first', water(9000)), signed('second', ONE));
    const { final, calls } = await rig.ask({ tools }, stream);
    expect(calls).toMatchObject([ONE]);
    expect(final.choices[0].message.reasoning_details).toMatchObject([{ signature: 'first' }]);
  });

  it('sums usage at every depth, with reasoning that is counted apart', async () => {
    const usage = { prompt_tokens: 10, completion_tokens: 2, total_tokens: 20, details: { reasoning_tokens: 8 } };
    provider.script(
      ...[water(9000), ONE].map((call) => bodyOf({ ...completion([{ tool_calls: [whole(call)] }]), usage })),
    );
    const { final } = await rig.ask({ tools }, stream);
    expect(final.usage).toEqual({
      prompt_tokens: 20,
      completion_tokens: 4,
      total_tokens: 40,
      details: { reasoning_tokens: 16 },
    });
  });

  it('reports the usage of an answer with an empty id', async () => {
    const usage = { prompt_tokens: 10, completion_tokens: 2, total_tokens: 12 };
    provider.script(bodyOf({ ...completion([{ content: 'Hello.' }], 'stop'), id: '', usage }));
    expect((await rig.ask({ tools }, stream)).final.usage).toEqual(usage);
  });

  it('passes a refusal on, though a call was demanded', async () => {
    provider.script({ ending: 'refused', text: 'I cannot help with that.' });
    const { final } = await rig.ask({ tools, tool_choice: 'required' }, stream);
    expect(final.choices[0].message.refusal).toBe('I cannot help with that.');
    expect(provider.requests).toHaveLength(1);
  });
});

it('changes only the bytes of a call that a repair concerns', async () => {
  const answer = (name: string, text: string) =>
    `{"choices": [{"message": {"tool_calls": [{"function": {"arguments": ${JSON.stringify(text)}, "name": "${name}"}, ` +
    '"n": 9007199254740993, "type": "function", "id": "c1"}], "role": "assistant"}, "finish_reason": "tool_calls"}]}';
  const { post } = await frontDoor([{ raw: (response) => sendJson(response, answer('Pay', '{"to": "B",}')) }]);
  const tools = [{ type: 'function', function: { name: 'pay', parameters: { type: 'object' } } }];
  const response = await post('/v1/chat/completions', { model: 'scripted', messages: [USER], tools });
  expect(await response.text()).toBe(answer('pay', '{"to": "B"}'));
});

it("keeps Gemini's mark on each thought as it streams, and still delivers the signature", async () => {
  const thought = (content: string) => ({ content, extra_content: { google: { thought: true } } });
  const deltas = [thought('Hm.'), thought(' Yes.'), { content: 'Watering.' }, { extra_content: SIGNATURE }];
  provider.script(streamOf(...deltas.map((delta) => chunk(delta)), part(whole(ONE)), FINISH, '[DONE]'));
  const { final, events } = await rig.ask({ tools }, true);
  const texts = events.map(({ choices }) => choices[0].delta).filter(({ content }) => content);
  expect(texts.map(({ extra_content }) => extra_content?.google.thought)).toEqual([true, true, undefined]);
  expect(final.choices[0].message.extra_content).toMatchObject(SIGNATURE);
});
