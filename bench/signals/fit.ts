/** One question's candidates: their signal values, and which of them are evidence. */
export interface Sample {
  set: string;
  space: string;
  values: number[][];
  isEvidence: boolean[];
  evidenceCount: number;
}

const STEPS = 250;
const RATE = 0.08;
const SHRINKAGE = 0.002;

const rankOf = (values: number[], weights: number[]): number =>
  values.reduce((sum, value, signal) => sum + value * Number(weights[signal]), 0);

export function recallAtTen({ values, isEvidence, evidenceCount }: Sample, weights: number[]): number {
  const ranked = values.map((row, index) => ({ rank: rankOf(row, weights), index })).sort((a, b) => b.rank - a.rank);
  return ranked.slice(0, 10).filter(({ index }) => isEvidence[index]).length / evidenceCount;
}

/** The gradient of a softmax loss over each question's candidates. A large set does not get the whole say. */
function gradientOf(samples: Sample[], weights: number[]): number[] {
  const setSizes = new Map<string, number>();
  for (const { set } of samples) setSizes.set(set, (setSizes.get(set) ?? 0) + 1);
  const gradient = weights.map(() => 0);
  let total = 0;
  for (const { set, values, isEvidence, evidenceCount } of samples) {
    const share = 1 / evidenceCount / Number(setSizes.get(set)) ** 0.6;
    const found = isEvidence.filter(Boolean).length;
    const odds = values.map((row) => Math.exp(rankOf(row, weights)));
    const allOdds = odds.reduce((sum, value) => sum + value, 0);
    total += share * found;
    for (const [index, row] of values.entries()) {
      const error = share * ((found * Number(odds[index])) / allOdds - Number(isEvidence[index]));
      for (let signal = 0; signal < row.length; signal++)
        gradient[signal] = Number(gradient[signal]) + error * Number(row[signal]);
    }
  }
  return gradient.map((value, signal) => value / total + 2 * SHRINKAGE * Number(weights[signal]));
}

/** Fits from zero, by descent with steps scaled to each signal. Signals in `fixed` keep the weight given there. */
export function fitWeights(samples: Sample[], fixed: (number | undefined)[]): number[] {
  let weights = fixed.map((weight) => weight ?? 0);
  let squares = fixed.map(() => 1e-12);
  for (let step = 0; step < STEPS; step++) {
    const gradient = gradientOf(samples, weights);
    squares = squares.map((square, signal) => 0.95 * square + 0.05 * Number(gradient[signal]) ** 2);
    const rate = RATE * (1 - step / STEPS);
    weights = weights.map(
      (weight, signal) =>
        fixed[signal] ?? weight - (rate * Number(gradient[signal])) / Math.sqrt(Number(squares[signal])),
    );
  }
  return weights;
}
