import { Type } from 'typebox';
import { DAY_MS } from '../../core/durations.ts';
import type { ToolDefinition } from '../../core/tool.ts';
import type { Registry } from '../../registry/registry.ts';
import { type Finding, lintTool } from '../../schema/lint/lint.ts';
import type { FailingField } from '../../telemetry/stats/report.ts';
import type { Telemetry } from '../../telemetry/telemetry.ts';
import type { App } from '../app-type.ts';
import { NO_OTHER_FILTERS } from '../paging.ts';
import { Tokens } from './request-view.ts';
import { RangeQuery, readRange } from './time-range.ts';

const DEFAULT_ROWS = 50;
const CountsByName = Type.Record(Type.String(), Type.Integer());

const Figures = {
  requests: Type.Integer({ description: 'For a tool, the requests in which it was called.' }),
  outcomes: CountsByName,
  calls: Type.Integer({ description: 'In every attempt.' }),
  faulty_calls: Type.Integer(),
  repaired_calls: Type.Integer(),
  first_try: Type.Object({
    calls: Type.Integer({ description: 'Calls in first attempts.' }),
    valid: Type.Integer({ description: 'Those with no fault that needed no repair.' }),
    validity: Type.Union([Type.Number(), Type.Null()], { description: 'From 0 to 1; null without calls.' }),
  }),
  repairs: CountsByName,
  corrections: Type.Integer({ description: 'Times that the model was asked again.' }),
  correction_tokens: Tokens,
  tokens: Type.Optional(Tokens),
};

const Field = Type.Object({
  tool: Type.Optional(Type.String({ description: 'Absent for faults of a reply as a whole.' })),
  field: Type.String(),
  count: Type.Integer(),
  keywords: CountsByName,
  advice: Type.Array(Type.Object({ rule: Type.String(), message: Type.String(), fix: Type.String() }), {
    description: "The linter's findings for this field. Empty for a tool that is not registered.",
  }),
});

const Stats = Type.Object({
  step_seconds: Type.Integer(),
  totals: Type.Object(Figures),
  series: Type.Array(Type.Object({ time: Type.String(), ...Figures }), { description: 'Every step, oldest first.' }),
  tools: Type.Array(Type.Object({ tool: Type.String(), ...Figures }), { description: 'Most faulty calls first.' }),
  models: Type.Array(Type.Object({ model: Type.String(), ...Figures }), { description: 'Most faulty calls first.' }),
  fields: Type.Array(Field, { description: 'Most faults first.' }),
  dropped: Type.Integer({ description: 'Audit records that were never saved. The figures still count them.' }),
});

const findings = new WeakMap<ToolDefinition, Finding[]>();

export function adminStatsRoutes(app: App, telemetry: Telemetry, registry: Pick<Registry, 'definition'>): void {
  function adviceFor({ tool, field }: FailingField): Finding[] {
    const definition = tool === undefined ? undefined : registry.definition(tool);
    if (!definition) return [];
    const found = findings.get(definition) ?? lintTool(definition);
    findings.set(definition, found);
    return found.filter(({ path }) => path === field);
  }

  app.get(
    '/admin/stats',
    {
      config: { access: 'read' },
      schema: {
        summary: 'Read validity, repairs and corrections over time, by tool, model and field',
        description: 'The range is the last 24 hours unless given, and is widened to whole steps.',
        tags: ['audit'],
        querystring: Type.Object(
          {
            ...RangeQuery,
            tool: Type.Optional(Type.String({ minLength: 1 })),
            model: Type.Optional(Type.String()),
            limit: Type.Optional(
              Type.Integer({ minimum: 1, maximum: 1000, description: `Rows in each table. Default ${DEFAULT_ROWS}.` }),
            ),
          },
          NO_OTHER_FILTERS,
        ),
        response: { 200: Stats },
      },
    },
    async ({ query: { tool, model, limit = DEFAULT_ROWS, ...range } }) => {
      const { until = Date.now() + 1, since = until - DAY_MS } = readRange(range);
      const report = await telemetry.stats(since, until, { tool, model, limit });
      return { ...report, fields: report.fields.map((field) => ({ ...field, advice: adviceFor(field) })) };
    },
  );
}
