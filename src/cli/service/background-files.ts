import { mkdirSync, openSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';

const LOG_BYTES = 2 ** 20;

/** Exists while a background service holds the folder. Deleting it asks that service to stop. */
export function markerPath(data: string): string {
  return join(data, 'threadkeep.background');
}

export function logPath(data: string): string {
  return join(data, 'threadkeep.log');
}

/** The log of what runs without a terminal, opened for appending. It starts anew once it is large. */
export function openLog(data: string): number {
  mkdirSync(data, { recursive: true, mode: 0o700 });
  const isFull = (statSync(logPath(data), { throwIfNoEntry: false })?.size ?? 0) > LOG_BYTES;
  if (isFull) truncateSync(logPath(data));
  return openSync(logPath(data), 'a', 0o600);
}

export function lastLogLine(data: string): string {
  return readFileSync(logPath(data), 'utf8').trimEnd().split('\n').at(-1) ?? '';
}
