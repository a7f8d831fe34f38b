import { and, eq, getTableColumns, sql } from 'drizzle-orm';
import { type Database, inJson, prepared } from './database.ts';
import { type EntryKind, entries, type OutdatedRow, outdated, sessions } from './tables.ts';

export type Mark = OutdatedRow & { kind: EntryKind; id: string; sessionKey: number; sessionId: string };

const { placeholder } = sql;
const statements = prepared((db) => ({
  byHash: db
    .select()
    .from(outdated)
    .where(and(eq(outdated.spaceKey, placeholder('spaceKey')), inJson(outdated.hash, placeholder('hashes'))))
    .prepare(),
  namedIn: db
    .select()
    .from(outdated)
    .where(and(inJson(outdated.entryKey, placeholder('keys')), eq(outdated.isNamed, true)))
    .prepare(),
  byFact: db
    .select({
      ...getTableColumns(outdated),
      kind: entries.kind,
      id: entries.id,
      sessionKey: entries.sessionKey,
      sessionId: sessions.id,
    })
    .from(outdated)
    .innerJoin(entries, eq(entries.key, outdated.entryKey))
    .innerJoin(sessions, eq(sessions.key, entries.sessionKey))
    .where(inJson(outdated.factKey, placeholder('keys')))
    .orderBy(outdated.key)
    .prepare(),
}));

export function marksOnHashes(db: Database, spaceKey: number, hashes: string[]): OutdatedRow[] {
  return statements(db).byHash.all({ spaceKey, hashes: JSON.stringify(hashes) });
}

/** What these facts have made outdated. */
export function marksOfFacts(db: Database, keys: number[]): Mark[] {
  return keys.length === 0 ? [] : statements(db).byFact.all({ keys: JSON.stringify(keys) });
}

export function addMark(db: Database, mark: Omit<OutdatedRow, 'key' | 'hash'>): void {
  const hash = sql`(select hash from entries where key = ${mark.entryKey})`;
  db.insert(outdated)
    .values({ ...mark, hash })
    .run();
}

/** The quote as a text in JSON has it. A sentence that now goes on has lost its full stop. */
function quoteIn(content: string, quote: string): string | undefined {
  const asJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  if (content.includes(asJson(quote))) return quote;
  const open = quote.replace(/[.!;,。]$/, '');
  const goesOn = content
    .split(asJson(open))
    .slice(1)
    .some((rest) => !/^[\p{L}\p{N}]/u.test(rest));
  return open && goesOn ? open : undefined;
}

/** Words that the user marked in one version of a text are as outdated in each other version that has them. */
export function shareNamedMarks(db: Database, versions: { key: number; content?: string }[]): void {
  const marks = statements(db).namedIn.all({ keys: JSON.stringify(versions.map(({ key }) => key)) });
  for (const { key: entryKey, content } of versions) {
    const own = marks.filter((mark) => mark.entryKey === entryKey);
    for (const mark of marks) {
      const { spaceKey, factKey, replacedBy } = mark;
      const quote = mark.quote && content && quoteIn(content, mark.quote);
      if (!quote || own.some((other) => other.factKey === factKey && other.quote?.includes(quote))) continue;
      addMark(db, { spaceKey, entryKey, quote, factKey, replacedBy, isNamed: true });
      own.push({ ...mark, quote });
    }
  }
}
