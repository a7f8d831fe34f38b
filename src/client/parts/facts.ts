import type { Calls } from '../calls.ts';

export type FactMethods = object;

export function factMethods(_calls: Calls): FactMethods {
  return {};
}
