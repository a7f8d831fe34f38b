import { FileTimes } from '../../input/file-times.ts';
import type { JsonObject } from '../../input/json.ts';
import { readJsonRecords } from '../../input/json-lines.ts';
import { forSurvey, type TranscriptFile } from '../../input/transcript-file.ts';
import type { TranscriptEvent } from '../../types.ts';

/** Past this many, damaged lines are only counted. */
const MAX_NAMED_LINES = 10_000;

export interface Entry {
  /** Counts readable records from zero, so blank and damaged lines do not move it. */
  position: number;
  record: JsonObject;
}

/** Reads a log more than once. The agent may append meanwhile, so later passes stop where the first did. */
export class Passes {
  private length = 0;
  private readonly file: TranscriptFile;
  private readonly damage: string[] = [];
  private damagedLines = 0;
  readonly times: FileTimes;

  constructor(file: TranscriptFile) {
    this.file = file;
    this.times = new FileTimes(file.timeZone);
  }

  async first(visit: (entry: Entry) => void): Promise<void> {
    for await (const line of readJsonRecords(forSurvey(this.file))) {
      if (line.warning === undefined) visit({ position: this.length++, record: line.record });
      else if (++this.damagedLines <= MAX_NAMED_LINES) this.damage.push(line.warning);
    }
  }

  async *again(): AsyncGenerator<Entry> {
    let position = 0;
    for await (const line of readJsonRecords(this.file)) {
      if (position === this.length) return;
      if (line.warning === undefined) yield { position: position++, record: line.record };
    }
  }

  /** What could not be read, once the passes are over. */
  *warnings(): Generator<TranscriptEvent> {
    const total = this.damagedLines > MAX_NAMED_LINES && `${this.damagedLines} lines in all were skipped`;
    for (const message of [total, ...this.damage, this.times.warning]) if (message) yield { type: 'warning', message };
  }
}
