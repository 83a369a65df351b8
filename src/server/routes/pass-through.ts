import type {} from '@fastify/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Config, ProtocolName } from '../../core/config.ts';
import { GateError } from '../../core/errors.ts';
import { excerpt } from '../../core/values.ts';
import { bodyModel } from '../../outbound/body-model.ts';
import { listModels } from '../../outbound/list-models.ts';
import { findPassThrough, OPENAI, type PassThrough } from '../../outbound/pass-through-table.ts';
import type { Providers } from '../../outbound/providers.ts';
import type { Upstream } from '../../outbound/upstream.ts';
import type { App } from '../app-type.ts';
import { acceptAnyBody } from '../body-parsers.ts';
import { ClientConnection } from '../client-connection.ts';
import { pathSlip } from '../path-slip.ts';
import { queryOf } from '../query.ts';

interface Dependencies {
  readonly providers: Providers;
  readonly config: Config;
}

export function passThroughRoutes(app: App, dependencies: Dependencies): void {
  const { providers, config } = dependencies;

  app.get(
    '/v1/models',
    { config: { access: 'key' }, schema: { summary: 'List the models that the caller can reach', tags: ['models'] } },
    async (request, reply) => {
      const protocols = protocolsOf(request);
      const [first, second] = providers.speaking(protocols);
      if (first && !second && !first.choosy) {
        return forward(request, reply, dependencies, { upstream: first, path: '/models', protocols, repeatable: true });
      }
      return listModels(providers, protocols, askOf(request, new ClientConnection(request, reply, config), config));
    },
  );

  // A scope of its own, so that bodies of any type stay bytes.
  app.register(async (scope) => {
    acceptAnyBody(scope, config);
    scope.all<{ Body: Buffer | undefined }>(
      '/v1/*',
      {
        config: { access: 'key' },
        schema: { hide: true },
        preParsing: async (request) => void admit(request),
      },
      async (request, reply) => {
        const { route, path } = admit(request);
        const protocols = route.protocols ?? protocolsOf(request);
        let model: string | undefined;
        if (route.modelIn === 'path') model = decodeURIComponent(path.slice('/models/'.length));
        else if (route.modelIn && request.body && providers.speaking(protocols)[0]?.choosy) {
          model = await bodyModel(request.body, request.headers['content-type']);
        }
        const upstream = providers.route(protocols, model);
        const repeatable = !route.account || request.method === 'GET';
        return forward(request, reply, dependencies, { upstream, model, path, protocols, repeatable });
      },
    );
  });
}

/** Runs before the body is read. */
function admit(request: FastifyRequest): { route: PassThrough; path: string } {
  const [fullPath = ''] = request.url.split('?', 1);
  const path = fullPath.slice('/v1'.length);
  const route = fullPath.startsWith('/v1/') ? findPassThrough(request.method, path) : undefined;
  const asked = `${request.method} ${excerpt(fullPath)}`;
  if (!route && /^\/tools(?:\/|$)/.test(path)) {
    const cure = 'Use GET /v1/tools, POST /v1/tools/check or POST /v1/tools/run.';
    throw new GateError('not_found', `There is no route ${asked}. ${cure}`);
  }
  if (!route) {
    const cure = 'Use /v1/chat/completions, /v1/responses or /v1/messages, or call the provider directly.';
    const refusal = `${asked} is not passed on: it might return an unchecked call. ${cure}`;
    throw new GateError('unsupported_route', pathSlip(request.method, fullPath) ?? refusal);
  }
  if (route.account && request.caller.key !== undefined) {
    const cure = 'Call the provider directly, with a provider key of your own.';
    throw new GateError('forbidden', `${asked} would use the gateway's provider account. ${cure}`);
  }
  return { route, path };
}

/** Anthropic and OpenAI share some paths, and only this header tells their clients apart. */
function protocolsOf(request: FastifyRequest): readonly ProtocolName[] {
  return request.headers['anthropic-version'] ? ['messages'] : OPENAI;
}

function askOf(request: FastifyRequest, { cancellation }: ClientConnection, config: Config) {
  return {
    query: queryOf(request),
    headers: request.headers,
    forwardClientKey: request.caller.key === undefined,
    cancellation,
    deadline: Date.now() + config.timeouts.deadlineSeconds * 1000,
  };
}

interface Destination {
  readonly upstream: Upstream;
  readonly model?: string | undefined;
  readonly path: string;
  readonly protocols: readonly ProtocolName[];
  readonly repeatable: boolean;
}

/** There is no fallback: another model's embeddings, for one, would be silently incompatible. */
async function forward(
  request: FastifyRequest,
  reply: FastifyReply,
  { providers, config }: Dependencies,
  { upstream, model = '', path, protocols: [protocol = 'chat'], repeatable }: Destination,
): Promise<void> {
  const client = new ClientConnection(request, reply, config);
  try {
    await providers.askOne(
      {
        ...askOf(request, client, config),
        method: request.method === 'HEAD' ? 'GET' : request.method,
        protocol,
        path,
        body: () => (Buffer.isBuffer(request.body) ? [request.body] : []),
        read: (head) => client.relay(head),
        mayRestart: () => repeatable && !client.started,
        backpressure: client,
        spent: { retries: 0 },
      },
      { upstream, model, chosen: true },
    );
  } catch (error) {
    if (!client.started) throw error;
    client.breakOff();
  }
  reply.hijack();
}
