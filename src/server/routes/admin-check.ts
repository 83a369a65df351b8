import type { FastifyRequest } from 'fastify';
import { Type } from 'typebox';
import { GateError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/values.ts';
import { JsonNode } from '../../json/node.ts';
import { openCaller } from '../../policy/callers.ts';
import { findVersion, findVersions } from '../../registry/decisions.ts';
import { expressionValue } from '../../schema/expression/values.ts';
import { tokenLevel } from '../access.ts';
import type { App } from '../app-type.ts';
import type { Parts } from '../parts.ts';
import { sendJson } from '../send-json.ts';
import { CheckedArguments, CheckResult, checkResultText } from './tools.ts';

const config = { access: 'read' } as const;

const CheckRequest = Type.Object(
  {
    arguments: CheckedArguments,
    version: Type.Optional(Type.String({ description: 'An exact version. Absent means the default one.' })),
    caller: Type.Optional(
      Type.Object(
        { role: Type.Optional(Type.String()) },
        { additionalProperties: true, description: 'The `caller` of roles, rules and bindings.' },
      ),
    ),
  },
  { additionalProperties: false },
);

/** What an operator can check with a token and no app's key: the token itself, and a call. */
export function adminCheckRoutes(app: App, parts: Parts): void {
  const { settings } = parts.config;
  const isReadOnly = (request: FastifyRequest): boolean => tokenLevel(request, parts.config) === 'read';

  const token = {
    summary: 'Tell whether the token is the read-only one',
    tags: ['operations'],
    response: { 200: Type.Object({ read_only: Type.Boolean() }) },
  };
  app.get('/admin/token', { config, schema: token }, (request) => ({ read_only: isReadOnly(request) }));

  const schema = {
    summary: 'Check a call as any caller, with no model',
    description: "The tool's `verify` service is asked only for the admin token.",
    tags: ['registry'],
    params: Type.Object({ name: Type.String() }),
    body: CheckRequest,
    response: { 200: CheckResult },
  };
  app.post('/admin/tools/:name/check', { config, schema }, async (request, reply) => {
    const { name } = request.params;
    const { version, caller = {} } = request.body;
    if (version === undefined) findVersions(parts.registry.catalog, name);
    else findVersion(parts.registry.catalog, name, version);

    const body = JsonNode.parse(request.rawBody, 1);
    const context = expressionValue(body.get('caller')?.text() ?? '{}', caller) as JsonObject;
    const result = await checkResultText(parts, body, {
      caller: { ...openCaller(settings, ''), context, role: caller.role },
      requestId: request.id,
      selector: version === undefined ? name : `${name}@${version}`,
      skipVerify: isReadOnly(request),
    }).catch(blameRole);
    await sendJson(reply, result);
  });
}

/** The tool exists, so only its `roles` can have hidden it. */
function blameRole(error: unknown): never {
  if (!(error instanceof GateError) || error.code !== 'unknown_tool') throw error;
  const message = 'This caller may not use the tool. Set caller.role to one of its roles.';
  throw new GateError('invalid_request', message, { param: 'caller.role' });
}
