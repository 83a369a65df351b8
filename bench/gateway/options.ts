import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { positiveInteger } from '../../src/cli/options.ts';
import { CACHE } from './machine.ts';
import { PEERS } from './peers.ts';
import { allWorkloads, CORE_NAMES } from './workloads/table.ts';
import type { PeerName } from './workloads/workload.ts';

export interface Options {
  /** Names of workloads, `latency` and `start-up`. */
  only: string[];
  peers: PeerName[];
  seconds: number;
  rounds: number;
  warmUp: number;
  seed: number;
  out: string;
  profile?: true;
  from?: string;
}

export function readOptions(): Options {
  const everything = [...allWorkloads(1).map(({ name }) => name), 'latency', 'start-up'];
  const everyPeer = Object.keys(PEERS);
  const { all, only, peers, out, ...rest } = new Command('npm run bench --')
    .description("Measures the built gateway's CPU per request beside other gateways. Needs Linux and two cores.")
    .option('--all', 'every workload and every peer')
    .option(
      '--only <names>',
      'workloads, or their first words (default: the first four, and latency)',
      pick(everything),
    )
    .option('--peers <names>', `${everyPeer.join(', ')} or none (default: portkey,pipe)`, pick([...everyPeer, 'none']))
    .option('--seconds <seconds>', 'the length of a round', positiveInteger, 1)
    .option('--rounds <count>', 'the rounds that are measured', positiveInteger, 3)
    .option('--warm-up <seconds>', 'the load that each process gets first', positiveInteger, 8)
    .option('--seed <number>', "varies the requests' text", positiveInteger, 1)
    .option('--profile', 'profile Callgate during the rounds, which slows it, and print its costliest functions')
    .option('--out <folder>', 'where results.json, results.md, results.svg and profiles go', join(CACHE, 'results'))
    .option('--from <file>', 'measure nothing, and render an earlier results.json')
    .addHelpText('after', `\nWorkloads: ${everything.join(', ')}`)
    .parse()
    .opts();
  return {
    ...rest,
    only: only ?? (all ? everything : [...CORE_NAMES, 'latency']),
    peers: (peers ?? (all ? everyPeer : ['portkey', 'pipe'])).filter((name: string) => name !== 'none'),
    out: resolve(out),
  } as Options;
}

function pick(known: string[]): (list: string) => string[] {
  return (list) => {
    const picked = list.split(',').flatMap((word) => {
      const names = known.filter((name) => `${name}-`.startsWith(`${word.trim()}-`));
      if (names.length === 0) throw new InvalidArgumentError(`Choose from ${known.join(', ')}.`);
      return names;
    });
    return [...new Set(picked)];
  };
}
