/** The zero of each script's digits: Arabic, Persian, Devanagari, Bengali, Thai and full-width. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];

const PLAIN = new Map<string, string>([
  ...ZEROS.flatMap((zero) =>
    [...'0123456789'].map((digit) => [String.fromCharCode(zero + Number(digit)), digit] as const),
  ),
  ...standingFor('.', '٫'),
  ...standingFor(',', '٬'),
  ...standingFor('-', '\u2010\u2011\u2012\uff0d'),
  ...standingFor("'", '’'),
  // Marks of direction, and spaces without width.
  ...standingFor(' ', '\u061c\u200b\u200e\u200f\u2060'),
]);
const VARIANT = new RegExp(`[${[...PLAIN.keys()].join('')}]`, 'g');
/** Between other digits, a full-width comma parts the items of a list. */
const WIDE_SEPARATOR = /(?<=[０-９])[，．](?=[０-９])/g;

/** The text with ASCII for other digits and for look-alike punctuation. Every character keeps its offset. */
export function plainText(text: string): string {
  return text
    .replace(WIDE_SEPARATOR, (mark) => mark.normalize('NFKC'))
    .replace(VARIANT, (character) => PLAIN.get(character) ?? character);
}

function standingFor(plain: string, variants: string): [string, string][] {
  return [...variants].map((variant) => [variant, plain]);
}
