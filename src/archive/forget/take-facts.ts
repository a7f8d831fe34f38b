import { and, eq, gt, sql } from 'drizzle-orm';
import { inJson } from '../database.ts';
import { entryHeads } from '../entries.ts';
import { facts, factVersions, outdated, summaryCorrections } from '../facts/schema.ts';
import { CORRECTION_ID } from '../facts/summary-corrections.ts';
import { compactions, entries } from '../schema.ts';
import type { Plan } from './plan.ts';
import { quotesOf } from './take-derived.ts';
import { groupBy } from './take-messages.ts';

/** A summary may shorten a fact or pin that it carries, so it is known by its start. */
const QUOTE_LENGTH = 60;

/** Takes the summaries that carry a text, in this session or any. */
function takeCarriers(plan: Plan, text: string, { afterKey = 0, sessionKey = 0 }): void {
  const start = [...(text.trim().split(/[\r\n\t]| {2}/)[0] ?? '')].slice(0, QUOTE_LENGTH).join('');
  const carries = sql`instr(${entries.content}, ${JSON.stringify(start).slice(1, -1)})`;
  const isInSession = sessionKey ? eq(entries.sessionKey, sessionKey) : undefined;
  if (start) plan.take(plan.find(and(isInSession, eq(entries.kind, 'summary'), gt(entries.key, afterKey), carries)));
}

/** Takes the wordings that came from what goes. Without its current one a fact goes whole, or an outdated one would hold again. */
export function takeFacts(plan: Plan): void {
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
    const quotes = quotesOf(plan, part, texts);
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
      if ((madeFrom && isLast) || plan.sessions.get(fact.sessionKey ?? 0)?.isGone) plan.facts.add(fact.key);
    }
  }
  for (const { fact, version } of versions) {
    if (!plan.facts.has(fact.key) && !gone.has(version.entryKey)) continue;
    plan.take(entryHeads(db, [version.entryKey]));
    if (fact.isStanding)
      takeCarriers(plan, version.text, { afterKey: version.entryKey, sessionKey: fact.sessionKey ?? 0 });
  }
}

/** A summary goes with all its versions and corrections, and with the compaction that it stands for. */
export function completeSummaries(plan: Plan): void {
  const { db } = plan;
  for (const [sessionKey, part] of plan.sessions) {
    for (const text of part.pinTexts) takeCarriers(plan, text, { sessionKey });
    const corrections = db.select().from(summaryCorrections).where(eq(summaryCorrections.sessionKey, sessionKey)).all();
    const ids = new Set([
      ...[...part.entries.values()].flatMap(({ kind, id }) => (kind === 'summary' && id !== CORRECTION_ID ? id : [])),
      ...corrections.flatMap(({ entryKey, summaryId }) => (part.entries.has(entryKey) ? summaryId : [])),
    ]);
    if (ids.size === 0) continue;
    const isSummary = and(eq(entries.sessionKey, sessionKey), eq(entries.kind, 'summary'));
    plan.take(plan.find(and(isSummary, inJson(entries.id, [...ids]))));
    plan.take(
      entryHeads(
        db,
        corrections.flatMap(({ entryKey, summaryId }) => (ids.has(summaryId) ? entryKey : [])),
      ),
    );
    const isOfThese = inJson(sql`${compactions.record} ->> '$.shown.id'`, [...ids]);
    const rows = db
      .select({ key: compactions.key })
      .from(compactions)
      .where(and(eq(compactions.sessionKey, sessionKey), isOfThese))
      .all();
    for (const { key } of rows) plan.compactions.add(key);
  }
}
