import { and, eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Database } from '../../archive/database.ts';
import { spaceName } from '../../archive/spaces.ts';
import { deletionKinds, deletions, tombstones } from '../../archive/tables.ts';
import { addTombstones, findTombstones } from '../../archive/tombstones.ts';
import { isoTime } from '../../store/times.ts';
import { hashText } from '../../support/hash.ts';
import { flag, type RecordType, type Selection, time } from './records.ts';

const hashes = z.array(z.string());
const count = z.int().min(0);

/** One line for each tombstone, so that no line grows with the size of a deletion. */
const recordSchema = z.object({
  type: z.literal('deletion'),
  kind: z.enum(deletionKinds),
  createdAt: time,
  counts: z.object({ sessions: count, messages: count, summaries: count, facts: count, checkpoints: count }),
  space: z.string().min(1),
  tombstone: z.object({
    sessionHash: z.string(),
    clueHash: z.string().optional(),
    derivedId: z.string().optional(),
    isWhole: flag,
    hidesTitle: flag,
    marks: z.object({ ids: hashes, said: hashes, summaries: hashes }).catchall(hashes),
  }),
});

type DeletionRecord = z.input<typeof recordSchema>;

/** A tombstone does not tell its project, so only the export of one session leaves any out. */
function* exportDeletions({ db, spaceKey, sessionId }: Selection): Generator<DeletionRecord> {
  const space = spaceName(db, spaceKey) ?? '';
  const isOfDeletion = eq(deletions.key, tombstones.deletionKey);
  const keys = sessionId
    ? findTombstones(db, space, { id: sessionId })
    : db
        .select({ key: tombstones.key })
        .from(tombstones)
        .innerJoin(deletions, isOfDeletion)
        .where(eq(deletions.spaceHash, hashText(space)))
        .orderBy(tombstones.key)
        .all();
  for (const { key } of keys) {
    const row = db.select().from(tombstones).innerJoin(deletions, isOfDeletion).where(eq(tombstones.key, key)).get();
    if (!row) continue;
    const { kind, createdAt, counts, madeIn } = row.deletions;
    const { sessionHash, clueHash, derivedId, isWhole, hidesTitle, marks } = row.tombstones;
    yield {
      type: 'deletion',
      kind,
      createdAt: isoTime(createdAt),
      counts: JSON.parse(counts),
      space: madeIn ?? space,
      tombstone: {
        sessionHash,
        clueHash: clueHash ?? undefined,
        derivedId: derivedId ?? undefined,
        isWhole: isWhole || undefined,
        hidesTitle: hidesTitle || undefined,
        marks: JSON.parse(marks),
      },
    };
  }
}

function deletionKeyOf(db: Database, space: string, record: DeletionRecord): number {
  const row = {
    spaceHash: hashText(space),
    kind: record.kind,
    createdAt: Date.parse(record.createdAt),
    counts: JSON.stringify(record.counts),
    madeIn: record.space === space ? null : record.space,
  };
  const isIt = and(
    eq(deletions.spaceHash, row.spaceHash),
    eq(deletions.createdAt, row.createdAt),
    eq(deletions.kind, row.kind),
    sql`${deletions.madeIn} is ${row.madeIn}`,
  );
  return (db.select().from(deletions).where(isIt).get() ?? db.insert(deletions).values(row).returning().get()).key;
}

/** It keeps out what arrives later. An import deletes nothing that the space already holds. */
function importDeletion(db: Database, spaceKey: number, record: DeletionRecord): void {
  const deletionKey = deletionKeyOf(db, String(spaceName(db, spaceKey)), record);
  const { sessionHash, clueHash = null, derivedId = null, isWhole = false, hidesTitle = false } = record.tombstone;
  const marks = JSON.stringify(record.tombstone.marks);
  const stored = db.select().from(tombstones).where(eq(tombstones.sessionHash, sessionHash)).all();
  if (stored.some((row) => row.deletionKey === deletionKey && row.clueHash === clueHash && row.marks === marks)) return;
  addTombstones(db, deletionKey, [{ sessionHash, clueHash, derivedId, isWhole, hidesTitle, marks }]);
}

export const deletionRecord: RecordType<DeletionRecord> = {
  schema: recordSchema,
  atEnd: exportDeletions,
  import: (record, { db, spaceKey }) => importDeletion(db, spaceKey(), record),
};
