import type { Database } from '../../archive/database.ts';
import { entryKeysOf, liveEntries } from '../../archive/entries.ts';
import { indexableEntries, taskPages } from '../../archive/index-queue.ts';
import { matchingSessionKeys } from '../../archive/sessions.ts';
import type { IndexStage } from '../../archive/tables.ts';
import { withoutRecalled } from '../../archive/without-recalled.ts';
import { chunksOf, inSlices, type Steps } from '../../support/time-slices.ts';
import { PLACE_LENGTH, wordingOf } from './layout.ts';
import type { IndexWorker, TableKeeper } from './table-keeper.ts';

/** How one stage of a space's index differs from the archive, by entry key. What is queued does not count. */
export interface IndexFaults {
  stage: IndexStage;
  /** Why the table cannot be read. The lists are empty then. */
  unreadable?: string;
  /** Entries that have no rows. */
  missing: number[];
  /** Entries that are deleted, superseded or changed, and whose old rows are still there. */
  extra: number[];
  duplicated: number[];
}

const ENTRIES_AT_ONCE = 200;
const ENTRIES_A_PAGE = 1000;

interface Held {
  wording: number;
  rows: number;
  /** Its first row's start. */
  start: number;
  isStartRepeated: boolean;
}

function* byEntry(places: Uint32Array): Steps<Map<number, Held>> {
  const held = new Map<number, Held>();
  for (let at = 0; at < places.length; at += PLACE_LENGTH) {
    const [key = 0, start = 0, , wording = 0] = places.subarray(at, at + PLACE_LENGTH);
    const known = held.get(key);
    if (!known) held.set(key, { wording, rows: 1, start, isStartRepeated: false });
    else {
      known.rows++;
      known.isStartRepeated ||= known.start === start || known.wording !== wording;
    }
    yield;
  }
  return held;
}

function* indexablePages(db: Database, { spaceKey, stage }: TableKeeper): Generator<[number, string][]> {
  for (const sessionKey of matchingSessionKeys(db, spaceKey, {})) {
    for (const keys of chunksOf(entryKeysOf(db, sessionKey), ENTRIES_A_PAGE)) yield indexableEntries(db, keys, stage);
  }
}

/** Takes the entries that the archive has out of `held`, and gives the number of rows of each that may be faulty. */
function* takeKnown(pages: Iterable<[number, string][]>, held: Map<number, Held>): Steps<Map<number, number>> {
  const doubtful = new Map<number, number>();
  for (const page of pages) {
    for (const [key, hash] of page) {
      const found = held.get(key);
      if (found && found.wording !== wordingOf({ hash })) continue;
      if (!found || found.isStartRepeated) doubtful.set(key, found?.rows ?? 0);
      held.delete(key);
    }
    yield;
  }
  return doubtful;
}

/** Call it while nothing else changes the table. */
export async function checkTable(db: Database, worker: IndexWorker, keeper: TableKeeper): Promise<IndexFaults> {
  const { spaceKey, stage } = keeper;
  const faults: IndexFaults = { stage, missing: [], extra: [], duplicated: [] };
  const unreadable = await keeper.findDamage();
  if (unreadable) return { ...faults, unreadable };
  const held = await inSlices(byEntry(await worker.call('readPlaces', keeper.address)));
  const doubtful = await inSlices(takeKnown(indexablePages(db, keeper), held));
  // The queue is read last, so that it also has what was written meanwhile.
  for await (const page of taskPages(db, spaceKey, stage)) {
    for (const { entryKey } of page) {
      held.delete(entryKey);
      doubtful.delete(entryKey);
    }
  }
  faults.extra = [...held.keys()];
  // Some entries should have no rows: an empty one, recalled memory, or one in a script that the model cannot read.
  for (const keys of chunksOf([...doubtful.keys()], ENTRIES_AT_ONCE)) {
    const entries = liveEntries(db, keys).map((entry) => withoutRecalled(db, entry));
    const counts = await worker.call('countPassages', stage, entries);
    for (const [at, { key }] of entries.entries()) {
      const rows = doubtful.get(key);
      if (rows !== counts[at]) faults[rows ? 'duplicated' : 'missing'].push(key);
    }
  }
  return faults;
}
