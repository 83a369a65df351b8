import { Type } from 'typebox';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../core/durations.ts';
import { GateError } from '../../core/errors.ts';

const UNIT_MS: Record<string, number> = { s: 1000, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };
const AGE = /^(\d{1,6})([smhd])$/;
/** A time of day needs its zone, or it would mean the server's. */
const INSTANT = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/;
const FORMS = 'a time such as 2026-05-01T09:00:00Z, or an age such as 30m, 24h or 7d';

/** Spread into a route's query string. */
export const RangeQuery = {
  since: Type.Optional(Type.String({ description: `Requests that began at or after ${FORMS}.` })),
  until: Type.Optional(Type.String({ description: `Requests that began before ${FORMS}.` })),
};

/** In milliseconds since the epoch. */
export function readRange(query: { since?: string; until?: string }): { since?: number; until?: number } {
  const [since, until] = [readTime('since', query.since), readTime('until', query.until)];
  if (since !== undefined && until !== undefined && since > until) {
    throw new GateError('invalid_request', 'since is later than until. Swap them.', { param: 'since' });
  }
  return { since, until };
}

function readTime(param: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const [, count, unit = ''] = AGE.exec(text) ?? [];
  if (count) return Date.now() - Number(count) * (UNIT_MS[unit] as number);
  // A plus sign that was not escaped in the URL arrives as a space.
  const instant = text.replace(/ (?=\d\d:\d\d$)/, '+');
  if (INSTANT.test(instant) && exists(instant)) return Date.parse(instant);
  throw new GateError('invalid_request', `${param} is not a time. Give ${FORMS}.`, { param });
}

/** `Date.parse` alone takes February 31 for a day in March. */
function exists(instant: string): boolean {
  const day = instant.slice(0, 10);
  return !Number.isNaN(Date.parse(instant)) && new Date(day).toISOString().startsWith(day);
}
