import compile, { type Schema } from 'fast-json-stringify';
import type { FastifySerializerCompiler } from 'fastify';

/** Fastify's own serializer, compiled when a route first answers. Compiling them all would slow every start. */
export const routeSerializer: FastifySerializerCompiler<Schema> = ({ schema }) => {
  let serialize: ((value: unknown) => string) | undefined;
  return (value) => {
    serialize ??= compile(schema);
    return serialize(value);
  };
};
