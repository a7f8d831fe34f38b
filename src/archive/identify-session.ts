import { hashJson } from '../support/hash.ts';
import type { Source } from '../transcripts/types.ts';
import type { Database } from './database.ts';
import { liveHeads } from './entries.ts';
import type { SessionRow } from './schema.ts';
import { findSession, sessionsFromOrigin } from './sessions.ts';

export interface UnnamedSession {
  source: Source;
  /** Where it was read from, if known. */
  origin?: string;
  /** The hashes of its messages, in order. */
  hashes: string[];
  /** How many of them reach to the first reply to the user. Many chats share a system prompt or a greeting. */
  openingLength: number;
}

/**
 * An id for a session whose format has none. A file that grew, was edited in place or was copied keeps its session.
 * A branch, or another chat saved under the same name, gets its own, so that neither hides the other.
 */
export function identifySession(db: Database, spaceKey: number, incoming: UnnamedSession): string {
  const { source, origin, hashes, openingLength } = incoming;
  const storedHashes = (session: SessionRow): string[] => liveHeads(db, session.key).map((entry) => entry.hash);
  const continues = (stored: string[]): boolean => stored.every((hash, index) => (hashes[index] ?? hash) === hash);
  const isEditOf = (stored: string[]): boolean => {
    const known = new Set(stored);
    return hashes.filter((hash) => known.has(hash)).length > Math.min(hashes.length, stored.length) / 2;
  };

  const sameFile = (origin ? sessionsFromOrigin(db, spaceKey, origin) : []).map((session) => ({
    id: session.id,
    stored: storedHashes(session),
  }));
  const known = sameFile.find(({ stored }) => continues(stored)) ?? sameFile.find(({ stored }) => isEditOf(stored));
  if (known) return known.id;

  // Each step takes twice the messages into the id, so chats that open alike cost few comparisons.
  for (let length = openingLength; ; length *= 2) {
    const id = `${source}-${hashJson([length, hashes.slice(0, length)]).slice(0, 12)}`;
    const session = findSession(db, spaceKey, id);
    if (!session || continues(storedHashes(session))) return id;
  }
}
