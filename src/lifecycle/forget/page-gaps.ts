import { closeSync, openSync, readSync } from 'node:fs';

// The parts of SQLite's file format (sqlite.org/fileformat2.html) that erasing needs.

/** The length of a b-tree page's header, by its first byte. */
const HEADER_BYTES: Record<number, number> = { 2: 12, 5: 12, 10: 8, 13: 8 };
const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const FRAMES_A_READ = 128;
const ZEROS = Buffer.alloc(65_536);

/** Overflow and freelist pages start with a page number. Below this one, its first byte is no b-tree page's. */
export const MOST_PAGES = 2 ** 25;

/**
 * The unallocated bytes between a b-tree page's cell pointers and its cells, unless they are all zero.
 * `secure_delete` zeroes freed cells and pages, but `rebuildPage` in btree.c leaves copies of moved cells here.
 */
export function dirtyGap(page: Buffer): { start: number; end: number } | undefined {
  const header = HEADER_BYTES[page.readUInt8(0)];
  if (!header) return undefined;
  const start = header + 2 * page.readUInt16BE(3);
  const end = page.readUInt16BE(5) || 65_536;
  if (start >= end || end > page.length || page.compare(ZEROS, 0, end - start, start, end) === 0) return undefined;
  // A damaged header must not cost the page its cells.
  for (let at = header; at < start; at += 2) if (page.readUInt16BE(at) < end) return undefined;
  return { start, end };
}

/** The pages in a range of a write-ahead log's frames, with their numbers. Each is valid until the next is read. */
export function* loggedPages(path: string, pageSize: number, from: number, to: number): Generator<[number, Buffer]> {
  const frameSize = FRAME_HEADER_BYTES + pageSize;
  const frames = Buffer.allocUnsafe(FRAMES_A_READ * frameSize);
  // SQLite holds no lock on this file, so closing it drops none.
  const log = openSync(path, 'r');
  try {
    for (let first = from; first < to; first += FRAMES_A_READ) {
      const length = Math.min(FRAMES_A_READ, to - first) * frameSize;
      if (readSync(log, frames, 0, length, LOG_HEADER_BYTES + first * frameSize) < length) {
        throw new Error(`${path} is shorter than SQLite says.`);
      }
      for (let at = 0; at < length; at += frameSize) {
        yield [frames.readUInt32BE(at), frames.subarray(at + FRAME_HEADER_BYTES, at + frameSize)];
      }
    }
  } finally {
    closeSync(log);
  }
}
