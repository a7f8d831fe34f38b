import { seeded, sentences } from '../load/prose.ts';

export interface ChatMessage {
  role: 'user' | 'assistant';
  content: string;
}

/** Messages of about 200 characters, all different. Every twentieth states a rule, which summaries and briefs must weigh. */
export function conversation(count: number, seed = 1): ChatMessage[] {
  const random = seeded(seed);
  return Array.from({ length: count }, (_, index) => {
    const ending = index % 20 === 0 ? `Never touch invoice ${index} without asking.` : `That was case ${index}.`;
    return { role: index % 2 === 0 ? 'user' : 'assistant', content: `${sentences(random, 3)} ${ending}` };
  });
}
