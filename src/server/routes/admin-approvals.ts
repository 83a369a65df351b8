import { Type } from 'typebox';
import { APPROVAL_STATUSES, approvalView } from '../../policy/approval.ts';
import { unknownApproval } from '../../policy/approvals.ts';
import type { App } from '../app-type.ts';
import { DEFAULT_PAGE_SIZE, NO_OTHER_FILTERS, Page, PageQuery, pageOf } from '../paging.ts';
import type { Parts } from '../parts.ts';

const Status = Type.Enum([...APPROVAL_STATUSES]);
const Text = Type.Optional(Type.String());

const Approval = Type.Object(
  {
    id: Type.String(),
    status: Status,
    key: Text,
    role: Text,
    tools: Type.Array(Type.String()),
    calls: Type.Optional(
      Type.Array(
        Type.Object({ name: Type.String(), arguments: Type.String({ description: 'JSON text.' }), why: Text }),
        {
          description: 'Erased once the approval is closed.',
        },
      ),
    ),
    caller: Type.Optional(Type.String({ description: "The caller's context as JSON text. Erased with `calls`." })),
    created_at: Type.String(),
    expires_at: Type.String(),
    repeat_of: Type.Optional(
      Type.Object(
        { id: Type.String(), status: Status },
        { description: 'The approval that the same request had before.' },
      ),
    ),
    decision: Type.Optional(Type.Enum(['approve', 'deny'])),
    decided_by: Text,
    decided_at: Text,
    reason: Text,
    closed_at: Text,
  },
  { title: 'Approval' },
);

const Decision = Type.Object(
  {
    by: Type.Optional(Type.String({ minLength: 1, maxLength: 200, description: 'Who decided. Default "admin".' })),
    reason: Type.Optional(Type.String({ maxLength: 2000, description: 'The model is told the reason for a denial.' })),
  },
  { additionalProperties: false },
);

export function adminApprovalRoutes(app: App, { approvals, telemetry }: Parts): void {
  const tags = ['approvals'];
  const one = { tags, params: Type.Object({ id: Type.String({ maxLength: 100 }) }), response: { 200: Approval } };
  app.get(
    '/admin/approvals',
    {
      config: { access: 'read' },
      schema: {
        summary: 'List approvals, newest first',
        tags,
        querystring: Type.Object({ ...PageQuery, status: Type.Optional(Status) }, NO_OTHER_FILTERS),
        response: { 200: Page(Approval) },
      },
    },
    async ({ query: { limit = DEFAULT_PAGE_SIZE, after, status } }) => {
      const found = await approvals.list({ status, after, limit: limit + 1 });
      return pageOf(found.map(approvalView), limit, ({ id }) => id);
    },
  );

  app.get(
    '/admin/approvals/:id',
    { config: { access: 'read' }, schema: { summary: 'Read an approval', ...one } },
    async ({ params: { id } }) => {
      const approval = await approvals.get(id);
      if (!approval) throw unknownApproval();
      return approvalView(approval);
    },
  );

  for (const [verb, summary] of [
    ['approve', 'Approve held calls'],
    ['deny', 'Deny held calls'],
  ]) {
    app.post(
      `/admin/approvals/:id/${verb}`,
      {
        config: { access: 'admin' },
        schema: { summary, ...one, body: Decision },
        preValidation: async (request) => {
          request.body ??= {};
        },
      },
      async ({ params: { id }, body: { by = 'admin', reason } }) => {
        const approval = await approvals.decide(id, { approve: verb === 'approve', by, reason });
        telemetry.change({ action: `approval.${verb}`, subject: id, by });
        return approvalView(approval);
      },
    );
  }
}
