const ESCAPE = String.raw`\\(?:[pPux]\{[^{}]{1,64}\}|[pP][A-Z]|U[\da-fA-F]{8}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|0[0-7]{0,2}|k<\w+>|[^])`;
const POSIX = String.raw`\[:[a-z]+:\]`;
// As in Python, a "]" that opens a class is a member of it, provided that another one closes the class.
const CLASS = String.raw`\[\^?(?:\](?=[^[\]]*\]))?(?:${POSIX}|\\[^]|[^\\\]])*\]`;
const GROUP = String.raw`\(\?(?:P=\w+\)|#[^)]*\)|P?<[^>=!]+>|<?[=!]|[is]{0,2}:)`;
const TOKEN = new RegExp(String.raw`${ESCAPE}|${CLASS}|${GROUP}|\{(?:\d+,?\d*|,\d+)\}|[^]`, 'gu');
const MEMBER = new RegExp(`${ESCAPE}|${POSIX}|[^]`, 'gu');
const SET = /^(?:\\[dDwWsSpP]|\[:)/;
const QUOTED = /\\Q(.*?)(?:\\E|$)|\\./gs;
const JAVA_CLASS = /^\\p\{(?:Alnum|Blank|Cntrl|Digit|Graph|Print|Punct|Space|XDigit)\}$/;
/** Makes the pattern fail to compile. */
const UNKNOWN = '\\p{}';

const POSIX_CLASSES = new Map(
  Object.entries({
    alnum: 'a-zA-Z0-9',
    alpha: 'a-zA-Z',
    ascii: '\\x00-\\x7f',
    blank: ' \\t',
    cntrl: '\\x00-\\x1f\\x7f',
    digit: '0-9',
    graph: '!-~',
    lower: 'a-z',
    print: ' -~',
    punct: '!-/:-@\\[-`{-~',
    space: '\\s',
    upper: 'A-Z',
    word: '\\w',
    xdigit: '0-9a-fA-F',
  }),
);

/** Splits a pattern into escapes, classes, group openers, counted quantifiers and single characters. */
export function patternTokens(source: string): string[] {
  return source.match(TOKEN) ?? [];
}

/**
 * Rewrites a pattern from Python, Go, Java or loose JavaScript for the `u` flag. What is not understood is left to
 * fail there: without the flag it would compile and mean something else.
 */
export function translatePattern(written: string): { source: string; flags: string } {
  // With its slashes, `/^a$/i` could match nothing at all.
  const bare = written.replace(/^\/(\^.*)\/g?([imsu]*)$/s, (_, body, flags) => (flags ? `(?${flags})${body}` : body));
  const [prefix = '', anchor = '', inline = ''] = /^(\^?)\(\?([aimsux]+)\)/.exec(bare) ?? [];
  const flags = ['i', 'm', 's'].filter((flag) => inline.includes(flag)).join('');
  let body = anchor + bare.slice(prefix.length).replace(QUOTED, unquote);
  if (inline.includes('x')) body = body.replace(new RegExp(`(${ESCAPE}|${CLASS})|#.*|\\s`, 'gu'), '$1');
  const source = applyGroupFlags(patternTokens(body)).map((token) => translateToken(token, flags.includes('m')));
  return { source: source.join(''), flags: `${flags}u` };
}

function unquote(escapeOrQuote: string, quoted: string | undefined): string {
  return quoted?.replace(/\W/gu, '\\$&') ?? escapeOrQuote;
}

/** Spells out `(?i:…)` and `(?s:…)`, which not every supported Node has. */
function applyGroupFlags(tokens: readonly string[]): string[] {
  const scopes: string[] = [];
  return tokens.map((token) => {
    const flags = scopes.at(-1) ?? '';
    if (token === ')') scopes.pop();
    if (token.startsWith('(') && !token.endsWith(')')) {
      const added = /^\(\?([is]+):/.exec(token)?.[1];
      scopes.push(flags + (added ?? ''));
      return added ? '(?:' : token;
    }
    if (token === '.' && flags.includes('s')) return '[\\s\\S]';
    return flags.includes('i') ? inBothCases(token) : token;
  });
}

function inBothCases(token: string): string {
  if (/^[a-z]$/i.test(token)) return `[${token.toLowerCase()}${token.toUpperCase()}]`;
  // Only ASCII letters, and ranges within one case, can be spelt out.
  if (/[^\0-~]|\\[1-9kpPuUx]|\[:|^\(\?P=/.test(token)) return UNKNOWN;
  if (!token.startsWith('[')) return token;
  return token.replace(/\\.|[^[\]]-[^\]]|[a-z]/gi, (member) => {
    if (/^(?:[a-z](?:-[a-z])?|[A-Z](?:-[A-Z])?)$/.test(member)) return member.toLowerCase() + member.toUpperCase();
    return /^\\.$|^\d-\d$/.test(member) ? member : UNKNOWN;
  });
}

function translateToken(token: string, multiline: boolean): string {
  if (token === '\\A') return multiline ? '(?<![^])' : '^';
  if (token === '\\Z' || token === '\\z') return multiline ? '(?![^])' : '$';
  if (token === '{' || token === '}' || token === ']') return `\\${token}`;
  if (token.startsWith('{,')) return `{0${token.slice(1)}`;
  if (JAVA_CLASS.test(token)) return `[${javaClass(token)}]`;
  if (token.startsWith('(?#')) return '';
  if (token.startsWith('(?P=')) return `\\k<${token.slice(4, -1)}>`;
  if (token.startsWith('(?P<')) return `(?${token.slice(3)}`;
  return token.length > 1 && token.startsWith('[') ? translateClass(token) : translateEscape(token);
}

function translateClass(token: string): string {
  const opener = token.startsWith('[^') ? '[^' : '[';
  const members = token.slice(opener.length, -1).match(MEMBER) ?? [];
  const translated = members.map((member, index) => {
    if (member === ']') return '\\]';
    if (JAVA_CLASS.test(member)) return javaClass(member);
    if (member === '-' && (SET.test(members[index - 1] ?? '') || SET.test(members[index + 1] ?? ''))) return '\\-';
    return member.startsWith('[:') ? (POSIX_CLASSES.get(member.slice(2, -2)) ?? UNKNOWN) : translateEscape(member);
  });
  return `${opener}${translated.join('')}]`;
}

function javaClass(token: string): string {
  return POSIX_CLASSES.get(token.slice(3, -1).toLowerCase()) ?? UNKNOWN;
}

/** Other languages write a script as `\p{Han}` or `\p{IsHan}`. */
function translateProperty(token: string, letter: string, name: string): string {
  try {
    return new RegExp(`\\${letter}{Script=${name}}`, 'u').source;
  } catch {
    return token.replace('{Is', '{');
  }
}

function translateEscape(token: string): string {
  if (!token.startsWith('\\') || token.length === 1) return token;
  const codePoint = (code: number): string => `\\u{${code.toString(16)}}`;
  if (/^\\[^a-zA-Z\d]/.test(token)) return codePoint(token.codePointAt(1) as number);
  if (token.startsWith('\\0')) return codePoint(Number.parseInt(token.slice(1), 8));
  return token
    .replace(/^\\([pP])\{(?:Is)?([A-Z]\w{2,})\}$/, translateProperty)
    .replace(/^\\([pP])([A-Z])$/, '\\$1{$2}')
    .replace(/^\\U(.+)/, '\\u{$1}')
    .replace(/^\\x\{/, '\\u{');
}
