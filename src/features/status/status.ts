import { basename } from 'node:path';
import { countSpace } from '../../archive/sessions.ts';
import { findSpace, listSpaces, spaceForReading } from '../../archive/spaces.ts';
import type { Store } from '../../store/store.ts';
import { version } from '../../support/package-path.ts';
import { modelAdvice } from './model-advice.ts';
import type { SpaceStatus, Status } from './schemas.ts';
import type { WorkerHealth } from './worker-health.ts';

export interface StatusDeps extends Store {
  workers: WorkerHealth;
  /** Only with an index in an object store. */
  replication?: { error?: string; status(): Status['replication'] };
}

export async function getSpaceStatus({ db, index }: Store, space: string): Promise<SpaceStatus> {
  const key = spaceForReading(db, space);
  const backlog = { keywords: index.lanes.keywords.backlog(key), vectors: index.lanes.vectors.backlog(key) };
  const keywords = await index.reader.countRows(index.tableOf(key, 'keywords'));
  const [newest] = index.vectorTables(key);
  const vectors = await index.reader.countRows(newest?.table ?? '');
  const counts = countSpace(db, key);
  const advice = newest?.manifest.multilingual ? undefined : modelAdvice(db, key, counts.messages);
  return { space, ...counts, passages: { keywords, vectors }, backlog, advice };
}

export async function getStatus(store: StatusDeps): Promise<Status> {
  const { index, replication, workers } = store;
  const errors = [...new Set([...index.errors(), replication?.error ?? []].flat())];
  const warnings = workers.warnings().filter((warning) => !errors.includes(warning));
  return {
    version,
    model: basename(store.settings.model, '.json'),
    errors,
    warnings: warnings.length > 0 ? warnings : undefined,
    replication: replication?.status(),
    spaces: await Promise.all(listSpaces(store.db).map(({ name }) => getSpaceStatus(store, name))),
  };
}

export function resumeIndexing({ db, index }: Store, space: string): void {
  const key = findSpace(db, space);
  if (key) index.wake(key);
}
