import type { Calls } from '../calls.ts';

export type ForgetMethods = object;

export function forgetMethods(_calls: Calls): ForgetMethods {
  return {};
}
