import fastifyStatic from '@fastify/static';
import type { App } from '../app-type.ts';

const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    ...['script', 'style', 'img', 'font', 'connect'].map((kind) => `${kind}-src 'self'`),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
};

/** The dashboard's files are public, since they hold no data. Its links are relative, so a proxy may add a prefix. */
export function uiRoutes(app: App, root: string): void {
  app.register(async (scope) => {
    await scope.register(fastifyStatic, { root, serve: false });
    const options = { config: { access: 'public' }, schema: { hide: true } } as const;
    scope.get('/', options, (_request, reply) => reply.redirect('ui'));
    scope.get('/ui', options, (_request, reply) => reply.headers(HEADERS).sendFile('index.html'));
    scope.get('/ui/', options, (_request, reply) => reply.redirect('../ui'));
    scope.get<{ Params: { file: string } }>('/ui/:file(^[\\w-]+\\.\\w+$)', options, ({ params }, reply) =>
      reply.headers(HEADERS).sendFile(params.file),
    );
  });
}
