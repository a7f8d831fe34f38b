import { and, type SQL, sql } from 'drizzle-orm';
import type { Database } from '../../archive/database.ts';
import { listSessions } from '../../archive/sessions.ts';
import { spaceForReading } from '../../archive/spaces.ts';
import { type SessionRow, sessions } from '../../archive/tables.ts';
import { decodeCursor, encodeCursor } from '../../http/cursor.ts';
import type { Store } from '../../store/store.ts';
import { readTimeRange } from '../../store/times.ts';
import { digestsAreCurrent } from '../digests/digester.ts';
import { digestOf, isOnBranch, mentions, titleOf } from '../digests/read-digests.ts';
import { isParentMissing, presentSession } from './present.ts';
import type { ListedSession, SessionList, SessionListQuery } from './schemas.ts';

/** The session has a message in this time. One that only began before it and went on after it does not count. */
export function wasActive({ since, until }: { since?: number; until?: number }): SQL | undefined {
  if (since === undefined && until === undefined) return undefined;
  const [from, to] = [since ?? Number.MIN_SAFE_INTEGER, until ?? Number.MAX_SAFE_INTEGER];
  return sql`(${sessions.updatedAt} >= ${from} and ${sessions.createdAt} <= ${to} and (${sessions.messageCount} = 0 or exists (
    select 1 from entries e where e.session_key = ${sessions.key} and e.position is not null
      and e.superseded_at is null and e.created_at between ${from} and ${to} and e.time_is_guess is null)))`;
}

function presentListed(db: Database, row: SessionRow): ListedSession {
  return {
    ...presentSession(row),
    title: titleOf(db, row),
    titleIsDerived: row.title ? undefined : true,
    parentIsMissing: isParentMissing(db, row),
  };
}

export async function withDigests(store: Store, rows: SessionRow[]): Promise<ListedSession[]> {
  const keys = rows.map(({ key }) => key);
  await digestsAreCurrent(store, keys);
  return rows.map((row) => ({ ...presentListed(store.db, row), digest: digestOf(store.db, row) }));
}

export async function getSessions(store: Store, space: string, query: SessionListQuery): Promise<SessionList> {
  const { db, settings } = store;
  const { limit, cursor, project, source, branch, q, digests = true, timeZone = settings.timeZone } = query;
  const spaceKey = spaceForReading(db, space);
  const inTime = wasActive(readTimeRange(query, timeZone));
  if (q || branch) await digestsAreCurrent(store, { spaceKey });
  const rows = listSessions(db, spaceKey, {
    limit: limit + 1,
    after: decodeCursor(cursor, 2),
    projects: project ? [project] : undefined,
    sources: source && [source],
    condition: and(inTime, branch ? isOnBranch(branch) : undefined, q ? mentions(db, q) : undefined),
  });
  const page = rows.slice(0, limit);
  const last = rows.length > limit ? page.at(-1) : undefined;
  return {
    sessions: digests ? await withDigests(store, page) : page.map((row) => presentListed(db, row)),
    nextCursor: last ? encodeCursor([last.updatedAt, last.key]) : null,
  };
}
