import { Type } from 'typebox';
import { changesBetween, isBreaking } from '../../registry/compatibility.ts';
import { findVersion, findVersions } from '../../registry/decisions.ts';
import { DefinitionShape } from '../../registry/definition-shape.ts';
import { changedFields, listingOf, toolText, versionText } from '../../registry/describe.ts';
import type { Registry } from '../../registry/registry.ts';
import { label } from '../../registry/tool-version.ts';
import { shadowedFiles, unstoredWarning } from '../../registry/warnings.ts';
import { lintTool } from '../../schema/lint/lint.ts';
import type { App } from '../app-type.ts';
import { DEFAULT_PAGE_SIZE, PageQuery, pageOf } from '../paging.ts';
import type { Parts } from '../parts.ts';
import { sendJson } from '../send-json.ts';
import { ToolBodies } from './admin-tool-bodies.ts';

const tags = ['registry'];
const NameParams = Type.Object({ name: Type.String() });
const VersionParams = Type.Object({ name: Type.String(), version: Type.String() });
const VERSION_URL = '/admin/tools/:name/versions/:version';

export function adminToolRoutes(app: App, parts: Parts): void {
  readRoutes(app, parts.registry);
  writeRoutes(app, parts);
}

function readRoutes(app: App, registry: Registry): void {
  const config = { access: 'read' } as const;
  const { catalog } = registry;

  const list = { summary: 'List the tools, the last published first', tags, querystring: Type.Object(PageQuery) };
  app.get('/admin/tools', { config, schema: { ...list, response: { 200: ToolBodies.list } } }, ({ query }, reply) => {
    const { after = '', limit = DEFAULT_PAGE_SIZE } = query;
    const sorted = listingOf(catalog).filter(({ key }) => key > after);
    const { data, ...paging } = pageOf(sorted, limit, ({ key }) => key);
    const rest = JSON.stringify({ ...paging, problem: registry.problem }).slice(1);
    return sendJson(reply, `{"data":[${data.map(({ versions }) => toolText(versions)).join()}],${rest}`);
  });

  const tool = { summary: "Read a tool's default version and its history", tags, params: NameParams };
  app.get(
    '/admin/tools/:name',
    { config, schema: { ...tool, response: { 200: ToolBodies.tool } } },
    ({ params }, reply) => sendJson(reply, toolText(findVersions(catalog, params.name))),
  );

  const version = { summary: 'Read one version', tags, params: VersionParams, response: { 200: ToolBodies.version } };
  app.get(VERSION_URL, { config, schema: version }, ({ params }, reply) =>
    sendJson(reply, versionText(findVersion(catalog, params.name, params.version))),
  );

  const querystring = Type.Object({ from: Type.String(), to: Type.String() });
  const diff = {
    summary: 'Compare two versions',
    tags,
    params: NameParams,
    querystring,
    response: { 200: ToolBodies.diff },
  };
  app.get('/admin/tools/:name/diff', { config, schema: diff }, async ({ params: { name }, query: { from, to } }) => {
    const [before, after] = [findVersion(catalog, name, from), findVersion(catalog, name, to)];
    const changes = changesBetween(before, after);
    return { name, from, to, breaking: changes.some(isBreaking), changes, fields: changedFields(before, after) };
  });
}

function writeRoutes(app: App, { registry, telemetry }: Parts): void {
  const config = { access: 'admin' } as const;
  const { catalog } = registry;

  const schema = {
    summary: 'Publish a version',
    description: 'A bare OpenAI, Anthropic or MCP tool definition is accepted too. The same content again gives 200.',
    tags,
    body: DefinitionShape,
    response: { 200: ToolBodies.published, 201: ToolBodies.published },
  };
  // The registry reads the bytes itself, to keep their digits and to answer as it does for a file.
  app.post('/admin/tools', { config, schema, validatorCompiler: () => () => true }, async (request, reply) => {
    const { tool, created, previous, changes } = await registry.publish(request.rawBody ?? Buffer.alloc(0));
    const { name, version } = tool.definition;
    if (created) telemetry.change({ action: 'tool.publish', subject: label(tool) });
    const current = findVersion(catalog, name, version);
    const report = {
      previous: previous?.definition.version,
      changes,
      findings: lintTool(tool.definition),
      warnings: [...unstoredWarning(current), ...shadowedFiles(catalog.versions(name))],
    };
    reply.code(created ? 201 : 200).header('location', `/admin/tools/${name}/versions/${version}`);
    return sendJson(reply, versionText(current, report));
  });

  const actions = [
    { action: 'retire', method: 'DELETE', url: VERSION_URL, summary: 'Retire a version' },
    { action: 'restore', method: 'POST', url: `${VERSION_URL}/restore`, summary: 'Restore a retired version' },
  ] as const;
  for (const { action, method, url, summary } of actions) {
    app.route({
      method,
      url,
      config,
      schema: { summary, tags, params: VersionParams, response: { 200: ToolBodies.version } },
      async handler({ params: { name, version } }, reply) {
        const changed = await registry.change(action, name, version);
        if (changed) telemetry.change({ action: `tool.${action}`, subject: `${name}@${version}` });
        return sendJson(reply, versionText(findVersion(catalog, name, version)));
      },
    });
  }
}
