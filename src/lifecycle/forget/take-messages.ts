import { and, isNotNull, sql } from 'drizzle-orm';
import { type Database, inJson, prepared } from '../../archive/database.ts';
import { type EntryHead, entryHeads, entryKeysOf, entryVersions, isLive, nextMessage } from '../../archive/entries.ts';
import { matchingSessionKeys, sessionsByKey } from '../../archive/sessions.ts';
import { entries, type SessionRow } from '../../archive/tables.ts';
import { chatFamily } from '../../archive/tombstones.ts';
import { groupBy } from '../../support/group-by.ts';
import { chunksOf, type Steps } from '../../support/time-slices.ts';
import { contentId } from '../../transcripts/content-ids.ts';
import { isMessage, type Plan } from './plan.ts';

const HASHES_A_STEP = 1000;

const hashesOf = prepared((db) =>
  db
    .select({ key: entries.key, hash: entries.hash })
    .from(entries)
    .where(and(inJson(entries.key, sql.placeholder('keys')), isNotNull(entries.position)))
    .prepare(),
);

/** When the client sends no ids, an edited message gets a new id and is placed just before its old wording. */
function isEarlierWording(entry: EntryHead, before: EntryHead): boolean {
  const hasNoOwnId = entry.id.startsWith(contentId(entry.hash, 1));
  return hasNoOwnId && !isLive(entry) && entry.role === before.role && entry.key < before.key;
}

/** A message's stored versions, each with the earlier wordings that follow it. */
export function versionsOf(db: Database, { sessionKey, id }: EntryHead): EntryHead[] {
  const versions = entryVersions(db, sessionKey, id, 'message');
  // The loop also visits what it adds.
  for (const version of versions) {
    const next = nextMessage(db, version);
    if (next && next.id !== id && isEarlierWording(next, version)) versions.push(next);
  }
  return versions;
}

export function* takeMessages(plan: Plan, messages: EntryHead[]): Steps {
  for (const message of messages) {
    plan.take(versionsOf(plan.db, message));
    yield;
  }
}

function areRelated(a: SessionRow, b: SessionRow): boolean {
  const roots = ({ id, parentId }: SessionRow): string[] => [chatFamily(id) ?? id, parentId ?? id];
  return roots(a).some((root) => roots(b).includes(root));
}

/** Copies of the deleted messages in other sessions: the same content, at the same time or in a fork. */
export function* findCopies(plan: Plan): Steps<EntryHead[]> {
  const { db, spaceKey } = plan;
  const others = matchingSessionKeys(db, spaceKey, {}).filter((key) => !plan.sessions.get(key)?.isGone);
  if (others.length === 0) return [];
  const byHash = groupBy(plan.entries.filter(isMessage), ({ hash }) => hash);
  const alike: EntryHead[] = [];
  for (const sessionKey of others) {
    for (const keys of chunksOf(entryKeysOf(db, sessionKey), HASHES_A_STEP)) {
      const found = hashesOf(db).values({ keys: JSON.stringify(keys) }) as [number, string][];
      const matching = found.flatMap(([key, hash]) => (byHash.has(hash) ? key : []));
      if (matching.length > 0) alike.push(...entryHeads(db, matching).filter((entry) => !plan.has(entry)));
      yield;
    }
  }
  const bySession = groupBy(alike, ({ sessionKey }) => sessionKey);
  return sessionsByKey(plan.db, [...bySession.keys()]).flatMap((session) =>
    (bySession.get(session.key) ?? []).filter(({ id, hash, createdAt }) =>
      byHash.get(hash)?.some((gone) => {
        if (gone.sessionKey === session.key) return false;
        return (
          gone.createdAt === createdAt || (gone.id === id && areRelated(session, plan.of(gone.sessionKey).session))
        );
      }),
    ),
  );
}
