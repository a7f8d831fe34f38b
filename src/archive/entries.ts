import { and, asc, desc, eq, getTableColumns, isNotNull, isNull, sql } from 'drizzle-orm';
import { type Database, inJson, prepared } from './database.ts';
import { enqueueEntry } from './index-queue.ts';
import { type EntryRow, entries, type SessionRow, type SummaryKind } from './tables.ts';

const { content: _content, ...headColumns } = getTableColumns(entries);
/** An entry without its content. */
export type EntryHead = Omit<EntryRow, 'content'>;
export type NewEntry = Omit<EntryRow, 'key' | 'sessionKey' | 'summaryKind' | 'timeIsGuess'> & {
  summaryKind?: SummaryKind;
  timeIsGuess?: 1 | null;
};

const { placeholder } = sql;
const PAGE_HEADS = 2000;

function prepareHeadPage(db: Database, isBackwards: boolean) {
  const { key, id, hash, role, createdAt, position } = entries;
  const [isNext, order] = isBackwards ? [sql`<`, desc] : [sql`>`, asc];
  const follows = sql`(${position}, ${key}) ${isNext} (${placeholder('position')}, ${placeholder('key')})`;
  return db
    .select({ key, id, hash, role, createdAt, position })
    .from(entries)
    .where(and(eq(entries.sessionKey, placeholder('sessionKey')), follows, isNull(entries.supersededAt)))
    .orderBy(order(position), order(key))
    .limit(placeholder('limit'))
    .prepare();
}

const statements = prepared((db) => ({
  versions: db
    .select(headColumns)
    .from(entries)
    .where(and(eq(entries.sessionKey, placeholder('sessionKey')), eq(entries.id, placeholder('id'))))
    .prepare(),
  heads: db
    .select(headColumns)
    .from(entries)
    .where(inJson(entries.key, placeholder('keys')))
    .prepare(),
  live: db
    .select()
    .from(entries)
    .where(and(inJson(entries.key, placeholder('keys')), isNull(entries.supersededAt)))
    .prepare(),
  conversation: db
    .select({ key: entries.key, id: entries.id, hash: entries.hash, role: entries.role, createdAt: entries.createdAt })
    .from(entries)
    .where(
      and(eq(entries.sessionKey, placeholder('sessionKey')), isNotNull(entries.position), isNull(entries.supersededAt)),
    )
    .orderBy(entries.position)
    .prepare(),
  next: db
    .select(headColumns)
    .from(entries)
    .where(
      and(
        eq(entries.sessionKey, placeholder('sessionKey')),
        sql`(${entries.position}, ${entries.key}) > (${placeholder('position')}, ${placeholder('key')})`,
      ),
    )
    .orderBy(entries.position, entries.key)
    .prepare(),
  laterHeads: prepareHeadPage(db, false),
  earlierHeads: prepareHeadPage(db, true),
  supersede: db
    .update(entries)
    .set({ supersededAt: sql`(select max(${entries.key}) from ${entries})` })
    .where(eq(entries.key, placeholder('key')))
    .prepare(),
  insert: db
    .insert(entries)
    .values({
      sessionKey: placeholder('sessionKey'),
      kind: placeholder('kind'),
      id: placeholder('id'),
      position: placeholder('position'),
      role: placeholder('role'),
      name: placeholder('name'),
      createdAt: placeholder('createdAt'),
      supersededAt: placeholder('supersededAt'),
      hash: placeholder('hash'),
      model: placeholder('model'),
      usage: placeholder('usage'),
      coversFrom: placeholder('coversFrom'),
      coversTo: placeholder('coversTo'),
      content: placeholder('content'),
      summaryKind: placeholder('summaryKind'),
      timeIsGuess: placeholder('timeIsGuess'),
    })
    .prepare(),
}));

/** Every stored version of the message with this id, or of the summary. */
export function entryVersions(db: Database, sessionKey: number, id: string, of: 'message' | 'summary'): EntryHead[] {
  const versions = statements(db).versions.all({ sessionKey, id });
  return versions.filter((entry) => (of === 'summary' ? entry.kind === of : entry.position !== null));
}

