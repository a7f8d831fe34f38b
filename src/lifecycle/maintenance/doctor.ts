import { sql } from 'drizzle-orm';
import { type Database, inJson, isDamage } from '../../archive/database.ts';
import { listSpaces } from '../../archive/spaces.ts';
import { sessions } from '../../archive/tables.ts';
import type { DataFolder } from '../../store/data-folder.ts';
import type { Store } from '../../store/store.ts';
import { WorkerProcess } from '../../support/worker-process.ts';
import type { ArchiveFaults } from './check-archive.ts';
import { LIVE_MESSAGES } from './check-archive.ts';
import type { CheckWorkerApi } from './check-worker.ts';
import type { DoctorInput, DoctorReport, Fault } from './schemas.ts';

export type MaintenanceDeps = Store & { folder: DataFolder };

/** `topic` tells whether a later check still finds it, whatever the number. */
type Finding = Omit<Fault, 'repaired'> & { topic: string };
type IndexFaults = Awaited<ReturnType<Store['index']['check']>>;

function counted(check: Fault['check'], topic: string, count: number): Finding[] {
  return count > 0 ? [{ check, topic, detail: `${topic}: ${count}` }] : [];
}

function archiveFindings({ damage, dangling, emptyFacts, miscounted }: ArchiveFaults): Finding[] {
  const topics = new Map<string, number>();
  for (const { table, parent } of dangling) {
    const topic = `rows of ${table} that point to missing ${parent}`;
    topics.set(topic, (topics.get(topic) ?? 0) + 1);
  }
  return [
    ...damage.map(
      (line): Finding => ({ check: 'integrity', topic: 'damage', detail: `the archive is damaged: ${line}` }),
    ),
    ...[...topics].flatMap(([topic, count]) => counted('references', topic, count)),
    ...counted('references', 'facts with no text', emptyFacts.length),
    ...counted('counts', 'sessions with a wrong count of messages', miscounted.length),
  ];
}

function indexFindings(stages: IndexFaults): Finding[] {
  return stages.flatMap(({ stage, unreadable, missing, extra, duplicated }): Finding[] => [
    ...(unreadable
      ? [{ check: 'index' as const, topic: stage, detail: `the ${stage} index cannot be read: ${unreadable}` }]
      : []),
    ...counted('index', `entries that the ${stage} index lacks`, missing.length),
    ...counted('index', `outdated entries in the ${stage} index`, extra.length),
    ...counted('index', `entries that are in the ${stage} index twice`, duplicated.length),
  ]);
}

/** A fault counts as repaired only when a second check no longer finds it. */
function outcome(found: Finding[], left: Finding[], space?: string): Fault[] {
  const isAmong = (findings: Finding[], { topic }: Finding): boolean => findings.some((other) => other.topic === topic);
  const all = [...found, ...left.filter((finding) => !isAmong(found, finding))];
  return all.map((finding) => ({
    check: finding.check,
    space,
    detail: finding.detail,
    repaired: !isAmong(left, finding),
  }));
}

/** Repairs only what can be worked out from other rows. A session without its space is never removed. */
function repairArchive(db: Database, { damage, dangling, emptyFacts, miscounted }: ArchiveFaults): void {
  try {
    if (damage.length > 0) db.$client.exec('reindex');
  } catch (error) {
    if (!isDamage(error)) throw error;
  }
  if (damage.length > 0) return;
  db.$client.transaction(() => {
    // What a delete would have taken with it, had it run with foreign keys on.
    for (const { table, rowid } of dangling.filter(({ parent }) => parent !== 'spaces')) {
      db.run(sql`delete from ${sql.identifier(table)} where rowid = ${rowid}`);
    }
    db.run(sql`delete from facts where ${inJson(sql`key`, emptyFacts)}`);
    db.update(sessions)
      .set({ messageCount: sql.raw(LIVE_MESSAGES) })
      .where(inJson(sessions.key, miscounted))
      .run();
  })();
}

async function examineArchive({ db, folder }: MaintenanceDeps, dryRun: boolean): Promise<Fault[]> {
  const worker = new WorkerProcess<CheckWorkerApi>({
    script: 'lifecycle/maintenance/check-worker.js',
    background: true,
    repeatsCalls: true,
    // It reads the whole archive in one step.
    deadlineMs: () => 20 * 60_000,
  });
  try {
    const faults = await worker.call('check', folder.archive);
    const found = archiveFindings(faults);
    if (dryRun || found.length === 0) return outcome(found, found);
    repairArchive(db, faults);
    return outcome(found, archiveFindings(await worker.call('check', folder.archive)));
  } finally {
    await worker.close();
  }
}

async function examineIndex({ index }: Store, space: { key: number; name: string }, dryRun: boolean): Promise<Fault[]> {
  const found = indexFindings(await (dryRun ? index.check(space.key) : index.repair(space.key)));
  if (dryRun || found.length === 0) return outcome(found, found, space.name);
  await index.settled(space.key);
  return outcome(found, indexFindings(await index.check(space.key)), space.name);
}

export async function runDoctor(
  deps: MaintenanceDeps,
  { dryRun = false }: DoctorInput,
  onProgress: (share: number) => void,
): Promise<DoctorReport> {
  const faults = await examineArchive(deps, dryRun);
  // The index may hold what a damaged archive has lost, so it is not made to agree with one.
  const isDamaged = faults.some(({ check, repaired }) => check === 'integrity' && !repaired);
  const spaces = isDamaged ? [] : listSpaces(deps.db);
  for (const [done, space] of spaces.entries()) {
    onProgress((done + 1) / (spaces.length + 1));
    faults.push(...(await examineIndex(deps, space, dryRun)));
  }
  return { healthy: faults.every(({ repaired }) => repaired), faults };
}
