import type { Original, SummaryRequest } from '../../../src/context/summary/types.ts';
import { tokensOf } from '../../support/mock-turn.ts';

export const TASK = 'Move the billing service to Postgres. Never push to main.';

/** About 100 tokens a message, each with a marker such as `step-7.` */
export function conversation(length: number): Original[] {
  return Array.from({ length }, (_, index) => {
    const work = `We checked table t${index} and its ${index * 7} rows were copied as planned. `.repeat(6);
    return {
      id: `m${index}`,
      role: index % 2 ? 'assistant' : 'user',
      content: `${index ? work : TASK} step-${index}.`,
    };
  });
}

export function summaryRequest(fields: Partial<SummaryRequest>): SummaryRequest {
  return { covered: conversation(20), later: [], segments: [], pins: [], tokens: 1500, count: tokensOf, ...fields };
}
