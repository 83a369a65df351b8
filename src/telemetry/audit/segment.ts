import { HOUR_MS } from '../../core/durations.ts';
import { newOrderedId } from '../../core/ids.ts';
import type { Store } from '../../store/store.ts';
import { type Facet, type Filter, termsOf } from './filter.ts';

/*
 * A block is one stored value: up to a hundred records, a line each. A segment is the index of up to 32 blocks.
 * Each has a single writer, which rewrites it until it is full. So replicas never contend, a write can be repeated
 * safely, and a million records make as few keys when they trickle in as when they come in a burst.
 */

export const SEGMENTS = 'audit/segment/';
export const CHANGES = 'audit/change/';
/** One for each bit of a mask. */
export const SEGMENT_BLOCKS = 32;
/** How long a segment takes new records. */
export const SEGMENT_MS: number = HOUR_MS;
/** The term of values that were too many or too long to index. It matches any value. */
export const UNINDEXED = '*';

export interface Block {
  /** How many records the writer had written before this block. */
  readonly offset: number;
  count: number;
  bytes: number;
  minId: string;
  maxId: string;
  minTime: number;
  maxTime: number;
}

export interface Segment {
  /** Sorts by `opened`. */
  readonly id: string;
  readonly writer: string;
  readonly opened: number;
  /** When its newest record ended. */
  readonly updated: number;
  readonly blocks: readonly Block[];
}

export interface StoredSegment extends Segment {
  /** A line for each term, with a mask of the blocks that hold it. It is searched as text, which beats parsing it. */
  readonly index: string;
  /** With its blocks. */
  readonly bytes: number;
}

export interface Located extends Block {
  readonly key: string;
}

export interface Change {
  readonly id: string;
  readonly time: number;
  readonly action: string;
  readonly subject: string;
  readonly by?: string;
}

export function blockKey(segmentId: string, position: number): string {
  return `audit/block/${segmentId}/${position}`;
}

export function toLine(id: string, json: string): string {
  return `${id}\t${json}\n`;
}

/** The id and the JSON of each record. Empty if retention has removed the block since its segment was read. */
export async function readBlock(store: Store, { key, count }: Located): Promise<{ id: string; json: string }[]> {
  const lines = (await store.get(key))?.value.split('\n', count) ?? [];
  return lines.map((line) => {
    const tab = line.indexOf('\t');
    return { id: line.slice(0, tab), json: line.slice(tab + 1) };
  });
}

export function segmentText(segment: Segment, terms: ReadonlyMap<Facet, ReadonlyMap<string, number>>): string {
  let text = JSON.stringify(segment);
  for (const [facet, masks] of terms) {
    for (const [value, mask] of masks) text += termLabel(facet, value) + mask;
  }
  return `${text}\n`;
}

/** Oldest first. */
export async function readSegments(store: Store, openedSince = 0): Promise<StoredSegment[]> {
  const stored = await store.list(SEGMENTS, { after: SEGMENTS + newOrderedId('seg', openedSince - 1) });
  const segments = stored.map(({ value }) => {
    const end = value.indexOf('\n');
    const segment: Segment = JSON.parse(value.slice(0, end));
    const bytes = segment.blocks.reduce((sum, block) => sum + block.bytes, value.length);
    return { ...segment, index: value.slice(end), bytes };
  });
  return segments.filter(({ opened }) => opened >= openedSince);
}

/** The blocks that may hold a match. */
export function candidates(segment: StoredSegment, filter: Filter): Located[] {
  const { since = 0, until = Number.POSITIVE_INFINITY } = filter;
  let mask = ~0;
  for (const [facet, value] of termsOf(filter)) {
    mask &= maskOf(segment, termLabel(facet, value)) | maskOf(segment, termLabel(facet, UNINDEXED));
  }
  return segment.blocks.flatMap((block, position) =>
    mask & (1 << position) && block.maxTime >= since && block.minTime < until
      ? { key: blockKey(segment.id, position), ...block }
      : [],
  );
}

function termLabel(facet: Facet, value: string): string {
  return `\n${facet} ${JSON.stringify(value)} `;
}

function maskOf({ index }: StoredSegment, label: string): number {
  const at = index.indexOf(label);
  return at < 0 ? 0 : Number(index.slice(at + label.length, index.indexOf('\n', at + 1)));
}
