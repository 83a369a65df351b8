import fc from 'fast-check';
import { expect, it } from 'vitest';
import { JsonNode } from '../../src/json/node.ts';
import { EventTemplate } from '../../src/protocols/event-template.ts';
import { fromWire, toWire } from '../../src/protocols/wire-text.ts';

const seeded = { seed: 20270102, numRuns: 3000 };
const texts = fc.string({ unit: fc.constantFrom(...'ab"\\\n}é'), maxLength: 6 });
const event = (text: string, n: number) => toWire(JSON.stringify({ id: 'é-1', n, delta: { text }, done: null }));
const read = (data: string) => JSON.parse(fromWire(data).toString());
const model = JsonNode.parse(fromWire(event('first', 0)));
const template = new EventTemplate(event('first', 0), model.at('/delta/text'), [model.get('n')]);

it('matches an event only if nothing but its holes differs', () => {
  const noise = fc.string({ unit: fc.constantFrom(...'"\\,:}x1 '), maxLength: 2 });
  fc.assert(
    fc.property(texts, fc.nat(), fc.nat(), fc.nat(2), noise, (text, n, place, cut, inserted) => {
      const whole = event(text, n);
      expect(template.match(whole)).toBe(text);
      const at = place % whole.length;
      const changed = whole.slice(0, at) + inserted + whole.slice(at + cut);
      const matched = template.match(changed);
      if (matched === undefined) return;
      expect({ ...read(changed), n: 0 }).toEqual(read(event(matched, 0)));
    }),
    seeded,
  );
});

it('joins exactly the whole events before a cut', () => {
  fc.assert(
    fc.property(fc.array(texts, { minLength: 1, maxLength: 5 }), fc.nat(), (pieces, place) => {
      const frames = pieces.map((text, n) => `data: ${event(text, n)}\n\n`);
      const wire = frames.join('').slice(0, place % (frames.join('').length + 1));
      const count = wire.split('\n\n').length - 1;
      const run = template.join(wire, 0, 'data: ', '\n\n');
      expect(run && [template.match(run.data), run.end]).toEqual(
        count === 0 ? undefined : [pieces.slice(0, count).join(''), frames.slice(0, count).join('').length],
      );
    }),
    seeded,
  );
});
