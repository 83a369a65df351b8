import { isUtf8 } from 'node:buffer';
import { type Document, parseDocument } from '../core/document.ts';
import { GateError, messageOf } from '../core/errors.ts';
import type { ReadOptions } from './check-definition.ts';
import { readDefinition } from './read-definition.ts';
import type { ToolVersion } from './tool-version.ts';

/** Room for both schemas, indented, and for the text around them. */
const SCHEMAS_PER_BODY = 16;
const PROBLEMS_NAMED = 10;

/** Reads the body of a request to publish, or throws GateError. */
export function readPublished(body: Buffer, options: ReadOptions): ToolVersion {
  const most = SCHEMAS_PER_BODY * options.limits.schemaBytes;
  if (body.length > most) {
    throw new GateError('too_large', `A tool may take ${most} bytes. Shorten it, or raise limits.schemaBytes.`);
  }
  const reading = readDefinition(parseBody(body), options);
  if (!reading.ok) {
    const problems = reading.problems.slice(0, PROBLEMS_NAMED);
    const text = problems.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join(' ');
    throw new GateError(problems[0]?.code ?? 'invalid_request', text, { param: problems[0]?.path || undefined });
  }
  return reading.tool;
}

function parseBody(body: Buffer): Document {
  if (!isUtf8(body)) throw new GateError('invalid_request', 'The body is not UTF-8 text. Save it as UTF-8.');
  try {
    return parseDocument(body.toString(), 'body');
  } catch (error) {
    throw new GateError('invalid_request', messageOf(error));
  }
}
