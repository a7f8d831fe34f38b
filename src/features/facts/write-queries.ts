import { and, eq } from 'drizzle-orm';
import type { Database } from '../../archive/database.ts';
import { entryHeads, insertTextEntry, isLive, setSuperseded } from '../../archive/entries.ts';
import { addMark } from '../../archive/outdated.ts';
import { outdated, sessions } from '../../archive/tables.ts';
import { hashJson, hashText } from '../../support/hash.ts';
import { sentencesOf } from '../../text/sentences.ts';
import { wordingKey } from '../../text/words.ts';
import { isSaidIn, overturnedParts } from './find-quote.ts';
import type { FactVersion, StoredFact } from './read-queries.ts';
import { type FactRow, facts, factVersions } from './tables.ts';

// Call these in a transaction, and end it with `settleFact`.

export type Wording = Pick<FactVersion, 'text' | 'reason' | 'sourceKey' | 'sourceQuote'>;

export function wordingHash(text: string): string {
  return hashText(wordingKey(text));
}

/** Every entry needs a session. Facts that came from none share a hidden one, for each project so that filters work. */
export function factHolder(db: Database, spaceKey: number, project: string | null): number {
  const now = Date.now();
  return db
    .insert(sessions)
    .values({ spaceKey, id: project ?? '', holdsFacts: true, source: 'api', project, createdAt: now, updatedAt: now })
    .onConflictDoUpdate({ target: [sessions.spaceKey, sessions.id, sessions.holdsFacts], set: { updatedAt: now } })
    .returning()
    .get().key;
}

export function createFact(
  db: Database,
  fact: Pick<FactRow, 'spaceKey' | 'id' | 'kind' | 'sessionKey' | 'project'>,
): FactRow {
  const state = { pinned: false, isCorrection: false, isStanding: false, createdAt: Date.now() };
  return db
    .insert(facts)
    .values({ ...fact, ...state })
    .returning()
    .get();
}

export function addVersion(
  db: Database,
  fact: Pick<FactRow, 'key' | 'spaceKey' | 'id'>,
  sessionKey: number,
  wording: Wording,
  createdAt = Date.now(),
): void {
  const { text, reason } = wording;
  const entryKey = insertTextEntry(
    db,
    { key: sessionKey, spaceKey: fact.spaceKey },
    {
      kind: 'fact',
      id: fact.id,
      text: reason ? `${text}\n\n${reason}` : text,
      hash: hashJson([fact.id, text, reason]),
      createdAt,
    },
  );
  db.insert(factVersions)
    .values({ ...wording, entryKey, factKey: fact.key, wording: wordingHash(text) })
    .run();
}

/** What no longer holds of a version's text, or of its source's words. The version is an earlier one, or the fact is retired. */
export function outdatedIn(words: string, version: FactVersion, { current, retiredAt }: StoredFact): string[] {
  if (version.wording === current.wording) return [words];
  const overturned = overturnedParts(words, current.text);
  if (retiredAt === null || overturned.includes(words)) return overturned;
  const retired = sentencesOf(words).filter(({ text }) => isSaidIn(current.text, text));
  return [...overturned, ...retired.map(({ text }) => text)];
}

/** Stores a fact's state, and brings recall in line: earlier wordings stay findable, and lead to the current one. */
export function settleFact(db: Database, fact: StoredFact): void {
  const { key: factKey, spaceKey, kind, pinned, retiredAt, versions, current } = fact;
  const isRetired = retiredAt !== null;
  const replacedBy = isRetired ? null : current.entryKey;
  const ofFact = eq(outdated.factKey, factKey);
  db.delete(outdated)
    .where(and(ofFact, eq(outdated.isNamed, false)))
    .run();
  db.update(outdated).set({ replacedBy }).where(ofFact).run();
  const lastWith = new Map(versions.map((version) => [version.wording, version]));
  const marked = new Set<string>();
  for (const version of versions) {
    const { entryKey, sourceKey, sourceQuote } = version;
    const overturned = outdatedIn(version.text, version, fact);
    // A wording that was only trimmed or extended has nothing to warn of.
    const isFindable = !isRetired && lastWith.get(version.wording) === version && overturned.length > 0;
    for (const entry of entryHeads(db, [entryKey])) {
      if (isLive(entry) !== isFindable) setSuperseded(db, fact, entry, !isFindable);
    }
    if (!isRetired && version.wording === current.wording) continue;
    const mark = { spaceKey, factKey, replacedBy, isNamed: false };
    for (const quote of isFindable ? overturned : [])
      addMark(db, { ...mark, entryKey, quote: quote === version.text ? null : quote });
    // A correction that cites the same message only mends how it was written down.
    if (!sourceKey || !sourceQuote || (!isRetired && sourceKey === current.sourceKey)) continue;
    for (const quote of outdatedIn(sourceQuote, version, fact)) {
      if (!marked.has(`${sourceKey} ${quote}`)) addMark(db, { ...mark, entryKey: sourceKey, quote });
      marked.add(`${sourceKey} ${quote}`);
    }
  }
  const isCorrection = fact.isCorrection || lastWith.size > 1;
  const isStanding = pinned || isCorrection || isRetired || kind === 'instruction' || kind === 'constraint';
  db.update(facts).set({ kind, pinned, retiredAt, isCorrection, isStanding }).where(eq(facts.key, factKey)).run();
}
