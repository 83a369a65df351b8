import { isIPv4, isIPv6 } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import type { Config } from '../core/config.ts';
import { UsageError } from '../core/errors.ts';

/** A gateway that is its own upstream would pass one request to itself without end. */
export function refuseOwnAddress({ upstreams, port }: Config, listening: string): void {
  for (const { name, url } of upstreams) {
    const target = new URL(url);
    const targetPort = Number(target.port || (target.protocol === 'https:' ? 443 : 80));
    if (targetPort !== port || !addressesOf(target.hostname).some((address) => accepts(listening, address))) continue;
    const cure = "Give it the provider's address. If the provider uses this port too, set CALLGATE_PORT to another.";
    throw new UsageError(`The upstream "${name}", ${target.origin}, is Callgate's own address. ${cure}`);
  }
}

/** Where a connection to a URL's host may arrive. No name is looked up, so that start-up never waits for DNS. */
function addressesOf(host: string): string[] {
  if (/(?:^|\.)localhost\.?$/.test(host)) return ['127.0.0.1', '::1'];
  if (host === '0.0.0.0') return ['127.0.0.1'];
  if (host === '[::]') return ['::1'];
  return [host.replace(/^\[(.*)\]$/, '$1')];
}

function accepts(listening: string, address: string): boolean {
  if (listening === '::') return isThisMachine(address);
  if (listening === '0.0.0.0') return !isIPv6(address) && isThisMachine(address);
  return address === listening;
}

function isThisMachine(address: string): boolean {
  if (address === '::1' || (isIPv4(address) && address.startsWith('127.'))) return true;
  const interfaces = Object.values(networkInterfaces()).flat();
  return address === hostname().toLowerCase() || interfaces.some((each) => each?.address === address);
}
