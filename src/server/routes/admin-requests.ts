import { type TOptional, type TString, Type } from 'typebox';
import { GateError } from '../../core/errors.ts';
import type { Found } from '../../telemetry/audit/audit-reader.ts';
import type { Telemetry } from '../../telemetry/telemetry.ts';
import type { App } from '../app-type.ts';
import { DEFAULT_PAGE_SIZE, NO_OTHER_FILTERS, Page, type PageOf, PageQuery, pageOf } from '../paging.ts';
import { Mode, Outcome, Protocol, RequestView, requestView } from './request-view.ts';
import { RangeQuery, readRange } from './time-range.ts';

const text = (description: string): TOptional<TString> => Type.Optional(Type.String({ description }));

const FilterQuery = {
  outcome: Type.Optional(Outcome),
  mode: Type.Optional(Mode),
  protocol: Type.Optional(Protocol),
  key: text("A key's name."),
  model: text('The model that was asked for, or one that answered.'),
  error: text('An error code, or `provider_error`.'),
  approval: text("An approval's id."),
  tool: text('A tool that was called in any attempt. `(unknown)` finds invented names.'),
  field: text('A field with a fault, such as `/amount`.'),
  keyword: text("A fault's keyword, such as `required`."),
  repair: text('A kind of repair, such as `trailing_comma`.'),
};

const Change = Type.Object({
  id: Type.String(),
  time: Type.String(),
  action: Type.String(),
  subject: Type.String(),
  by: Type.Optional(Type.String()),
});

export function adminRequestRoutes(app: App, telemetry: Telemetry): void {
  const tags = ['audit'];
  const config = { access: 'read' } as const;
  app.get(
    '/admin/requests',
    {
      config,
      schema: {
        summary: 'List requests, newest first',
        description: 'A long search may give a short or empty page. Go on from `next` while `has_more` is true.',
        tags,
        querystring: Type.Object({ ...PageQuery, ...RangeQuery, ...FilterQuery }, NO_OTHER_FILTERS),
        response: { 200: Page(RequestView) },
      },
    },
    async ({ query: { limit = DEFAULT_PAGE_SIZE, after, ...query } }) => {
      const filter = { ...query, since: undefined, until: undefined, ...readRange(query) };
      return requestPage(await (await telemetry.audit()).list(filter, { limit, after }));
    },
  );

  app.get(
    '/admin/requests/follow',
    {
      config,
      schema: {
        summary: 'List the requests that have ended since the last call, oldest first',
        description: 'Start without `after`, which gives only a `next`. Then poll with the latest `next`.',
        tags,
        querystring: Type.Object(
          { limit: PageQuery.limit, after: text('The last `next`.'), ...FilterQuery },
          NO_OTHER_FILTERS,
        ),
        response: { 200: Page(RequestView) },
      },
    },
    async ({ query: { limit = DEFAULT_PAGE_SIZE, after, ...filter } }) =>
      requestPage(await (await telemetry.audit()).follow(filter, { limit, after })),
  );

  app.get(
    '/admin/requests/:id',
    {
      config,
      schema: {
        summary: 'Read a request and its attempts',
        tags,
        params: Type.Object({ id: Type.String({ maxLength: 100, description: 'Its `x-callgate-request-id`.' }) }),
        response: { 200: RequestView },
      },
    },
    async ({ params: { id } }) => {
      const record = await (await telemetry.audit()).get(id);
      if (record) return requestView(record);
      const cure = 'It may not have ended yet, or may be past audit.days or audit.maxBytes.';
      throw new GateError('not_found', `The audit trail has no request with this id. ${cure}`);
    },
  );

  app.get(
    '/admin/changes',
    {
      config,
      schema: {
        summary: 'List changes to tools and keys, and decisions on approvals, newest first',
        tags,
        querystring: Type.Object(PageQuery, NO_OTHER_FILTERS),
        response: { 200: Page(Change) },
      },
    },
    async ({ query: { limit = DEFAULT_PAGE_SIZE, after } }) => {
      const changes = await (await telemetry.audit()).changes({ limit: limit + 1, after });
      const views = changes.map((change) => ({ ...change, time: new Date(change.time).toISOString() }));
      return pageOf(views, limit, ({ id }) => id);
    },
  );
}

function requestPage({ records, more, next }: Found): PageOf<RequestView> {
  return { data: records.map(requestView), has_more: more, next };
}
