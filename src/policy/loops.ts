import type { History, PastCall, ResultEntry } from '../core/history.ts';
import type { Call } from '../core/turn.ts';
import { canonicalJson } from '../json/canonical-json.ts';
import { JsonNode } from '../json/node.ts';

/** In turns. */
const LONGEST_CYCLE = 4;

/** One turn's calls and their results. Each form of it is worked out only if the cheaper ones matched. */
class Round {
  readonly calls: Pick<PastCall, 'id' | 'name' | 'arguments'>[] = [];
  readonly results: ResultEntry[] = [];
  #asked: string[] | undefined;
  #answered: string | undefined;

  /** A skipped call is in no later request, so counting it would break every run of repeats. */
  get reachedApp(): boolean {
    return this.calls.length > 0 && !this.results[0]?.fromRule;
  }

  asksLike(other: Round): boolean {
    if (this.calls.length !== other.calls.length || this.#names() !== other.#names()) return false;
    return this.#questions().toSorted().join() === other.#questions().toSorted().join();
  }

  repeats(other: Round): boolean {
    return this.asksLike(other) && this.#answers() === other.#answers();
  }

  #names(): string {
    return this.calls
      .map(({ name }) => name)
      .sort()
      .join();
  }

  #questions(): string[] {
    this.#asked ??= this.calls.map((call) => `${call.name}(${canonicalJson(call.arguments)})`);
    return this.#asked;
  }

  #answers(): string {
    if (this.#answered === undefined) {
      const asked = new Map(this.calls.map(({ id }, index) => [id, this.#questions()[index]]));
      const pairs = this.results.map((result) => `${asked.get(result.callId)}\0${result.text}\0${attachments(result)}`);
      this.#answered = pairs.sort().join('\0');
    }
    return this.#answered;
  }
}

/**
 * How many times in a row `calls`, alone or as part of a short cycle, have come back with the same results since the
 * last user message, up to `limit`. Pass the calls as the app would get them, since that is how the history has them.
 */
export function countRepeats(history: History, calls: readonly Call[], limit: number): number {
  const source = roundsOf(history);
  const rounds: (Round | undefined)[] = [];
  const round = (back: number): Round | undefined => {
    while (rounds.length <= back) rounds.push(source.next().value);
    return rounds[back];
  };
  if (!round(0)) return 0;
  const next = new Round();
  for (const call of calls) next.calls.push(call);

  let most = 0;
  for (let period = 1; period <= LONGEST_CYCLE && most < limit; period++) {
    if (!round(period - 1)?.asksLike(next)) continue;
    let length = period;
    while (length < limit * period && round(length)?.repeats(round(length - period) as Round)) length++;
    most = Math.max(most, Math.floor(length / period));
  }
  source.return(undefined);
  return Math.min(most, limit);
}

/** A result's parts other than text, such as a screenshot. Clients move `cache_control` on with every turn. */
function attachments({ written }: ResultEntry): string {
  if (written?.toString('latin1', 0, 1) !== '[') return '';
  return JsonNode.parse(written, 2)
    .children()
    .filter((part) => !part.get('text'))
    .flatMap((part) => (part.kind === 'object' ? part.children() : part))
    .filter(({ key }) => key !== 'cache_control')
    .map((member) => member.text())
    .join();
}

/** Newest first, back to the last user message. */
function* roundsOf(history: History): Generator<Round, undefined> {
  let round = new Round();
  for (const entry of history.backwards()) {
    if (entry.role === 'user') break;
    if (entry.role === 'assistant') for (const call of entry.calls) round.calls.push(call);
    if (entry.role !== 'tool') continue;
    if (round.calls.length > 0) {
      if (round.reachedApp) yield round;
      round = new Round();
    }
    round.results.push(entry);
  }
  if (round.reachedApp) yield round;
}
