import type { FastifyRequest } from 'fastify';

/** The query string as it came, without its question mark. */
export function queryOf({ url }: FastifyRequest): string {
  const start = url.indexOf('?');
  return start < 0 ? '' : url.slice(start + 1);
}
