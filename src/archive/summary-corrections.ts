import { and, desc, eq, isNull, sql } from 'drizzle-orm';
import { hashJson, hashText } from '../support/hash.ts';
import { type Database, inJson, prepared } from './database.ts';
import { insertTextEntry, isLive, setSuperseded } from './entries.ts';
import { addMark, shareNamedMarks } from './outdated.ts';
import { type EntryRow, entries, outdated, type SessionRow, summaryCorrections } from './tables.ts';

/** A correction's entry has no id of its own, so it is never mistaken for another summary. */
export const CORRECTION_ID = '';

export interface SummaryCorrection {
  entry: EntryRow;
  corrects: string;
  createdAt: number;
}

const { placeholder } = sql;
const statements = prepared((db) => ({
  corrections: db
    .select({ entry: entries, corrects: summaryCorrections.corrects, createdAt: summaryCorrections.createdAt })
    .from(summaryCorrections)
    .innerJoin(entries, eq(entries.key, summaryCorrections.entryKey))
    .where(
      and(
        eq(summaryCorrections.sessionKey, placeholder('sessionKey')),
        eq(summaryCorrections.summaryId, placeholder('id')),
      ),
    )
    .orderBy(summaryCorrections.entryKey)
    .prepare(),
  corrected: db
    .selectDistinct({ id: summaryCorrections.summaryId })
    .from(summaryCorrections)
    .where(eq(summaryCorrections.sessionKey, placeholder('sessionKey')))
    .prepare(),
}));

/** Every version of a summary, without corrections. Newest first. */
function writtenVersions(db: Database, sessionKey: number, id: string): EntryRow[] {
  return db
    .select()
    .from(entries)
    .where(and(eq(entries.sessionKey, sessionKey), eq(entries.id, id), eq(entries.kind, 'summary')))
    .orderBy(desc(entries.key))
    .all();
}

/** Oldest first, lapsed ones too. */
function correctionsOf(db: Database, sessionKey: number, id: string): SummaryCorrection[] {
  return statements(db).corrections.all({ sessionKey, id });
}

function isCorrectionOf(written: EntryRow | undefined): (correction: SummaryCorrection) => boolean {
  const hash = written && hashText(written.content);
  return ({ corrects }) => corrects === hash;
}

/** A retired summary keeps its correction, because an undone compaction may be redone. */
export function currentCorrection(db: Database, sessionKey: number, id: string): SummaryCorrection | undefined {
  const corrections = correctionsOf(db, sessionKey, id);
  return corrections.length > 0
    ? corrections.findLast(isCorrectionOf(writtenVersions(db, sessionKey, id)[0]))
    : undefined;
}

/** Each version of a summary, followed by its corrections. Empty if it was never corrected. */
export function summaryVersions(db: Database, sessionKey: number, id: string): Omit<SummaryCorrection, 'corrects'>[] {
  const corrections = correctionsOf(db, sessionKey, id);
  if (corrections.length === 0) return [];
  const written = new Map(
    writtenVersions(db, sessionKey, id)
      .reverse()
      .map((entry) => [entry.content, entry]),
  );
  return [...written.values()].flatMap((entry) => [
    { entry, createdAt: entry.createdAt },
    ...corrections.filter(isCorrectionOf(entry)),
  ]);
}

export function correctedSummaryIds(db: Database, sessionKey: number): string[] {
  return statements(db)
    .corrected.all({ sessionKey })
    .map(({ id }) => id);
}

export function correctedSummaryId(db: Database, entryKey: number): string | undefined {
  return db.select().from(summaryCorrections).where(eq(summaryCorrections.entryKey, entryKey)).get()?.summaryId;
}

/** A claim that was corrected in one version of a summary stays corrected when another sentence is edited. */
export function spreadMarks(db: Database, sessionKey: number, id: string): void {
  const corrections = correctionsOf(db, sessionKey, id).map(({ entry }) => entry);
  shareNamedMarks(db, [...writtenVersions(db, sessionKey, id).slice(0, 1), ...corrections]);
}

/** Updates what recall finds, after a summary was corrected, rewritten or retired. */
export function settleCorrections(db: Database, session: SessionRow, id: string): void {
  const corrections = correctionsOf(db, session.key, id);
  if (corrections.length === 0) return;
  const written = writtenVersions(db, session.key, id);
  const keys = [...written, ...corrections.map(({ entry }) => entry)].map(({ key }) => key);
  db.delete(outdated)
    .where(and(isNull(outdated.factKey), inJson(outdated.entryKey, keys)))
    .run();
  const live = written.find(isLive);
  const chain = live ? [live, ...corrections.filter(isCorrectionOf(live)).map(({ entry }) => entry)] : [];
  // Of versions with the same text, only the first is searchable.
  const findable = new Map(chain.toReversed().map((entry) => [entry.content, entry.key]));
  for (const { entry } of corrections) {
    const isFindable = findable.get(entry.content) === entry.key;
    if (isLive(entry) !== isFindable) setSuperseded(db, session, entry, !isFindable);
  }
  const replacedBy = findable.get(chain.at(-1)?.content ?? '') ?? null;
  for (const entryKey of findable.values()) {
    if (entryKey === replacedBy) continue;
    addMark(db, { spaceKey: session.spaceKey, entryKey, quote: null, factKey: null, replacedBy, isNamed: false });
  }
}

/** Call it in a transaction. Returns the key of the summary that it corrects. */
export function addSummaryCorrection(db: Database, session: SessionRow, id: string, text: string): number | undefined {
  const [written] = writtenVersions(db, session.key, id);
  if (!written) return undefined;
  const hash = hashJson([session.key, id, text]);
  // The entry gets the summary's time, because it describes the same messages.
  const entryKey = insertTextEntry(db, session, {
    kind: 'summary',
    id: CORRECTION_ID,
    text,
    hash,
    createdAt: written.createdAt,
  });
  db.insert(summaryCorrections)
    .values({
      entryKey,
      sessionKey: session.key,
      summaryId: id,
      corrects: hashText(written.content),
      createdAt: Date.now(),
    })
    .run();
  settleCorrections(db, session, id);
  spreadMarks(db, session.key, id);
  return written.key;
}

/** Keeps corrections in force when the summaries that they correct are reworded in place. */
export function carryCorrections(db: Database, reworded: { before: EntryRow; content: string }[]): void {
  for (const { before, content } of reworded.filter((each) => each.before.kind === 'summary')) {
    const { sessionKey, corrects } = summaryCorrections;
    db.update(summaryCorrections)
      .set({ corrects: hashText(content) })
      .where(and(eq(sessionKey, before.sessionKey), eq(corrects, hashText(before.content))))
      .run();
  }
}
