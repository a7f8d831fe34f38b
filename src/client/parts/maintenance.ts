import type { Calls } from '../calls.ts';

export type MaintenanceMethods = object;

export function maintenanceMethods(_calls: Calls): MaintenanceMethods {
  return {};
}
