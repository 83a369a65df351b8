import { type Static, Type } from 'typebox';
import { KeyGrantSchema } from '../../core/config-file.ts';
import { GateError } from '../../core/errors.ts';
import { selectionProblem } from '../../core/selection.ts';
import type { KeyInfo } from '../../policy/keys.ts';
import { keyWarnings } from '../../registry/warnings.ts';
import type { App } from '../app-type.ts';
import { DEFAULT_PAGE_SIZE, Page, PageQuery, pageOf } from '../paging.ts';
import type { Parts } from '../parts.ts';

const Key = Type.Object(
  {
    id: Type.String(),
    source: Type.Enum(['file', 'api']),
    created_at: Type.Optional(Type.String()),
    ...KeyGrantSchema.properties,
  },
  { title: 'Key' },
);

const NewKey = Type.Object({
  key: Type.String({ description: 'The secret. It is never shown again.' }),
  ...Key.properties,
  warnings: Type.Array(Type.String(), { description: 'What may keep the key from working as meant.' }),
});

const NO_PROVIDER_KEY =
  "Every request now needs a gateway key, and no client's key is passed on. If the provider needs one, give its upstream an apiKey.";

function view({ id, source, createdAt, grant }: KeyInfo): Static<typeof Key> {
  const created = createdAt === undefined ? undefined : new Date(createdAt).toISOString();
  return { id, source, created_at: created, ...(grant as Static<typeof KeyGrantSchema>) };
}

export function adminKeyRoutes(app: App, { keys, registry, telemetry }: Parts): void {
  const tags = ['keys'];
  app.get(
    '/admin/keys',
    {
      config: { access: 'read' },
      schema: {
        summary: 'List keys, without their secrets',
        tags,
        querystring: Type.Object(PageQuery),
        response: { 200: Page(Key) },
      },
    },
    async ({ query: { limit = DEFAULT_PAGE_SIZE, after } }) => {
      const rest = (await keys.list()).filter(({ id }) => after === undefined || id < after);
      return pageOf(rest.map(view), limit, ({ id }) => id);
    },
  );

  app.post(
    '/admin/keys',
    {
      config: { access: 'admin' },
      schema: { summary: 'Create a key', tags, body: KeyGrantSchema, response: { 201: NewKey } },
    },
    async (request, reply) => {
      for (const param of ['tools', 'inject'] as const) {
        const problem = selectionProblem(request.body[param]);
        if (problem) throw new GateError('invalid_request', `${param} ${problem}`, { param });
      }
      const wasOpen = !keys.required;
      const { info, key } = await keys.create(request.body);
      telemetry.change({ action: 'key.create', subject: info.grant.name });
      const warnings = keyWarnings(registry.catalog, info.grant);
      if (wasOpen) warnings.push(NO_PROVIDER_KEY);
      return reply
        .code(201)
        .header('cache-control', 'no-store')
        .send({ key, ...view(info), warnings });
    },
  );

  app.delete(
    '/admin/keys/:name',
    {
      config: { access: 'admin' },
      schema: {
        summary: 'Revoke a key',
        tags,
        params: Type.Object({ name: KeyGrantSchema.properties.name }),
        response: { 200: Type.Object({ name: Type.String(), revoked: Type.Boolean() }) },
      },
    },
    async ({ params: { name } }) => {
      await keys.revoke(name);
      telemetry.change({ action: 'key.revoke', subject: name });
      return { name, revoked: true };
    },
  );
}
