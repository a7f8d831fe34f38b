import type { Database } from '../../archive/database.ts';
import { factsAt } from '../../archive/ranking-reads.ts';
import { groupBy } from '../../support/group-by.ts';
import { Candidate } from './candidate.ts';
import { passesFilter, type SearchFilter } from './filter.ts';

/** As in BM25: each further passage with a term counts for less. */
const SATURATION = 1.2;
/** The request and the last reply of this many of the best exchanges become candidates, even if they didn't match. */
const COMPLETED_EXCHANGES = 6;

/** How well some messages match when they are read as one text. */
interface JointMatch {
  members: Candidate[];
  /** Like BM25, and 1 for the best group. */
  terms: number;
  /** The share of the query's terms that any of them holds. */
  coverage: number;
  /** Grows with each passage that is close in meaning, and is 1 for the best group. */
  meaning: number;
  /** The best member's own match. */
  best: number;
}

function jointMatch(members: Candidate[], weightOf: number[]): JointMatch {
  const counts = weightOf.map(() => 0);
  const joint = { members, terms: 0, coverage: 0, meaning: 0, best: 0 };
  for (const { matched, match } of members) {
    joint.best = Math.max(joint.best, match);
    for (const { terms, meaning } of matched.values()) {
      joint.meaning += meaning ** 2;
      for (const term of terms) counts[term] = Number(counts[term]) + 1;
    }
  }
  for (const [term, count] of counts.entries()) {
    joint.terms += (Number(weightOf[term]) * count) / (count + SATURATION);
    if (count > 0) joint.coverage += Number(weightOf[term]);
  }
  return joint;
}

function jointMatches(groups: Iterable<Candidate[]>, weightOf: number[]): JointMatch[] {
  const all = Array.from(groups, (members) => jointMatch(members, weightOf));
  const topTerms = Math.max(0.1, ...all.map(({ terms }) => terms));
  const topMeaning = Math.max(1, ...all.map(({ meaning }) => meaning));
  for (const joint of all) {
    joint.terms /= topTerms;
    joint.meaning = Math.sqrt(joint.meaning / topMeaning);
  }
  return all;
}

/** A question's words are spread over a request and the replies to it, so each message gets their joint match. */
export function addExchangeSignals(
  db: Database,
  candidates: Map<number, Candidate>,
  weightOf: number[],
  filter: SearchFilter,
): void {
  const inWork = [...candidates.values()].filter(({ setting }) => setting === 'work');
  if (inWork.length === 0) return;
  // A summary is an exchange by itself.
  const groups = groupBy(inWork, ({ facts, exchange }) =>
    exchange ? `${facts.sessionKey} ${exchange.start}` : facts.key,
  );
  const ranked = jointMatches(groups.values(), weightOf).sort((a, b) => b.terms + b.best - a.terms - a.best);
  for (const [place, { members, terms, coverage, meaning }] of ranked.entries()) {
    const first = members[0] as Candidate;
    const { start, lastReply } = first.exchange ?? {};
    for (const position of place < COMPLETED_EXCHANGES ? [start, lastReply] : []) {
      const facts = position ? factsAt(db, first.facts.sessionKey, position) : undefined;
      if (!facts || candidates.has(facts.key) || !passesFilter(facts, filter)) continue;
      const added = new Candidate(db, facts);
      added.setting = 'work';
      added.sessionLength = first.sessionLength;
      candidates.set(facts.key, added);
      members.push(added);
    }
    for (const member of members) {
      const { signals } = member;
      signals.exchangeTerms = terms;
      signals.termsInExchange = coverage;
      signals.exchangeMeaning = meaning;
      if (member.facts.position === lastReply) signals.conclusion = 1;
    }
  }
}

/** The same for whole sessions. A long one holds any words by chance, so its length counts against it. */
export function addSessionSignals(candidates: Candidate[], weightOf: number[]): void {
  const sessions = groupBy(candidates, ({ facts }) => facts.sessionKey);
  for (const { members, terms, coverage, meaning, best } of jointMatches(sessions.values(), weightOf)) {
    for (const { signals, setting, sessionLength } of members) {
      signals.sessionMatch = best;
      signals.termsInSession = coverage;
      if (setting === 'chat') continue;
      signals.sessionTerms = terms;
      signals.sessionMeaning = meaning;
      signals.sessionLength = Math.log(Math.min(Math.max(sessionLength, 20), 2000) / 20) / 3;
    }
  }
}
