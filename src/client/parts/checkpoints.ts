import type { Calls } from '../calls.ts';

export type CheckpointMethods = object;

export function checkpointMethods(_calls: Calls): CheckpointMethods {
  return {};
}
