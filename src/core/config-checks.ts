import { validateHeaderName, validateHeaderValue } from 'node:http';
import type { Config } from './config.ts';
import { isToken } from './config-variables.ts';
import { childPointer } from './pointer.ts';
import { selectionProblem } from './selection.ts';

/** Stops start-up. `words` follow the name of the place, and quote no value. */
export type Refuse = (path: string, words: string) => never;

/** What is wrong with the address of an upstream or a service. */
export function urlProblem(text: string): string | undefined {
  if (!/^https?:\/\/[^\s/]\S*$/i.test(text) || !URL.canParse(text)) return 'must be an http:// or https:// URL';
  const url = new URL(text);
  if (url.username || url.password) return 'must not hold credentials; give them as apiKey or in headers';
  return text.includes('#') ? 'must not have a # fragment' : undefined;
}

export function upstreamUrlProblem(text: string): string | undefined {
  const problem = urlProblem(text);
  if (problem) return problem;
  const route = /\/(chat\/completions|responses|messages)\/*$/i.exec(new URL(text).pathname)?.[1];
  return route && `must not end in /${route}, which Callgate adds itself; remove that part`;
}

/** The checks that a schema cannot make, since they compare one part of the file with another. */
export function crossCheck(config: Config, refuse: Refuse): void {
  checkLoops(config.settings.loops, '/loops', refuse);
  checkUpstreams(config, refuse);
  checkKeys(config, refuse);
  for (const [name, service] of config.services) {
    const path = childPointer('/services', name);
    if (service.url.includes('?')) refuse(`${path}/url`, 'must not have a query string');
    checkHeaders(service.headers, path, refuse);
  }
  const { notify } = config.approvals;
  if (notify && !config.services.has(notify.service)) {
    refuse('/approvals/notify/service', `names no service; ${choices([...config.services.keys()])}`);
  }
}

function checkUpstreams({ upstreams }: Config, refuse: Refuse): void {
  checkUnique(upstreams, '/upstreams', 'name', refuse);
  for (const [index, upstream] of upstreams.entries()) {
    const path = `/upstreams/${index}`;
    checkHeaders(upstream.headers, path, refuse);
    if (upstream.apiKey !== undefined) checkToken(upstream.apiKey, `${path}/apiKey`, refuse);
    if (upstream.deployments && !upstream.url.includes('{deployment}')) {
      refuse(`${path}/deployments`, 'needs a url that holds {deployment}');
    }
    for (const [position, fallback] of upstream.fallback.entries()) {
      const place = `${path}/fallback/${position}/upstream`;
      const target = upstreams.find(({ name }) => name === fallback.upstream);
      if (!target) refuse(place, `names no upstream; ${choices(upstreams.map(({ name }) => name))}`);
      if (!target.protocols.some((protocol) => upstream.protocols.includes(protocol))) {
        refuse(place, 'shares no protocol with this upstream, and nothing is translated');
      }
    }
  }
}

function checkKeys({ keys, settings, adminToken, readToken }: Config, refuse: Refuse): void {
  checkUnique(keys, '/keys', 'name', refuse);
  checkUnique(keys, '/keys', 'key', refuse);
  for (const [index, { key, loops, tools, inject }] of keys.entries()) {
    checkToken(key, `/keys/${index}/key`, refuse);
    if (key === adminToken || key === readToken) refuse(`/keys/${index}/key`, 'must differ from the admin tokens');
    checkLoops({ ...settings.loops, ...loops }, `/keys/${index}/loops`, refuse);
    for (const [member, selection] of Object.entries({ tools, inject })) {
      const problem = selectionProblem(selection);
      if (problem) refuse(`/keys/${index}/${member}`, problem);
    }
  }
}

function checkLoops({ warnAt, stopAt }: Config['settings']['loops'], path: string, refuse: Refuse): void {
  if (warnAt > stopAt) refuse(path, `has warnAt (${warnAt}) above stopAt (${stopAt}); lower warnAt`);
}

function checkUnique<Item>(items: readonly Item[], path: string, member: keyof Item & string, refuse: Refuse): void {
  const seen = new Map<unknown, number>();
  for (const [index, item] of items.entries()) {
    const first = seen.get(item[member]);
    if (first !== undefined) refuse(`${path}/${index}/${member}`, `repeats that of ${path.slice(1)}[${first}]`);
    seen.set(item[member], index);
  }
}

function checkToken(token: string, path: string, refuse: Refuse): void {
  if (!isToken(token)) refuse(path, 'must be printable ASCII without spaces, since it travels in a header');
}

function checkHeaders(headers: Readonly<Record<string, string>>, path: string, refuse: Refuse): void {
  for (const [name, value] of Object.entries(headers)) {
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      refuse(childPointer(`${path}/headers`, name), 'has a character that an HTTP header cannot hold');
    }
  }
}

function choices(names: string[]): string {
  return names.length > 0 ? `the file has ${names.join(', ')}` : 'the file has none';
}
