import { and, asc, count, desc, eq, gt, isNotNull, isNull, lt, or, type SQL, sql } from 'drizzle-orm';
import type { Role } from '../transcripts/types.ts';
import { type Database, inJson } from './database.ts';
import { type EntryRow, entries } from './tables.ts';

export interface MessagePaging {
  limit: number;
  /** The key of the previous page's last message. */
  after?: number;
}

export interface MessagePage {
  messages: EntryRow[];
  /** Set when more follow. */
  lastKey?: number;
}

/** A page ends early past this size, but never before `ALWAYS_PAGED` messages. */
const PAGE_BYTES = 16 * 2 ** 20;
const ALWAYS_PAGED = 200;

export function positionOf(key: number | null): SQL {
  return sql`(select position from ${entries} where key = ${key})`;
}

export function pageMessages(db: Database, sessionKey: number, paging: MessagePaging, condition?: SQL): MessagePage {
  const { after, limit } = paging;
  const isLater = after ? sql`(${entries.position}, ${entries.key}) > (${positionOf(after)}, ${after})` : undefined;
  const heads = db
    .select({ key: entries.key, bytes: sql<number>`octet_length(${entries.content})` })
    .from(entries)
    .where(and(eq(entries.sessionKey, sessionKey), isNotNull(entries.position), isLater, condition))
    .orderBy(entries.position, entries.key)
    .limit(limit + 1)
    .all();
  const keys: number[] = [];
  let bytes = 0;
  for (const head of heads.slice(0, limit)) {
    if (bytes > PAGE_BYTES && keys.length >= ALWAYS_PAGED) break;
    bytes += head.bytes;
    keys.push(head.key);
  }
  return {
    messages: db.select().from(entries).where(inJson(entries.key, keys)).orderBy(entries.position, entries.key).all(),
    lastKey: heads.length > keys.length ? keys.at(-1) : undefined,
  };
}

export function readMessages(
  db: Database,
  sessionKey: number,
  options: MessagePaging & { includeSuperseded?: boolean; fromKey?: number },
): MessagePage {
  const condition = and(
    options.includeSuperseded ? undefined : isNull(entries.supersededAt),
    options.fromKey ? sql`${entries.position} >= ${positionOf(options.fromKey)}` : undefined,
  );
  return pageMessages(db, sessionKey, options, condition);
}

/** The conversation as it stands, a page at a time. */
export function* iterateMessages(db: Database, sessionKey: number, pageSize = 500): Generator<EntryRow> {
  let after: number | undefined;
  do {
    const page = readMessages(db, sessionKey, { limit: pageSize, after });
    yield* page.messages;
    after = page.lastKey;
  } while (after);
}

/** Every reply that names its model or its usage. A regenerated one was paid for too. */
export function modelCalls(db: Database, sessionKey: number): Pick<EntryRow, 'id' | 'model' | 'usage' | 'createdAt'>[] {
  return db
    .select({ id: entries.id, model: entries.model, usage: entries.usage, createdAt: entries.createdAt })
    .from(entries)
    .where(and(eq(entries.sessionKey, sessionKey), or(isNotNull(entries.usage), isNotNull(entries.model))))
    .orderBy(entries.position, entries.key)
    .all();
}

/** The model of the last of those. */
export function lastModel(db: Database, sessionKey: number): string | undefined {
  const last = db
    .select({ model: entries.model })
    .from(entries)
    .where(and(eq(entries.sessionKey, sessionKey), or(isNotNull(entries.usage), isNotNull(entries.model))))
    .orderBy(desc(entries.position), desc(entries.key))
    .limit(1)
    .get();
  return last?.model ?? undefined;
}

/** The `count` messages next to a position, in conversation order. */
export function adjacentMessages(
  db: Database,
  { sessionKey, position }: { sessionKey: number; position: number },
  side: 'before' | 'after',
  count: number,
): EntryRow[] {
  const [isOnSide, outwards] = side === 'before' ? [lt, desc] : [gt, asc];
  const rows = db
    .select()
    .from(entries)
    .where(and(eq(entries.sessionKey, sessionKey), isOnSide(entries.position, position), isNull(entries.supersededAt)))
    .orderBy(outwards(entries.position))
    .limit(count)
    .all();
  return side === 'before' ? rows.reverse() : rows;
}

export function lastMessages(db: Database, sessionKey: number, count: number): EntryRow[] {
  return adjacentMessages(db, { sessionKey, position: Number.MAX_SAFE_INTEGER }, 'before', count);
}

function liveBefore(sessionKey: number, position: number): SQL | undefined {
  return and(eq(entries.sessionKey, sessionKey), lt(entries.position, position), isNull(entries.supersededAt));
}

/** What these roles said before a position, in order. */
export function messagesOfRoles(db: Database, sessionKey: number, roles: Role[], before: number): EntryRow[] {
  return db
    .select()
    .from(entries)
    .where(and(liveBefore(sessionKey, before), inJson(entries.role, roles)))
    .orderBy(entries.position)
    .all();
}

export function countMessagesBetween(db: Database, sessionKey: number, after: number, before: number): number {
  const isBetween = and(liveBefore(sessionKey, before), gt(entries.position, after));
  return db.select({ count: count() }).from(entries).where(isBetween).get()?.count ?? 0;
}
