import { describe, expect, it } from 'vitest';
import { readLenient, readLenientValue } from '../../src/repair/syntax.ts';

const raw = String.raw;

describe('readLenient', () => {
  it.each([
    ['```json\n{"a":1}\n```', '{"a":1}', ['code_fence']],
    ['```\n{"a":1}', '{"a":1}', ['code_fence']],
    ['`{"a":1}`', '{"a":1}', ['code_fence']],
    ['{"a":1/* one */,"u":"http://x"// site\n}', '{"a":1,"u":"http://x"\n}', ['comment']],
    ['{"a":1,# last\n}', '{"a":1\n}', ['comment', 'trailing_comma']],
    ['{"at":1704067200 // 2024-01-01\n}', '{"at":1704067200 \n}', ['comment']],
    ['[ // ids\n1]', '[ \n1]', ['comment']],
    ['{"a":[1,],}', '{"a":[1]}', ['trailing_comma']],
    [raw`{'a':'say "hi", it\'s'}`, raw`{"a":"say \"hi\", it's"}`, ['quotes']],
    ['{“a”:“it’s”}', '{"a":"it’s"}', ['quotes']],
    ['{content-type:1,größe:2,7:3}', '{"content-type":1,"größe":2,"7":3}', ['quotes']],
    ['{"a":"""x "y"\nz"""}', raw`{"a":"x \"y\"\nz"}`, ['quotes', 'control_character']],
    [raw`{u'a':r'C:\new'}`, raw`{"a":"C:\\new"}`, ['python_literal', 'quotes']],
    ['[True,False,None,"None"]', '[true,false,null,"None"]', ['python_literal']],
    ['[(1,2),(1,),()]', '[[1,2],[1],[]]', ['python_literal', 'trailing_comma']],
    [raw`'\xe9\U0001F600'`, '"é😀"', ['quotes', 'python_literal']],
    ['"a\r\n\u0001"', raw`"a\r\n\u0001"`, ['control_character']],
    [raw`"C:\dir\users"`, raw`"C:\\dir\\users"`, ['escape']],
    [raw`"it\'s\n"`, raw`"it's\n"`, ['escape']],
    [raw`{"a":\n1}\n`, '{"a":1}', ['escape']],
    ['{"a":1}} ]', '{"a":1}', ['stray_brace']],
    ['<|python_tag|>{"a":1}<｜tool▁call▁end｜></tool_call>', '{"a":1}', ['special_token']],
    ['{}{"a":1}', '{"a":1}', ['repeated_object']],
    ['{"a":1}\n{ "a": 1 }', '{"a":1}', ['repeated_object']],
    [raw`{\"a\":\"x\\ny\"}`, raw`{"a":"x\ny"}`, ['double_encoding']],
    ['{"2":1.50,"1":9223372036854775807e0,}', '{"2":1.50,"1":9223372036854775807e0}', ['trailing_comma']],
  ])('reads %j', (text, strict, repairs) => {
    expect(readLenient(text)).toMatchObject({ text: strict, repairs });
  });

  it.each([
    ...['', '{"a":1', '{"a":"x', '{"a":[1}', '{"a":1,', '{"a":1 /* x', '{"a":}', '{"a"}', '[1,,2]', '[,]'],
    ...['[1,2,...]', '[1,2, /* ... */]', '[1, // …more\n]', '[1 2]', '{"a":1 "b":2}', '{1,2}', '(1)', '{{"a":1}}'],
    ...['[\n#W123,\n#W456\n]', '["a", #été\n]', '{"flat":12#3\n}', '["a",\n//cdn.example/b\n]', '[10 // 2 - 1\n]'],
    ...['{"ids":[ /* the ids */ ]}', '{ // fill in\n}', '[1, 2 /* etc. */]', '[1, # and so on\n]'],
    ...['{"a":1} // and so on', '{"a":"x"} // y"}', '{} // fill in', raw`r'C:\dir\'`, "r'a", "f'{a}'"],
    ...['{"open": """, "close": """}', "[''', ''']"],
    ...['[NaN]', '[Infinity]', '[undefined]', '[north]', '[TRUE]', '[Nonesuch]'],
    ...['[010]', '[+1]', '[.5]', '[1.]', '[1_000]', '[0x1F]', '[1+2]', '[1/2]', '[10 // 2\n]'],
    ...[
      raw`"D:\Garden\new"`,
      raw`["C:\dir","C:\new"]`,
      raw`"\d\\s"`,
      raw`"a\_b"`,
      raw`"\$5"`,
      raw`"\x41"`,
      raw`"\u00e"`,
    ],
    ...[raw`'\a'`, raw`"C:\dir\"`, '{"a":"in "#fff" please"\n}', "{'a':'it's'}", '{"a":“x","b":"y”}'],
    ...['{"a":1} no, wait', 'Sure: {"a":1}', '{"a":1},', '{"a":1},"b":2}', '{"a":1}{"a":2}', '{"a":1}{"a":1'],
    ...[
      '{"a":1}<|end|>{"a":1}',
      '```\n{"a":1}\n```\n```\n{"a":2}\n```',
      '{"a":9007199254740993}{"a":9007199254740992}',
    ],
  ])('finds no single reading of %j', (text) => {
    expect(readLenient(text)).toBeUndefined();
  });

  it('refuses deep nesting without overflowing the stack', () => {
    expect(readLenient(`${'['.repeat(100_000)}${']'.repeat(100_000)}`)).toBeUndefined();
  });
});

it('readLenientValue stops where the literal ends', () => {
  expect(readLenientValue("f(a= ['x', None], b=2)", 4)).toMatchObject({ text: '["x", null]', end: 16 });
});

it('takes a comment that names a path for a comment', () => {
  expect(readLenient('{"host":"a"/* from /etc/hosts */}')?.text).toBe('{"host":"a"}');
});
