import { eq } from 'drizzle-orm';
import { inJson } from '../../archive/database.ts';
import { type EntryHead, entryHeads } from '../../archive/entries.ts';
import { entries, outdated } from '../../archive/tables.ts';
import type { ForgetRules, Plan } from '../../lifecycle/forget/plan.ts';
import { type Carried, quotesOf, takeSummariesCarrying } from '../../lifecycle/forget/quotes.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Steps } from '../../support/time-slices.ts';
import { facts, factVersions } from './tables.ts';

/** An imported export has its facts last, whatever their age. A rolling summary has the time of its messages. */
function isLater(summary: EntryHead, wording: EntryHead): boolean {
  return summary.key > wording.key || summary.createdAt >= wording.createdAt || summary.summaryKind === 'rolling';
}

/**
 * Takes the wordings that were made from what is deleted. A fact that loses its current wording is deleted whole,
 * because otherwise an outdated wording would apply again.
 */
function* takeFacts(plan: Plan): Steps {
  plan.takeTargeted(facts);
  const { db, spaceKey } = plan;
  const gone = new Set(plan.entries.map(({ key }) => key));
  const marks = db.select().from(outdated).where(eq(outdated.spaceKey, spaceKey)).all();
  const correcting = new Set(marks.flatMap((mark) => (mark.isNamed && gone.has(mark.entryKey) ? mark.factKey : [])));
  const versions = db
    .select({ fact: facts, version: factVersions, sessionKey: entries.sessionKey })
    .from(facts)
    .innerJoin(factVersions, eq(factVersions.factKey, facts.key))
    .innerJoin(entries, eq(entries.key, factVersions.entryKey))
    .where(eq(facts.spaceKey, spaceKey))
    .orderBy(factVersions.entryKey)
    .all();
  for (const [sessionKey, held] of groupBy(versions, (row) => row.sessionKey)) {
    const part = plan.sessions.get(sessionKey);
    if (!part || part.isGone) continue;
    const unsourced = held.flatMap(({ version }) => (version.sourceKey === null ? version : []));
    const texts = unsourced.map(({ text }) => text);
    const quotes = yield* quotesOf(plan, part, texts);
    for (const { text, entryKey } of unsourced) if (quotes.has(text)) gone.add(entryKey);
  }
  for (const history of groupBy(versions, ({ fact }) => fact.key).values()) {
    // A wording with no source of its own is made from the one before it, or from what the fact corrects.
    let madeFrom: number | undefined;
    for (const [index, { fact, version, sessionKey }] of history.entries()) {
      if (index === 0 && correcting.has(fact.key) && plan.sessions.has(sessionKey)) madeFrom = sessionKey;
      const isMade = version.sourceKey === null ? madeFrom === sessionKey : gone.has(version.sourceKey);
      madeFrom = isMade || gone.has(version.entryKey) ? sessionKey : undefined;
      if (madeFrom) gone.add(version.entryKey);
      const isLast = index === history.length - 1;
      if ((madeFrom && isLast) || plan.sessions.get(fact.sessionKey ?? 0)?.isGone) plan.rowsOf(facts).add(fact.key);
    }
  }
  const carried: Carried[] = [];
  for (const { fact, version } of versions) {
    if (!plan.rowsOf(facts).has(fact.key) && !gone.has(version.entryKey)) continue;
    for (const wording of entryHeads(db, [version.entryKey])) {
      plan.take([wording]);
      const mayBeIn = (summary: EntryHead): boolean =>
        (fact.sessionKey ?? summary.sessionKey) === summary.sessionKey && isLater(summary, wording);
      // One that no compaction carries now may have been pinned before.
      carried.push({ text: version.text, mayBeIn, asItem: !fact.isStanding });
    }
  }
  takeSummariesCarrying(plan, carried);
}

export const forgetFacts: ForgetRules = {
  countAs: 'facts',
  plan: takeFacts,
  tombstones: (plan) =>
    plan.db
      .select({ id: facts.id })
      .from(facts)
      .where(inJson(facts.key, [...plan.rowsOf(facts)]))
      .all()
      .map(({ id }) => ['fact', id]),
};
