import type { Database } from '../../archive/database.ts';
import type { EncodedMessage } from '../../archive/encode-message.ts';
import { liveHeads } from '../../archive/entries.ts';
import { findSession, matchingSessionKeys, sessionsByKey } from '../../archive/sessions.ts';
import { Problem } from '../../support/problem.ts';
import { COMPARED_MESSAGES } from './import-steps.ts';

/**
 * Where a note goes that must replace no text: to the session of its name or, if that holds other text, to any that holds its own.
 * A note that only gained sections is the same note. Of a long one, the first sections tell.
 */
export function noteSessionId(db: Database, spaceKey: number, id: string, sections: EncodedMessage[]): string {
  const given = new Set(sections.map(({ hash }) => hash));
  const losesNothing = (key: number): boolean =>
    liveHeads(db, key)
      .slice(0, COMPARED_MESSAGES)
      .every(({ hash }) => given.has(hash));
  const named = findSession(db, spaceKey, id);
  if (!named || losesNothing(named.key)) return id;
  const notes = sessionsByKey(db, matchingSessionKeys(db, spaceKey, { sources: ['notes'] }));
  const same = notes.find(({ key, messageCount }) => messageCount > 0 && losesNothing(key));
  if (same) return same.id;
  throw new Problem(409, `Another note is stored under this name${named.title ? `: “${named.title}”` : ''}.`);
}
