// Compiles and uses each of 50,000 distinct schemas, and fails if the heap keeps growing.
// Run with: node --expose-gc --import tsx bench/schema-memory.ts
import { DEFAULT_LIMITS } from '../src/core/config.ts';
import { CHECKS_BEFORE_COMPILING, Schemas } from '../src/schema/schemas.ts';
import { USUAL_ARGUMENTS, usualSchema } from './usual-schema.ts';

const TOTAL = 50_000;
const STEP = 10_000;
const MIB = 2 ** 20;
const ALLOWED_GROWTH = 8 * MIB;

if (!globalThis.gc) throw new Error('Run this with node --expose-gc.');
const schemas = new Schemas(DEFAULT_LIMITS);
const heaps: number[] = [];
for (let done = 0; done < TOTAL; done += STEP) {
  const start = performance.now();
  // Only a schema that comes back after others enters the large cache, so each is asked for twice.
  for (let n = done; n < done + STEP; n++) schemas.get(usualSchema(n));
  for (let n = done; n < done + STEP; n++) {
    const schema = schemas.get(usualSchema(n));
    for (let check = 0; check <= CHECKS_BEFORE_COMPILING; check++) {
      if (!schema.accepts(USUAL_ARGUMENTS)) throw new Error(`Schema ${n} refused a valid call.`);
    }
  }
  const each = (performance.now() - start) / STEP;
  globalThis.gc();
  const { heapUsed, rss } = process.memoryUsage();
  heaps.push(heapUsed);
  const memory = `heap ${(heapUsed / MIB).toFixed(0)} MiB, resident ${(rss / MIB).toFixed(0)} MiB`;
  console.log(`${done + STEP} schemas: ${memory}, ${each.toFixed(2)} ms a schema`);
}
if (Math.max(...heaps) - (heaps[0] ?? 0) > ALLOWED_GROWTH) process.exitCode = 1;
