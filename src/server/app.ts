import { fileURLToPath } from 'node:url';
import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox';
import Fastify, { errorCodes, type FastifyReply, type FastifyRequest } from 'fastify';
import { GateError } from '../core/errors.ts';
import { newOrderedId } from '../core/ids.ts';
import { excerpt } from '../core/values.ts';
import { chat } from '../protocols/chat/chat.ts';
import type { Protocol } from '../protocols/protocol.ts';
import { guardRoutes } from './access.ts';
import type { App } from './app-type.ts';
import { acceptJsonBody, parseBody, wrongType } from './body-parsers.ts';
import type { Drain } from './drain.ts';
import { errorResponse, knownError } from './error-response.ts';
import { HeldBytes, Lease } from './held-bytes.ts';
import { describeRoutes } from './openapi.ts';
import type { Parts } from './parts.ts';
import { pathSlip } from './path-slip.ts';
import { closeWithConnection } from './pipelined.ts';
import { RateLimits } from './rate-limits.ts';
import { routeSerializer } from './route-serializer.ts';
import { routeValidator } from './route-validator.ts';
import { adminApprovalRoutes } from './routes/admin-approvals.ts';
import { adminCheckRoutes } from './routes/admin-check.ts';
import { adminKeyRoutes } from './routes/admin-keys.ts';
import { adminToolRoutes } from './routes/admin-tools.ts';
import { gateRoutes, PROTOCOLS } from './routes/gate.ts';
import { healthRoutes } from './routes/health.ts';
import { passThroughRoutes } from './routes/pass-through.ts';
import { runRoute } from './routes/run.ts';
import { telemetryRoutes } from './routes/telemetry.ts';
import { toolRoutes } from './routes/tools.ts';
import { uiRoutes } from './routes/ui.ts';

/** The same folder from src/ and from dist/. `npm run build:ui` fills it. */
const UI_FOLDER = fileURLToPath(new URL('../../dist/ui', import.meta.url));

/** Assembles the routes. Listening and shutting down are in gateway.ts. */
export async function buildApp(parts: Parts, drain: Drain): Promise<App> {
  const { config, log, keys } = parts;
  const sendError = (error: unknown, request: FastifyRequest, reply: FastifyReply): void => {
    const { status, headers, body } = errorResponse(knownError(error, log, request.id), protocolOf(request));
    discardBody(request, reply, config.timeouts.readStallSeconds);
    reply.code(status).headers(headers).header('x-callgate-request-id', request.id).send(body);
  };
  const app = Fastify({
    http: { ServerResponse: drain.Response },
    genReqId: () => newOrderedId('req'),
    keepAliveTimeout: config.timeouts.idleSeconds * 1000,
    return503OnClosing: false,
    routerOptions: { maxParamLength: 1024 },
    frameworkErrors: sendError,
  }).withTypeProvider<TypeBoxTypeProvider>();

  const heldBytes = new HeldBytes(config.limits.heldBytes);
  for (const name of ['caller', 'rawBody', 'lease']) app.decorateRequest(name);
  app.addHook('onRequest', (request, reply, done) => {
    const lease = new Lease(heldBytes);
    request.lease = lease;
    reply.header('x-callgate-request-id', request.id).raw.on('close', () => lease.release());
    if (!reply.raw.socket) closeWithConnection(reply.raw);
    done();
  });
  app.setValidatorCompiler(routeValidator);
  app.setSerializerCompiler(routeSerializer);
  app.setErrorHandler((error, request, reply) =>
    sendError(error instanceof errorCodes.FST_ERR_CTP_INVALID_MEDIA_TYPE ? wrongType(request) : error, request, reply),
  );
  app.setNotFoundHandler((request) => {
    const [path = ''] = request.url.split('?', 1);
    const cure = "The base URL of OpenAI's SDK ends in /v1, and /docs lists the routes.";
    const slip = pathSlip(request.method, path);
    throw new GateError('not_found', slip ?? `There is no route ${request.method} ${excerpt(path)}. ${cure}`);
  });
  acceptJsonBody(app, config, parseBody);
  const rateLimits = await RateLimits.open(app, parts.store);
  guardRoutes(app, config, keys, rateLimits);
  await describeRoutes(app);

  gateRoutes(app, { ...parts, rateLimits });
  toolRoutes(app, parts);
  runRoute(app, parts);
  passThroughRoutes(app, parts);
  adminToolRoutes(app, parts);
  adminKeyRoutes(app, parts);
  adminApprovalRoutes(app, parts);
  adminCheckRoutes(app, parts);
  uiRoutes(app, UI_FOLDER);
  telemetryRoutes(app, parts);
  healthRoutes(app, parts, () => drain.announced);
  return app;
}

/** Whose error shape the client expects. Anthropic's clients name their API version on every route. */
function protocolOf({ url, headers }: FastifyRequest): Protocol {
  const anthropic = headers['anthropic-version'] !== undefined || url.startsWith('/v1/messages');
  return (anthropic && PROTOCOLS.find(({ name }) => name === 'messages')) || chat;
}

/** A client that is still sending would lose the error if the connection closed, so Node reads on for a while. */
function discardBody({ raw }: FastifyRequest, reply: FastifyReply, seconds: number): void {
  reply.removeHeader('connection');
  if (raw.complete || raw.destroyed) return;
  const timer = setTimeout(() => raw.socket.destroy(), seconds * 1000).unref();
  raw.once('close', () => clearTimeout(timer)).resume();
}
