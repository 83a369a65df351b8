import type { Transform } from 'node:stream';
import { createBrotliDecompress, createInflateRaw, createUnzip, type Zlib } from 'node:zlib';

export type Decoder = Transform & Zlib;
export type OpenDecoder = (firstChunk: Buffer) => Decoder;

/** zlib's wrapper names its method in the low half of its first byte. Some servers leave the wrapper out. */
const ZLIB_METHOD = 8;

/** By content-encoding. */
export const DECODERS: ReadonlyMap<string, OpenDecoder> = new Map<string, OpenDecoder>([
  ['gzip', () => createUnzip()],
  ['x-gzip', () => createUnzip()],
  ['deflate', (chunk) => ((chunk.readUInt8() & 0x0f) === ZLIB_METHOD ? createUnzip() : createInflateRaw())],
  ['br', () => createBrotliDecompress()],
]);
