import { messageOf } from '../../src/core/errors.ts';
import type { Contestant } from './contestants.ts';
import type { Results } from './results.ts';
import type { PeerName, Workload } from './workloads/workload.ts';

/** What the measurements of one run share. */
export interface Run {
  upstream: string;
  peers: readonly PeerName[];
  seconds: number;
  rounds: number;
  warmUp: number;
  seed: number;
  /** Where a workload's CPU profile goes, if it is wanted. */
  profileFile?: (workload: Workload) => string;
  problems: Results['problems'];
}

/** A failure is noted and gives undefined, so that it costs the run only that figure. */
export async function attempt<Value>(
  { problems }: Pick<Run, 'problems'>,
  contestant: Contestant,
  during: string,
  work: () => Value | Promise<Value>,
): Promise<Value | undefined> {
  try {
    return await work();
  } catch (error) {
    problems.push({ contestant, during, cause: messageOf(error).replace(/\s+/g, ' ') });
    console.error(`${contestant} is left out of ${during}. ${messageOf(error)}`);
    return undefined;
  }
}

/** Callgate, and the peers that can do this workload's job. */
export function contestantsFor({ peers }: Run, workload: Workload): Contestant[] {
  return ['callgate', ...peers.filter((peer) => workload.peers?.includes(peer))];
}
