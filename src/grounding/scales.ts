const ENDING = String.raw`\p{L}{0,4}`;

/** "mil" is a thousand in Spanish and Portuguese, and a million elsewhere. */
const WORDS: readonly (readonly [worth: number, letters: string, words: string])[] = [
  [1e3, 'k|K', `[Tt]housand|[Tt]ausend|Tsd|mil|mille|mila|duizend|tusen|tys|тыс(?:яч${ENDING})?|ألف|ribu|nghìn`],
  [1e5, '', '[Ll]akhs?|लाख'],
  [
    1e6,
    'm|M|MM|mn',
    `[Mm]il(?:l?i[oó]|l[oó]|[jy]o|h[ãõ])${ENDING}|[Mm]io|[Mm]ln|mil|млн|миллион${ENDING}|مليون|juta|triệu`,
  ],
  [1e7, '', '[Cc]rores?|करोड़'],
  [
    1e9,
    'B|bn',
    `[Bb]illion|bn|bilh${ENDING}|mil millones|[Mm]ill?[ijy]ar${ENDING}|[Mm][rl]d|млрд|миллиард${ENDING}|مليار`,
  ],
  [1e12, 'T', '[Tt]rillion'],
];
/** These multiply each other, as in 千万, and need no space before the next word. */
const CHARACTERS: Record<string, number> = {
  百: 1e2,
  千: 1e3,
  천: 1e3,
  万: 1e4,
  萬: 1e4,
  만: 1e4,
  億: 1e8,
  亿: 1e8,
  억: 1e8,
  兆: 1e12,
};

const anyOf = (patterns: readonly string[]): string => patterns.filter(Boolean).join('|');
const LETTERS = anyOf(WORDS.map(([, letters]) => letters));
const SPELT = anyOf(WORDS.map(([, , words]) => words).reverse());
const WORTHS = WORDS.map(([worth, ...forms]) => ({ worth, pattern: new RegExp(`^(?:${anyOf(forms)})$`, 'u') }));

export const SCALE_CHARACTERS: string = `[${Object.keys(CHARACTERS).join('')}]{1,2}`;
/** What multiplies the number before it. A letter may stand apart only if a currency sign follows: 2,5 M €. */
export const SCALE: string = anyOf([
  String.raw`(?:${LETTERS}|\s?(?:${SPELT}))(?![\p{L}\d])`,
  String.raw`\s[kKM](?=\s?\p{Sc})`,
  ` ?${SCALE_CHARACTERS}`,
]);
const SCALED = new RegExp(String.raw`\d(?:${SCALE})`, 'u');

export function hasScale(text: string): boolean {
  return SCALED.test(text);
}

/** What a match of `SCALE` can mean, likeliest first. No scale at all is worth 1. */
export function worthsOf(written: string): number[] {
  if (written === '') return [1];
  const scale = written.trim();
  const worths = WORTHS.filter(({ pattern }) => pattern.test(scale)).map(({ worth }) => worth);
  return worths.length > 0 ? worths : [[...scale].reduce((worth, one) => worth * (CHARACTERS[one] ?? 1), 1)];
}
