import { hash } from 'node:crypto';

/** 128 bits of SHA-256, in hex. */
export function hashText(text: string): string {
  return hash('sha256', text).slice(0, 32);
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The same for equal JSON values, whatever the order of their keys. */
export function hashJson(value: unknown): string {
  return hashText(JSON.stringify(value, withSortedKeys));
}
