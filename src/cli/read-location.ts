import { isUtf8 } from 'node:buffer';
import { type Document, parseDocument, readDocument } from '../core/document.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import { valueAt } from '../core/pointer.ts';

const TIMEOUT_MS = 60_000;

export function urlOf(location: string): URL | undefined {
  if (!/^https?:\/\//i.test(location)) return undefined;
  const url = URL.canParse(location) ? new URL(location) : undefined;
  if (url && !url.username && !url.password) return url;
  throw new UsageError('The URL must look like https://host/path, with no user name or password.');
}

/** Reads a file, or the one URL that the user typed. */
export async function readLocation(location: string): Promise<Document> {
  const url = urlOf(location);
  if (!url) return readDocument(location);
  // The query may hold a key.
  const label = url.origin + url.pathname;
  let bytes: Buffer;
  try {
    const response = await fetch(url, { redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) });
    bytes = Buffer.from(await response.arrayBuffer());
    if (!response.ok) throw new Error(`status ${response.status} ${response.headers.get('location') ?? ''}`.trim());
  } catch (error) {
    const cause = messageOf(valueAt(error, '/cause') ?? error);
    throw new UsageError(
      `${label}: cannot be read (${cause}). Correct the URL, or save the document and name the file.`,
    );
  }
  if (!isUtf8(bytes)) throw new UsageError(`${label}: this is not UTF-8 text. Save it as UTF-8, and name the file.`);
  return parseDocument(bytes.toString(), label);
}
