import { and, eq, isNotNull } from 'drizzle-orm';
import type { Database } from '../../archive/database.ts';
import { liveHeads } from '../../archive/entries.ts';
import { hasManyMessages } from '../../archive/session-size.ts';
import { readOriginals } from '../../archive/summaries.ts';
import { type EntryRow, entries } from '../../archive/tables.ts';
import { encodeCursor } from '../../http/cursor.ts';
import { requireSession, type SessionAddress, type Store } from '../../store/store.ts';
import { summaryAt } from '../audits/audit-stored-summary.ts';
import { placeSummaries } from './place-summaries.ts';
import type { Outline } from './schemas.ts';

const PAGE_SIZE = 50;

type Head = Pick<EntryRow, 'key' | 'id'>;

function* originalHeads(db: Database, summary: EntryRow): Generator<Head> {
  let after: number | undefined;
  do {
    const page = readOriginals(db, summary, { limit: 500, after });
    for (const { key, id } of page.messages) yield { key, id };
    after = page.lastKey;
  } while (after);
}

function paged(heads: Head[]): Omit<Outline, 'dividers' | 'branches'> {
  const cursors = Array.from({ length: Math.ceil(heads.length / PAGE_SIZE) }, (_, page) => {
    const before = heads[page * PAGE_SIZE - 1];
    return before ? encodeCursor([before.key]) : null;
  });
  return { ids: heads.map(({ id }) => id), pageSize: PAGE_SIZE, cursors };
}

function branchesOf(db: Database, sessionKey: number): Outline['branches'] {
  const all = db
    .select({ key: entries.key, id: entries.id, supersededAt: entries.supersededAt })
    .from(entries)
    .where(and(eq(entries.sessionKey, sessionKey), isNotNull(entries.position)))
    .orderBy(entries.position, entries.key)
    .all();
  const branches: Outline['branches'] = [];
  let after = -1;
  for (const [index, { id, supersededAt }] of all.entries()) {
    const [last, before] = [branches.at(-1), all[index - 1]];
    if (supersededAt === null) after++;
    else if (last?.after === after && last.ids.length < PAGE_SIZE) last.ids.push(id);
    else branches.push({ after, ids: [id], cursor: before ? encodeCursor([before.key]) : null });
  }
  return branches;
}

export function outlineOf(db: Database, sessionKey: number, summary?: EntryRow): Outline {
  if (summary) return { ...paged([...originalHeads(db, summary)]), dividers: [], branches: [] };
  const heads = liveHeads(db, sessionKey);
  const dividers = placeSummaries(db, sessionKey, heads).map(({ id, start, end }) => ({
    summaryId: id,
    after: end - 1,
    covered: end - start,
  }));
  return { ...paged(heads), dividers, branches: branchesOf(db, sessionKey) };
}

/** Of a session, or of the originals of one of its summaries. */
export function getOutline(store: Store, address: SessionAddress, summaryId?: string): Promise<Outline> {
  const session = requireSession(store, address);
  const summary = summaryId ? summaryAt(store, { ...address, summaryId }).summary : undefined;
  return store.jobs.run(outlineOf, { isLarge: hasManyMessages(session) }, session.key, summary);
}
