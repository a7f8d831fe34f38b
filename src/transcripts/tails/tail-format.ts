import type { JsonObject } from '../input/json.ts';
import type { TranscriptFile } from '../input/transcript-file.ts';
import type { Source, TranscriptEvent } from '../types.ts';

/** The positions of earlier lines that a reader needs to understand later ones, keyed by what each sets. */
export type Carried = Map<string, number>;

/** How to read only the end of a log, its tail, with the format's ordinary reader. */
export interface TailFormat {
  read(file: TranscriptFile, source: Source): AsyncIterable<TranscriptEvent>;
  /** Gives a function that is shown each record in turn. It updates `carried`, and says whether a tail may start there. */
  follow(carried: Carried): (record: JsonObject, at: number) => boolean;
  /** Whether these records may change, or depend on, lines before them. `carried` has the records that were carried. */
  reachesBack(tail: JsonObject[], carried: JsonObject[]): boolean;
  /**
   * For a format whose first line alone names the session. A log that is emptied while its agent writes goes on without that line.
   * Gives one in its place, if `first` is a later line of this format.
   */
  lostHeader?(first: JsonObject, session: { id: string; project: string | null }): JsonObject | undefined;
}

/** Whether a record after the first is a new root, or hangs from one that is not among these. */
export function hasParentOutside(records: JsonObject[], idField: string, parentField: string): boolean {
  const ids = new Set<unknown>();
  return records.some((record, index) => {
    const parent = record[parentField];
    const isOutside = index > 0 && parent !== undefined && (typeof parent !== 'string' || !ids.has(parent));
    ids.add(record[idField]);
    return isOutside;
  });
}
