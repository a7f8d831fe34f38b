import { isObject, type JsonObject } from '../input/json.ts';
import { parseJsonLine } from '../input/json-lines.ts';
import type { Line } from '../input/lines.ts';
import type { TranscriptFile } from '../input/transcript-file.ts';

/** Before every line of any log. */
export const LOG_START = -1;

/** The complete lines that a log held when it was opened. */
export interface GrowingLog extends TranscriptFile {
  /** `from` is a line's `at`: a byte offset, or a row's number. */
  lines(from: number): AsyncIterable<Line>;
}

/** Undefined for a damaged line. */
export function recordsIn(line: Line): JsonObject[] | undefined {
  const values = [...parseJsonLine(line)].map((parsed) => parsed.warning ?? parsed.value);
  return values.every(isObject) ? values : undefined;
}
