import { dev } from './dev.ts';
import { test } from './test.ts';

/** All cases are model-written and model-labelled. */
export interface Case {
  post: string;
  /** One of the post's paragraphs, paraphrased. Its key terms mostly stay. */
  reworded: string;
  /** One of the post's points made afresh, most often with hardly a content word in common. */
  recast: string;
  /** On the post's topic, with a point that no post makes. */
  other: string;
}

function withIds(topics: Record<string, Case[]>): (Case & { id: string })[] {
  return Object.entries(topics).flatMap(([topic, cases]) =>
    cases.map((labelled, index) => ({ ...labelled, id: `${topic}-${index + 1}` })),
  );
}

export const splits = { dev: withIds(dev), test: withIds(test) };
