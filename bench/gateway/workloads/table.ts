import { completion } from './answers.ts';
import {
  chatRequest,
  lookupArguments,
  prose,
  type Size,
  tool,
  withEarlyQuestion,
  withImages,
  withResult,
} from './requests.ts';
import { KEY, SERIAL, turn, type Workload } from './workload.ts';

const SIZES = {
  small: { tools: 3, turns: 0 },
  agent: { tools: 40, turns: 30 },
  large: { tools: 100, turns: 300 },
  stream: { tools: 3, turns: 0, stream: true },
} satisfies Record<string, Size>;
const { small, agent, stream } = SIZES;
const FORTY_TOOLS = { tools: 40, turns: 0 };
const NOTE = { note: { type: 'string' } };

export const CORE_NAMES: readonly string[] = Object.keys(SIZES);

export function allWorkloads(seed: number): Workload[] {
  return [core, protocols, injection, mistakes, checks, stores, shapes, admin].flatMap((rows) => rows(seed));
}

/** The first 40 form the toolset `lookups`. */
export function registry(count: number, seed: number): object[] {
  return Array.from({ length: count }, (_, n) => ({ ...tool(n, seed), toolsets: [n < 40 ? 'lookups' : 'others'] }));
}

function core(seed: number): Workload[] {
  const peers = ['portkey', 'litellm', 'pipe', 'nginx'] as const;
  return [
    { name: 'small', about: '2.5 KB, 3 tools', peers, ...turn(small, seed) },
    { name: 'agent', about: '127 KB, 40 tools', peers, ...turn(agent, seed) },
    { name: 'large', about: '1 MB, 100 tools', peers, ...turn(SIZES.large, seed) },
    { name: 'stream', about: 'About 225 events', peers, ...turn(stream, seed) },
  ];
}

function protocols(seed: number): Workload[] {
  return (['responses', 'messages'] as const).flatMap((protocol) =>
    Object.entries(SIZES).map(([baseline, size]) => ({
      name: `${protocol}-${baseline}`,
      about: `On /v1/${protocol}`,
      baseline,
      atMost: 1.25,
      peers: ['portkey'],
      ...turn(size, seed, { protocol }),
    })),
  );
}

function injection(seed: number): Workload[] {
  const injected = (name: string, baseline: string, size: Size): Workload => ({
    name,
    about: '40 of 10,000 registered tools are injected',
    baseline,
    atMost: 1.2,
    ...turn(size, seed),
    body: () => ({ ...chatRequest(size, seed), tools: undefined }),
    headers: { 'x-callgate-tools': 'lookups' },
    tools: () => registry(10_000, seed),
  });
  return [
    { name: 'forty-tools', about: 'The app sends 40 tools and no history', ...turn(FORTY_TOOLS, seed) },
    injected('inject-small', 'forty-tools', FORTY_TOOLS),
    injected('inject-agent', 'agent', agent),
  ];
}

function mistakes(seed: number): Workload[] {
  const repair = (name: string, about: string, note?: string): Workload => ({
    name,
    about: `A fence, a trailing comma and a quoted number in ${about}`,
    baseline: 'small',
    ...turn(small, seed, { sent: `\`\`\`json\n${lookupArguments({ limit: '3', note }).slice(0, -1)},}\n\`\`\`` }),
    body: () => chatRequest(small, seed, note ? NOTE : {}),
    outcome: 'repaired',
  });
  const correction = (baseline: 'small' | 'large'): Workload => ({
    name: `correction-${baseline}`,
    about: 'A bad date, then a good call',
    baseline,
    ...turn(SIZES[baseline], seed, { sent: lookupArguments({ date: 'yesterday' }) }),
    corrected: { after: 'yesterday', answer: turn(small, seed).answer },
    outcome: 'reprompted',
  });
  return [
    repair('repair-small', '90 bytes'),
    repair('repair-large', '200 KB', prose(200_000, seed)),
    correction('small'),
    correction('large'),
  ];
}

