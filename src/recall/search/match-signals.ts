import type { Database } from '../../archive/database.ts';
import { exchangesOf, sessionShapes } from '../../archive/exchanges.ts';
import { liveFacts } from '../../archive/ranking-reads.ts';
import type { PassageMatch } from '../index/passage-rows.ts';
import type { MatchedPassage } from './candidate.ts';
import { Candidate } from './candidate.ts';
import { isGuessedInto, type SearchFilter } from './filter.ts';
import type { Query } from './query.ts';
import type { Retrieved } from './retrieve.ts';

/** When even the best passage barely stands out, it must not get full marks for being the best. */
const MIN_SPREAD = 0.15;
/** Stands in for the cut-off score when a space is so small that every passage is retrieved. */
const SMALL_SPACE_FLOOR = 0.05;

function topScore(matches: PassageMatch[]): number {
  return matches.reduce((top, { score }) => Math.max(top, score), Number.MIN_VALUE);
}

/** Adds a candidate for each matched entry that has none yet, unless it has left the conversation. */
export function addCandidates(
  db: Database,
  candidates: Map<number, Candidate>,
  { matches }: Retrieved,
  filter: SearchFilter,
): void {
  const keys = matches.map(({ entryKey }) => entryKey).filter((key) => !candidates.has(key));
  const found = liveFacts(db, keys).filter((facts) => !isGuessedInto(facts, filter));
  const shapes = sessionShapes(db, [...new Set(found.map(({ sessionKey }) => sessionKey))]);
  const inWork = found.filter(({ kind, sessionKey }) => kind !== 'fact' && shapes.get(sessionKey)?.usesTools);
  const exchanges = exchangesOf(
    db,
    inWork.map(({ key }) => key),
  );
  for (const facts of found) candidates.set(facts.key, new Candidate(db, facts));
  for (const { key, sessionKey } of inWork) {
    const candidate = candidates.get(key) as Candidate;
    candidate.setting = 'work';
    candidate.exchange = exchanges.get(key);
    candidate.sessionLength = shapes.get(sessionKey)?.length ?? 0;
  }
}

function record(
  candidate: Candidate,
  { start, end }: PassageMatch,
  signal: 'keywords' | 'meaning',
  value: number,
): MatchedPassage {
  candidate.signals[signal] = Math.max(value, candidate.signals[signal] ?? 0);
  const passage = candidate.matched.get(start) ?? { start, end, keywords: 0, meaning: 0, terms: [] };
  passage[signal] = Math.max(value, passage[signal]);
  candidate.matched.set(start, passage);
  return passage;
}

/** How well each candidate's best passage matched by keyword, and which of the query's terms it holds. */
export function addKeywordSignals(
  candidates: Map<number, Candidate>,
  { matches }: Retrieved,
  { terms, forms }: Query,
): void {
  const top = topScore(matches);
  const spaced = terms.map((term) => ` ${term} `);
  const everyPlace = terms.map((_, place) => place);
  for (const match of matches) {
    const candidate = candidates.get(match.entryKey);
    if (!candidate) continue;
    const passage = record(candidate, match, 'keywords', match.score / top);
    const held = ` ${match.terms} `;
    const places = everyPlace.filter((place) => held.includes(spaced[place] as string));
    const otherForms = forms.filter((group) => group.some((place) => places.includes(place)));
    passage.terms = otherForms.length > 0 ? [...new Set([places, ...otherForms].flat())] : places;
    for (const term of passage.terms) candidate.terms.add(term);
  }
}

/** The same by meaning. The scores are on the common scale. */
export function addMeaningSignals(candidates: Map<number, Candidate>, { matches, cutOff }: Retrieved): void {
  const floor = cutOff ?? SMALL_SPACE_FLOOR;
  const spread = Math.max(topScore(matches) - floor, MIN_SPREAD);
  for (const match of matches) {
    const candidate = candidates.get(match.entryKey);
    if (!candidate) continue;
    record(candidate, match, 'meaning', Math.max(0, match.score - floor) / spread);
    candidate.similarity = Math.max(match.score, candidate.similarity ?? -Infinity);
    candidate.signals.closeness = Math.max(0, candidate.similarity - floor) * 3;
  }
}

/** Each term's weight, summing to 1. Rarity is judged among the candidates, as the index doesn't give out its counts. */
export function termWeights(candidates: Candidate[], termCount: number, ignored: Set<number>): number[] {
  const holders = candidates.filter(({ terms }) => terms.size > 0);
  const rarity = Array.from({ length: termCount }, (_, index) => {
    const count = holders.filter(({ terms }) => terms.has(index)).length;
    return ignored.has(index) ? 0 : Math.log(1 + (holders.length + 1) / Math.max(count + 0.5, 1.5));
  });
  const total = rarity.reduce((sum, weight) => sum + weight, 0) || 1;
  return rarity.map((weight) => weight / total);
}
