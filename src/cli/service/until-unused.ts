import { subscribe } from 'node:diagnostics_channel';
import type { ServerResponse } from 'node:http';
import { setTimeout } from 'node:timers/promises';

const CHECK_MS = 200;

interface Terms {
  idleMs: number;
  isDismissed(): boolean;
  /** How much indexing is left. */
  backlog(): Promise<number>;
}

/** Resolves when this process is dismissed, or has served no request for a while and its indexing stands still. */
export async function untilUnused({ idleMs, isDismissed, backlog }: Terms): Promise<void> {
  let open = 0;
  // Counted in checks and not by the clock, which leaps when a laptop wakes.
  let quietMs = 0;
  subscribe('http.server.request.start', (message) => {
    open++;
    quietMs = 0;
    (message as { response: ServerResponse }).response.once('close', () => open--);
  });
  let backlogBefore: number | undefined;
  while (!isDismissed()) {
    await setTimeout(CHECK_MS);
    quietMs = open > 0 ? 0 : quietMs + CHECK_MS;
    if (quietMs < idleMs) continue;
    const left = await backlog();
    if (left === 0 || left === backlogBefore) return;
    [backlogBefore, quietMs] = [left, 0];
  }
}
