import type { IndexStage } from '../../archive/tables.ts';

export interface TableShape {
  rows: number;
  /** Rows that are not in the index yet. Every search reads them all. */
  tailRows: number;
  /** Every search opens each of these too. */
  files: number;
  /** How many versions the store holds. */
  versions: number;
  /** About what a fresh build of these rows would take. */
  neededBytes: number;
  /** What the table takes on disk. LanceDB cannot tell that of an object store. */
  diskBytes?: number;
}

/** With more unindexed rows or small files than this, searches slow down noticeably. */
const MAX_TAIL_ROWS = { keywords: 400, vectors: 2000 };
/** LanceDB scores indexed rows by the index's word counts alone, so a large tail would skew BM25. */
const MAX_KEYWORD_TAIL_SHARE = 0.05;
export const MAX_FILES = 6;
const MAX_VERSIONS = 400;
/** Tidying writes one more copy before it frees any, and may be killed there. The slack spares tiny tables. */
const MAX_DISK = { timesNeeded: 1.5, slackBytes: 128 * 1024 };

export function hasLongTail({ rows, tailRows }: TableShape, stage: IndexStage): boolean {
  return tailRows > MAX_TAIL_ROWS[stage] || (stage === 'keywords' && tailRows > rows * MAX_KEYWORD_TAIL_SHARE);
}

export function isBloated({ versions, neededBytes, diskBytes = 0 }: TableShape): boolean {
  return versions > MAX_VERSIONS || diskBytes > neededBytes * MAX_DISK.timesNeeded + MAX_DISK.slackBytes;
}
