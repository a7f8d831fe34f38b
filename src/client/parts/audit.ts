import type { Calls } from '../calls.ts';

export type AuditMethods = object;

export function auditMethods(_calls: Calls): AuditMethods {
  return {};
}
