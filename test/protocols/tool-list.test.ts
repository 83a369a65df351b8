import { expect, test, vi } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/core/config.ts';
import { JsonNode } from '../../src/json/node.ts';
import { Patch } from '../../src/json/patch.ts';
import { ToolLists } from '../../src/protocols/tool-list.ts';
import { readFunction } from '../../src/protocols/tool-shape.ts';

test("a rewritten list is kept at the weight of the app's schemas, however small it has become", () => {
  const write = vi.fn(() => '{"name":"pay"}');
  const lists = new ToolLists({ member: 'tools', read: readFunction, write });
  const root = JsonNode.parse(JSON.stringify({ tools: [{ name: 'pay', parameters: { title: 'x'.repeat(200_000) } }] }));
  const list = lists.read(root.get('tools'), DEFAULT_LIMITS);
  const newEdits = () => ({
    removed: new Set<string>(),
    replaced: new Map([['pay', { name: 'pay', schemaText: '{}', strict: false }]]),
    added: [],
  });
  const first = newEdits();
  const writesFor = (edits: typeof first) => {
    write.mockClear();
    lists.edit(new Patch(root), root, list, edits);
    return write.mock.calls.length;
  };

  expect([writesFor(first), writesFor(first)]).toEqual([1, 0]);
  for (let count = 0; count < 200; count++) writesFor(newEdits());
  expect(writesFor(first)).toBe(1);
});
