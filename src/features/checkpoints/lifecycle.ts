import { and, eq, gt, gte, isNotNull, isNull, or, sql } from 'drizzle-orm';
import { z } from 'zod';
import { type Database, inJson } from '../../archive/database.ts';
import { address, flag, type RecordType, ref, type Selection, time } from '../../lifecycle/export/records.ts';
import { findEntry, refTo, sessionIdOf, sessionKeyOf } from '../../lifecycle/export/refs.ts';
import {
  type ForgetRules,
  messagesOf,
  type Plan,
  type SessionPlan,
  sessionsLosingMessages,
} from '../../lifecycle/forget/plan.ts';
import type { TableDeclaration } from '../../lifecycle/table-declaration.ts';
import { MARKER_START } from '../../masking/mask-text.ts';
import { isoTime } from '../../store/times.ts';
import type { Steps } from '../../support/time-slices.ts';
import { type CheckpointRow, checkpoints } from './tables.ts';

const recordSchema = z.object({
  type: z.literal('checkpoint'),
  name: z.string().min(1),
  sessionId: address.optional(),
  after: ref.optional(),
  project: z.string().optional(),
  automatic: flag,
  createdAt: time,
  markdown: z.string(),
});

type CheckpointRecord = z.input<typeof recordSchema>;

function toRecord(db: Database, row: CheckpointRow): CheckpointRecord {
  return {
    type: 'checkpoint',
    name: row.name,
    sessionId: sessionIdOf(db, row.sessionKey),
    after: refTo(db, row.afterKey),
    project: row.project ?? undefined,
    automatic: row.automatic || undefined,
    createdAt: isoTime(row.createdAt),
    markdown: row.markdown,
  };
}

/** Rows are read one by one, because a reader that stayed open would keep erased text in SQLite's log. */
function* exportCheckpoints({ db, spaceKey, includes }: Selection): Generator<CheckpointRecord> {
  const keys = db
    .select({ key: checkpoints.key })
    .from(checkpoints)
    .where(eq(checkpoints.spaceKey, spaceKey))
    .orderBy(checkpoints.key)
    .all();
  for (const { key } of keys) {
    const row = db.select().from(checkpoints).where(eq(checkpoints.key, key)).get();
    if (row && includes(row.project, [row.sessionKey])) yield toRecord(db, row);
  }
}

function importCheckpoint(db: Database, spaceKey: number, record: CheckpointRecord): void {
  const { name, markdown, project = null, automatic = false } = record;
  const createdAt = Date.parse(record.createdAt);
  const ofName = and(eq(checkpoints.spaceKey, spaceKey), eq(checkpoints.name, name));
  const ofSameTime = db
    .select()
    .from(checkpoints)
    .where(and(ofName, eq(checkpoints.createdAt, createdAt)))
    .all();
  // One of the two may have been masked since the export was made.
  const isSame = (stored: string): boolean =>
    stored === markdown || [stored, markdown].some((text) => text.includes(MARKER_START));
  if (ofSameTime.some((stored) => isSame(stored.markdown))) return;
  const sessionKey = sessionKeyOf(db, spaceKey, record.sessionId);
  const afterKey = findEntry(db, sessionKey ?? 0, 'message', record.after)?.key ?? null;
  // The last row of a name is the current one, so newer rows are inserted again after this one.
  const newer = db
    .delete(checkpoints)
    .where(and(ofName, gt(checkpoints.createdAt, createdAt)))
    .returning()
    .all();
  const rows = [{ spaceKey, name, sessionKey, afterKey, project, automatic, createdAt, markdown }];
  for (const row of [...rows, ...newer.sort((a, b) => a.key - b.key)]) {
    db.insert(checkpoints)
      .values({ ...row, key: undefined })
      .run();
  }
}

const checkpointRecord: RecordType<CheckpointRecord> = {
  schema: recordSchema,
  ofSelection: exportCheckpoints,
  import: (record, { db, spaceKey }) => importCheckpoint(db, spaceKey(), record),
  tombstone: ({ name, createdAt }) => ['checkpoint', name, Date.parse(createdAt)],
};

/** A checkpoint that was saved after a deleted message may tell of it. */
function takeLaterCheckpoints(plan: Plan, part: SessionPlan): void {
  const first = messagesOf(part).reduce((least, { position }) => Math.min(least, Number(position)), Infinity);
  const reached = sql`(select last.position from entries last where last.key = ${checkpoints.afterKey})`;
  const isLater = part.isGone
    ? undefined
    : or(gte(reached, first), and(isNull(reached), isNotNull(checkpoints.afterKey)));
  plan.takeRows(checkpoints, and(eq(checkpoints.sessionKey, part.session.key), isLater));
}

const forgetCheckpoints: ForgetRules = {
  countAs: 'checkpoints',
  *plan(plan): Steps {
    plan.takeTargeted(checkpoints);
    for (const part of sessionsLosingMessages(plan)) {
      takeLaterCheckpoints(plan, part);
      yield;
    }
  },
  tombstones: (plan) =>
    plan.db
      .select({ name: checkpoints.name, createdAt: checkpoints.createdAt })
      .from(checkpoints)
      .where(inJson(checkpoints.key, [...plan.rowsOf(checkpoints)]))
      .all()
      .map(({ name, createdAt }) => ['checkpoint', name, createdAt]),
};

export const checkpointTables: TableDeclaration[] = [
  { table: checkpoints, forget: forgetCheckpoints, export: [checkpointRecord], replicate: false },
];
