import type { Calls } from '../calls.ts';

export type KeyMethods = object;

export function keyMethods(_calls: Calls): KeyMethods {
  return {};
}
