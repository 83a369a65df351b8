import { excerpt } from '../core/values.ts';

/** What a wrong base URL does to a path. Such a path is explained, and never served. */
const SLIPS: readonly (readonly [RegExp, string])[] = [
  [
    /^\/+v1\/+v1(?:\/|$)/,
    "has /v1 twice. Remove /v1 from the base URL: this client adds it itself, as Anthropic's SDK does.",
  ],
  [
    /^\/v1\/(chat\/completions|responses|messages)\/+(?:v1\/)?\1$/,
    'has the route twice. Remove it from the base URL: the client adds it itself.',
  ],
  [/\/\//, 'has an extra slash. Remove it from the path, or from the end of the base URL.'],
  [/^\/v1\/.+\/$/, 'ends in an extra slash. Remove it.'],
];

/** The cause and the cure, if a path that matches no route shows a common slip. */
export function pathSlip(method: string, path: string): string | undefined {
  const words = SLIPS.find(([sign]) => sign.test(path))?.[1];
  return words && `${method} ${excerpt(path)} ${words}`;
}
