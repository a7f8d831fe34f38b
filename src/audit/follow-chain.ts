import { byImportance, firstOfEachKind } from './omissions/list-omissions.ts';
import { type Fate, isLost, type Point, type TracedPoint } from './omissions/types.ts';

export interface ChainStep {
  summaryId: string;
  fate: Fate;
  summaryQuote?: string;
}

export interface Loss extends Point {
  /** The summary at which it was dropped or changed. No later one has it. */
  lostAt: string;
  /** One for each summary that should have kept it, oldest first. */
  steps: ChainStep[];
}

function wasEverKept({ steps }: Loss): number {
  return Number(!steps.every(isLost));
}

/** What a session's summaries, oldest first, lost in the end, and where. What one of them still had comes first. */
export function followChain(links: { summaryId: string; points: TracedPoint[] }[]): { chain: Loss[]; more: number } {
  const threads = new Map<string, Omit<Loss, 'lostAt'>>();
  for (const { summaryId, points } of links) {
    for (const { fate, summaryQuote, ...point } of points) {
      const steps = threads.get(point.quote)?.steps ?? [];
      steps.push({ summaryId, fate, summaryQuote });
      threads.set(point.quote, { ...point, steps });
    }
  }
  const losses = [...threads.values()].flatMap((thread): Loss[] => {
    const lost = thread.steps[thread.steps.findLastIndex((step) => !isLost(step)) + 1];
    return lost ? [{ ...thread, lostAt: lost.summaryId }] : [];
  });
  const chain = firstOfEachKind(losses.sort((a, b) => wasEverKept(b) - wasEverKept(a) || byImportance(a, b)));
  return { chain, more: losses.length - chain.length };
}
