import { asObject, type JsonObject } from '../../input/json.ts';
import { readJsonRecords } from '../../input/json-lines.ts';
import type { TranscriptFile } from '../../input/transcript-file.ts';
import type { TranscriptEvent } from '../../types.ts';

/** Tool inputs are stored as they come, and `JSON.stringify` recurses. */
const MAX_NESTING = 200;

export interface Entry {
  /** Counts readable records from zero, so blank and damaged lines do not move it. */
  position: number;
  record: JsonObject;
}

export function isTooDeep(value: unknown): boolean {
  let level = [value];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > MAX_NESTING) return true;
    level = level.flatMap((item) => (Array.isArray(item) ? item : Object.values(asObject(item))));
  }
  return false;
}

export function tooDeepWarning(what: string): TranscriptEvent {
  return { type: 'warning', message: `${what} is nested more than ${MAX_NESTING} levels deep and was skipped` };
}

/** Reads a log more than once. The agent may append meanwhile, so later passes stop where the first did. */
export class Passes {
  private length = 0;
  private readonly tooDeep = new Set<number>();
  private readonly file: TranscriptFile;
  readonly warnings: TranscriptEvent[] = [];

  constructor(file: TranscriptFile) {
    this.file = file;
  }

  async first(visit: (entry: Entry) => void): Promise<void> {
    for await (const line of readJsonRecords(this.file)) {
      if (line.warning !== undefined) {
        this.warnings.push({ type: 'warning', message: line.warning });
        continue;
      }
      const position = this.length++;
      if (isTooDeep(line.record)) {
        this.tooDeep.add(position);
        this.warnings.push(tooDeepWarning(`line ${line.number}`));
      } else visit({ position, record: line.record });
    }
  }

  async *again(): AsyncGenerator<Entry> {
    let position = 0;
    for await (const line of readJsonRecords(this.file)) {
      if (position === this.length) return;
      if (line.warning !== undefined) continue;
      if (!this.tooDeep.has(position)) yield { position, record: line.record };
      position++;
    }
  }
}
