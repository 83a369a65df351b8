// Overfills the schema cache with schemas of several shapes, and fails if the heap grows past the cache's limit.
// Run with: node --expose-gc --no-compilation-cache --import tsx bench/schema-memory.ts
// Without the second flag, V8 also keeps the code of dropped validators until it needs the room.
import { DEFAULT_LIMITS } from '../src/core/config.ts';
import { CACHE_BYTES, Schemas } from '../src/schema/schemas.ts';
import { USUAL_ARGUMENTS, usualSchema } from './usual-schema.ts';

interface Shape {
  readonly schema: (n: number) => string;
  readonly argumentsText: string;
  /** Enough to fill the cache twice or more. */
  readonly count: number;
}

const MIB = 2 ** 20;
/** Enough for the engine to compile a validator to machine code, which takes more room. */
const CHECKS = 70;

function flat(width: number, property: object, value: unknown, count: number): Shape {
  const each = (member: unknown) => Object.fromEntries(Array.from({ length: width }, (_, at) => [`p${at}`, member]));
  const schema = (n: number) =>
    JSON.stringify({ type: 'object', maxProperties: width + n, properties: each(property) });
  return { schema, argumentsText: JSON.stringify(each(value)), count };
}

const SHAPES: Record<string, Shape> = {
  usual: { schema: usualSchema, argumentsText: USUAL_ARGUMENTS, count: 5000 },
  'long descriptions': flat(5, { type: 'string', description: 'Words — '.repeat(100) }, 'a', 2000),
  '70 properties': flat(70, { type: 'integer', minimum: 1 }, 1, 400),
  '1,000 properties': flat(1000, { type: 'string' }, 'a', 200),
};

function heapUsed(): number {
  if (!globalThis.gc) throw new Error('Run this with node --expose-gc.');
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

function fill(schemas: Schemas, { schema, argumentsText, count }: Shape): void {
  // Only a schema that comes back after others enters the large cache, so each is asked for twice.
  for (let n = 0; n < count; n++) schemas.get(schema(n));
  for (let n = 0; n < count; n++) {
    const known = schemas.get(schema(n));
    for (let check = 0; check < CHECKS; check++) {
      if (!known.accepts(argumentsText)) throw new Error(`Schema ${n} refused a valid call.`);
    }
  }
}

const schemas = new Schemas(DEFAULT_LIMITS);
const empty = heapUsed();
for (const [name, shape] of Object.entries(SHAPES)) {
  fill(schemas, shape);
  const grown = heapUsed() - empty;
  console.log(`${name}: the heap has grown by ${(grown / MIB).toFixed(0)} MiB, of ${CACHE_BYTES / MIB} allowed`);
  if (grown > CACHE_BYTES) process.exitCode = 1;
}
