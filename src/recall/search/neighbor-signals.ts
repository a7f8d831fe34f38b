import type { Database } from '../../archive/database.ts';
import type { EntryFacts } from '../../archive/ranking-reads.ts';
import { Candidate } from './candidate.ts';
import { passesFilter, type SearchFilter } from './filter.ts';
import type { Signal } from './weights.ts';

/** Only this many of the best matches lend weight to the messages around them. */
const LENDERS = 30;
/** How much a term counts when it is in the message before, two before, or after. */
const TERM_SHARE = { followsMatch: 0.8, secondAfterMatch: 0.6, precedesMatch: 0.6 };

function endsInQuestion({ text }: Candidate): boolean {
  return /[?？]/.test(text.text.slice(Math.max(0, text.speechLength - 200), text.speechLength));
}

export function lendersAmong(candidates: Map<number, Candidate>): Candidate[] {
  return [...candidates.values()]
    .filter(
      ({ match, facts, setting }) =>
        setting === 'chat' && match > 0 && facts.kind === 'message' && facts.role !== 'tool',
    )
    .sort((a, b) => b.match - a.match)
    .slice(0, LENDERS);
}

/** Adds the neighbours of the best matches, and returns for each how much of each term is around it. */
function lendToNeighbors(
  db: Database,
  candidates: Map<number, Candidate>,
  filter: SearchFilter,
): Map<Candidate, number[]> {
  const nearbyTerms = new Map<Candidate, number[]>();
  for (const lender of lendersAmong(candidates)) {
    const lend = (facts: EntryFacts | undefined, signal: Signal & keyof typeof TERM_SHARE): Candidate | undefined => {
      if (!facts || !passesFilter(facts, filter)) return undefined;
      const neighbor = candidates.get(facts.key) ?? new Candidate(db, facts);
      candidates.set(facts.key, neighbor);
      neighbor.signals[signal] = lender.match * neighbor.brevity;
      const shares = nearbyTerms.get(neighbor) ?? [];
      for (const term of lender.terms) shares[term] = Math.max(shares[term] ?? 0, TERM_SHARE[signal]);
      nearbyTerms.set(neighbor, shares);
      return neighbor;
    };
    const { before, after } = lender.surroundings;
    lend(before, 'precedesMatch');
    lend(after[1], 'secondAfterMatch');
    const next = lend(after[0], 'followsMatch');
    if (!next) continue;
    next.previous = lender;
    if (endsInQuestion(lender)) next.signals.answersMatch = next.signals.followsMatch;
  }
  return nearbyTerms;
}

/** The signals from the messages next to a candidate. An answer often shares no word with what was asked. */
export function addNeighborSignals(
  db: Database,
  candidates: Map<number, Candidate>,
  weightOf: number[],
  filter: SearchFilter,
): void {
  const covered = (shareOf: (term: number) => number): number =>
    weightOf.reduce((sum, weight, term) => sum + weight * shareOf(term), 0);
  const nearbyTerms = lendToNeighbors(db, candidates, filter);
  for (const candidate of candidates.values()) {
    const { signals, terms } = candidate;
    const nearby = nearbyTerms.get(candidate);
    candidate.coverage = covered((term) => Number(terms.has(term)));
    signals.termsNearby = nearby ? covered((term) => (terms.has(term) ? 1 : (nearby[term] ?? 0))) : candidate.coverage;
  }
}
