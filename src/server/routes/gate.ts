import type { FastifyReply, FastifyRequest } from 'fastify';
import { GateError } from '../../core/errors.ts';
import { nextBatch } from '../../core/next-batch.ts';
import type { RequestRecord } from '../../core/request-record.ts';
import { excerpt } from '../../core/values.ts';
import { countTokens, passGate, recordError } from '../../gate/gate.ts';
import type { Visit } from '../../gate/visit.ts';
import { chat } from '../../protocols/chat/chat.ts';
import { messages } from '../../protocols/messages/messages.ts';
import type { Protocol } from '../../protocols/protocol.ts';
import { responses } from '../../protocols/responses/responses.ts';
import type { App } from '../app-type.ts';
import { acceptJsonBody } from '../body-parsers.ts';
import { ClientConnection } from '../client-connection.ts';
import { errorResponse, knownError } from '../error-response.ts';
import type { Parts } from '../parts.ts';
import { queryOf } from '../query.ts';
import type { RateLimits } from '../rate-limits.ts';
import { gateSchema } from './gate-schema.ts';

export const PROTOCOLS: readonly Protocol[] = [chat, responses, messages];

interface Dependencies extends Parts {
  readonly rateLimits: RateLimits;
}

const CLIENT_CLOSED = 499;

export function gateRoutes(app: App, parts: Dependencies): void {
  // A scope of its own, so that bodies stay bytes: each protocol reads no more of them than it must.
  app.register(async (scope) => {
    acceptJsonBody(scope, parts.config, () => undefined);
    const options = { config: { access: 'key' }, validatorCompiler: () => () => true } as const;
    for (const protocol of PROTOCOLS) {
      scope.post(`/v1${protocol.path}`, { ...options, schema: gateSchema(protocol, false) }, (request, reply) => {
        const traceparent = request.headers.traceparent?.toString();
        void answer(parts, protocol, request, reply, passGate).then((record) =>
          parts.telemetry.record(record, traceparent),
        );
      });
      if (!protocol.countPath) continue;
      scope.post(`/v1${protocol.countPath}`, { ...options, schema: gateSchema(protocol, true) }, (request, reply) => {
        void answer(parts, protocol, request, reply, countTokens);
      });
    }
  });
}

/** Never rejects: whatever goes wrong goes to the client and into the record. */
async function answer(
  parts: Dependencies,
  protocol: Protocol,
  request: FastifyRequest,
  reply: FastifyReply,
  work: typeof passGate,
): Promise<RequestRecord> {
  const started = performance.now();
  const client = new ClientConnection(request, reply.hijack(), parts.config);
  const record = newRecord(protocol, request);
  try {
    await nextBatch();
    const visit = visitOf(parts, protocol, request, client);
    record.model = excerpt(visit.request.model);
    record.stream = visit.request.stream;
    if (request.caller.key?.limits) await parts.rateLimits.ofSpender(request, visit.request.user);
    await work(parts, visit, record);
  } catch (thrown) {
    const error = knownError(thrown, parts.log, request.id);
    // In observe mode, the client may have had its answer already.
    if (!reply.raw.writableEnded) record.status = error.status;
    recordError(record, error);
    client.fail(error, errorResponse(error, protocol));
  }
  if (client.cancellation.reason)
    Object.assign(record, { outcome: 'cancelled', status: CLIENT_CLOSED, error: undefined });
  record.totalMs = performance.now() - started;
  return record;
}

function visitOf(
  { config, keys }: Parts,
  protocol: Protocol,
  request: FastifyRequest,
  client: ClientConnection,
): Visit {
  const { id, rawBody: body, headers, caller } = request;
  if (!body?.length) throw new GateError('invalid_request', 'The request has no body. Send a JSON object.');
  return {
    id,
    protocol,
    body,
    request: protocol.readRequest(body, config.limits, (bytes) => client.hold(bytes)),
    headers,
    query: queryOf(request),
    caller,
    authenticate: () => keys.authenticate(headers),
    client,
  };
}

function newRecord(protocol: Protocol, { id, caller }: FastifyRequest): RequestRecord {
  return {
    id,
    time: Date.now(),
    protocol: protocol.name,
    key: caller.key?.name,
    role: caller.role,
    model: '',
    stream: false,
    mode: caller.settings.mode,
    outcome: 'failed',
    status: 200,
    // Stated here, so that every record has one shape and the code that counts them stays optimised.
    error: undefined,
    approval: undefined,
    notes: undefined,
    attempts: [],
    prepareMs: 0,
    totalMs: 0,
  };
}
