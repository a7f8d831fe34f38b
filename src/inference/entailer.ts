export interface EntailmentPair {
  premise: string;
  hypothesis: string;
}

/** Three probabilities for each pair: entailment, neutral, contradiction. */
export type Entail = (pairs: EntailmentPair[]) => Promise<Float32Array>;
