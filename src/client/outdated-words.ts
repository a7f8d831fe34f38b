import type { Client } from './client.ts';

export interface OutdatedWords {
  /** Of the message or summary that says them. */
  id: string;
  quote: string;
  factId: string;
  /** What holds instead. Absent when the fact was retired. */
  now?: string;
}

/** The words of a session that no longer hold. The originals never change, so whatever shows them must add these. */
export async function outdatedWords(client: Client, sessionId: string, signal?: AbortSignal): Promise<OutdatedWords[]> {
  const lists = await Promise.all(
    [false, true].map((retired) => client.listFacts({ sessionId, retired, limit: 5000, signal })),
  );
  return lists
    .flatMap(({ facts }) => facts)
    .flatMap(({ id: factId, text, retiredAt, outdates }) =>
      outdates
        .filter((mark) => mark.sessionId === sessionId)
        .map(({ id, quote }) => ({ id, quote, factId, now: retiredAt ? undefined : text })),
    );
}