/** The message that is stored after this one, whether it is live or superseded. */
export function nextMessage(db: Database, { sessionKey, position, key }: EntryHead): EntryHead | undefined {
  return statements(db).next.get({ sessionKey, position, key });
}

export function isLive(entry: EntryHead): boolean {
  return entry.supersededAt === null;
}

export function entryHeads(db: Database, keys: number[]): EntryHead[] {
  return statements(db).heads.all({ keys: JSON.stringify(keys) });
}

export function entryHead(db: Database, key: number | null | undefined): EntryHead | undefined {
  return key ? entryHeads(db, [key])[0] : undefined;
}

export function liveEntries(db: Database, keys: number[]): EntryRow[] {
  return statements(db).live.all({ keys: JSON.stringify(keys) });
}

export type LiveHead = Pick<EntryRow, 'key' | 'id' | 'hash' | 'role' | 'createdAt'>;

/** The conversation as it stands, in order and without content. */
export function liveHeads(db: Database, sessionKey: number): LiveHead[] {
  // Every turn of a live session reads this, so it skips Drizzle's mapping.
  const rows = statements(db).conversation.values({ sessionKey });
  return rows.map(([key, id, hash, role, createdAt]) => ({ key, id, hash, role, createdAt }) as LiveHead);
}

/** The same a page at a time, for a caller that pauses in between. With `last`, that many from the end backwards. */
export function* liveHeadPages(db: Database, sessionKey: number, last?: number): Generator<LiveHead[]> {
  const query = last === undefined ? statements(db).laterHeads : statements(db).earlierHeads;
  let after: Pick<EntryRow, 'position' | 'key'> | undefined = { position: last ? Number.MAX_SAFE_INTEGER : -1, key: 0 };
  for (let left = last ?? Infinity; after && left > 0; left -= PAGE_HEADS) {
    const page = query.all({ ...after, sessionKey, limit: Math.min(left, PAGE_HEADS) });
    after = page[PAGE_HEADS - 1];
    yield page;
  }
}

export function insertEntry(db: Database, session: Pick<SessionRow, 'key' | 'spaceKey'>, entry: NewEntry): number {
  const summaryKind = entry.kind === 'summary' ? (entry.summaryKind ?? 'standard') : null;
  const row = { sessionKey: session.key, ...entry, summaryKind, timeIsGuess: entry.timeIsGuess ?? null };
  const key = Number(statements(db).insert.run(row).lastInsertRowid);
  if (entry.supersededAt === null) enqueueEntry(db, session.spaceKey, { key, ...entry }, 'new');
  return key;
}

/** A text with no speaker and no place in the conversation. */
export function insertTextEntry(
  db: Database,
  session: Pick<SessionRow, 'key' | 'spaceKey'>,
  { text, ...entry }: Pick<NewEntry, 'kind' | 'id' | 'hash' | 'createdAt'> & Partial<NewEntry> & { text: string },
): number {
  const unsaid = { position: null, role: null, name: null, model: null, usage: null, supersededAt: null };
  return insertEntry(db, session, {
    ...unsaid,
    coversFrom: null,
    coversTo: null,
    ...entry,
    content: JSON.stringify(text),
  });
}

/** Takes an entry out of the conversation and the index, or puts it back. It stays in the archive either way. */
export function setSuperseded(
  db: Database,
  session: Pick<SessionRow, 'spaceKey'>,
  entry: Pick<EntryRow, 'key' | 'createdAt' | 'role'>,
  superseded: boolean,
): void {
  if (superseded) statements(db).supersede.run({ key: entry.key });
  else db.update(entries).set({ supersededAt: null }).where(eq(entries.key, entry.key)).run();
  enqueueEntry(db, session.spaceKey, entry, 'changed');
}

const keysOfSession = prepared((db) =>
  db
    .select({ key: entries.key })
    .from(entries)
    .where(eq(entries.sessionKey, sql.placeholder('sessionKey')))
    .orderBy(entries.position, entries.key)
    .prepare(),
);

/** In order. It reads only an index, so it is quick even for a long session. */
export function entryKeysOf(db: Database, sessionKey: number): number[] {
  return keysOfSession(db).values({ sessionKey }).flat() as number[];
}