function checks(seed: number): Workload[] {
  const rules = [
    ['args.limit > 8', 'reject'],
    ["args.symbol == 'GME' && caller.tenant != 'acme'", 'reject'],
    ["args.fields.exists(field, field == 'volume')", 'approve'],
  ].map(([when, then]) => ({ when, then }));
  const policy: Workload = {
    name: 'policy',
    about: 'A key, a role, a binding and three rules',
    baseline: 'small',
    atMost: 1.3,
    ...turn(small, seed, { sent: lookupArguments({}) }),
    config: {
      keys: [{ name: 'bench', key: KEY, context: { role: 'trader', tenant: 'acme', desk: 7 } }],
      roles: { trader: { instructions: 'Quote closing prices only.' } },
    },
    tools: () => [{ ...tool(0, seed), roles: ['trader'], bind: { page: 'caller.desk' }, rules }],
    contains: ['\\"page\\":7'],
  };
  const grounding = (baseline: 'small' | 'large'): Workload => ({
    name: `grounding-${baseline}`,
    about: 'Two arguments are looked up in the conversation',
    baseline,
    ...turn(SIZES[baseline], seed),
    body: () => withEarlyQuestion(chatRequest(SIZES[baseline], seed)),
    tools: () => [{ ...tool(0, seed), grounded: ['/symbol', '/date'] }],
  });
  const answerCheck = (baseline: 'small' | 'large'): Workload => ({
    name: `amounts-${baseline}`,
    about: "A reply's amount is checked against a tool's result",
    baseline,
    ...turn(SIZES[baseline], seed),
    body: () => withResult(chatRequest(SIZES[baseline], seed), { close: 231.45 }),
    answer: () => completion({ content: 'AAPL closed at $231.45.' }, 'stop'),
    tools: () => [{ ...tool(0, seed), answer: { amounts: ['/close'] } }],
    contains: ['$231.45'],
  });
  return [policy, grounding('small'), grounding('large'), answerCheck('small'), answerCheck('large')];
}

function stores(seed: number): Workload[] {
  const plain = turn(small, seed);
  const config = { keys: [{ name: 'bench', key: KEY, limits: { requestsPerMinute: 1e9, tokensPerDay: 1e12 } }] };
  return [
    { name: 'redis', about: 'The store is Redis', baseline: 'small', ...plain, redis: true },
    { name: 'redis-budget', about: 'Two budgets in Redis', baseline: 'small', ...plain, redis: true, config },
    { name: 'unrecorded', about: 'Small, without audit and metrics', ...plain, withoutTelemetry: true },
    { name: 'recorded', about: 'Small, with audit and metrics', baseline: 'unrecorded', atMost: 1.2, ...plain },
  ];
}

function shapes(seed: number): Workload[] {
  const peers = ['portkey'] as const;
  const newSchemas = (baseline: 'small' | 'agent'): Workload => ({
    name: `new-schemas-${baseline}`,
    about: 'No schema has been seen before',
    baseline,
    peers,
    ...turn(SIZES[baseline], seed),
    body: () => chatRequest(SIZES[baseline], seed, { page: { type: 'integer', maximum: SERIAL } }),
  });
  const argument = (kilobytes: number): Workload => ({
    name: `argument-${kilobytes}kb`,
    about: `A ${kilobytes} KB argument in four-character deltas`,
    peers,
    connections: 2,
    ...turn(stream, seed, { sent: lookupArguments({ note: prose(kilobytes * 1000, seed) }) }),
    body: () => chatRequest(stream, seed, NOTE),
  });
  const images = (megabytes: number): Workload => ({
    name: `images-${megabytes}mb`,
    about: `${megabytes} MB of images`,
    peers,
    connections: 2,
    ...turn(small, seed),
    body: () => withImages(chatRequest(small, seed), megabytes, seed),
  });
  const paced: Workload = {
    name: 'paced',
    about: 'The stream at one event per packet',
    peers: ['portkey', 'pipe', 'nginx'],
    ...turn(stream, seed),
    paced: true,
  };
  return [newSchemas('small'), newSchemas('agent'), paced, argument(2), argument(200), images(1), images(10)];
}

function admin(seed: number): Workload[] {
  const { answer, ...earlier } = turn(small, seed);
  const trail = { answer, earlier, connections: 1 };
  const list = (count: number): Workload => ({
    name: `admin-tools-${count}`,
    about: `The first page of ${count.toLocaleString('en')} tools`,
    path: '/admin/tools',
    tools: () => registry(count, seed),
    contains: ['"name":"lookup_'],
    connections: 1,
  });
  const publish: Workload = {
    name: 'admin-publish',
    about: 'A new tool is published',
    path: '/admin/tools',
    body: () => tool(SERIAL, seed),
    status: 201,
    contains: ['"name":"lookup_'],
    connections: 1,
  };
  return [
    list(10),
    list(10_000),
    publish,
    { name: 'admin-requests', about: 'A page of the trail', path: '/admin/requests', contains: ['lookup_0'], ...trail },
    { name: 'admin-stats', about: 'The statistics', path: '/admin/stats', contains: ['passed'], ...trail },
  ];
}
