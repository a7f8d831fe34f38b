import type { Logger } from 'pino';
import { type Database, transaction } from '../archive/database.ts';
import { createSession, findSession } from '../archive/sessions.ts';
import { createSpace, findSpace, spaceForReading } from '../archive/spaces.ts';
import type { SessionRow } from '../archive/tables.ts';
import { maskSecrets } from '../masking/mask-secrets.ts';
import type { SearchIndex } from '../recall/index/search-index.ts';
import { Problem } from '../support/problem.ts';
import type { Jobs } from './jobs.ts';
import type { Settings } from './settings.ts';

/** What every feature is handed. One that needs more extends it. */
export interface Store {
  db: Database;
  index: SearchIndex;
  jobs: Jobs;
  settings: Settings;
  log: Logger;
}

export interface SessionAddress {
  space: string;
  id: string;
}

/** A space exists from its first write. */
export function spaceForWriting({ db, index }: Store, space: string): number {
  return (
    findSpace(db, space) ??
    transaction(db, () => {
      const spaceKey = createSpace(db, space);
      index.addSpace(spaceKey);
      return spaceKey;
    })
  );
}

export function sessionForWriting({ db }: Store, spaceKey: number, id: string): SessionRow {
  return findSession(db, spaceKey, id) ?? createSession(db, spaceKey, { id, source: 'api' });
}

export function requireSession({ db }: Store, { space, id }: SessionAddress): SessionRow {
  const session = findSession(db, spaceForReading(db, space), id);
  if (!session) throw new Problem(404, `Space "${space}" has no session "${id}".`);
  return session;
}

/** Everything that is stored goes through here first. */
export async function masked<Value>({ settings }: Store, value: Value): Promise<Value> {
  return settings.maskSecrets ? maskSecrets(value) : value;
}

/** Resolves when every write to the space so far is fully searchable. */
export async function waitUntilSearchable({ db, index }: Store, space: string): Promise<void> {
  const spaceKey = findSpace(db, space);
  if (spaceKey) await index.settled(spaceKey);
}
