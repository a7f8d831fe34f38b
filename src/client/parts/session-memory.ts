import type { Calls } from '../calls.ts';

export type SessionMemoryMethods = object;

export function sessionMemoryMethods(_calls: Calls): SessionMemoryMethods {
  return {};
}
