/**
 * A candidate's rank is the weighted sum of its signals, most of which run from 0 to 1.
 * `docs/recall.md` says what each means, and `docs/benchmarks.md` how the weights were chosen and what each adds.
 */
export const weights = {
  keywords: 2.4,
  meaning: 1.6,
  closeness: 0.9,
  exactPhrase: 8,
  exactIdentifier: 5,
  followsMatch: 0.4,
  answersMatch: 1.6,
  secondAfterMatch: 1,
  precedesMatch: 1,
  termsNearby: 2,
  sessionMatch: 2.4,
  termsInSession: 1.5,
  time: 3.8,
  statesTime: 1.7,
  speaker: 2,
  user: 0.6,
  firstPerson: 0.7,
  substance: 0.4,
  bulk: -0.9,
  reranker: 0.25,
};

export type Signal = keyof typeof weights;
export type Signals = Partial<Record<Signal, number>>;

export function rankOf(signals: Signals): number {
  let rank = 0;
  for (const name in signals) rank += weights[name as Signal] * Number(signals[name as Signal]);
  return rank;
}
