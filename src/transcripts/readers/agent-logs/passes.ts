import { FileTimes } from '../../input/file-times.ts';
import type { JsonObject } from '../../input/json.ts';
import { readJsonRecords } from '../../input/json-lines.ts';
import { forSurvey, type TranscriptFile } from '../../input/transcript-file.ts';
import type { TranscriptEvent } from '../../types.ts';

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
  readonly times: FileTimes;

  constructor(file: TranscriptFile) {
    this.file = file;
    this.times = new FileTimes(file.timeZone);
  }

  async first(visit: (entry: Entry) => void): Promise<void> {
    for await (const line of readJsonRecords(forSurvey(this.file))) {
      if (line.warning === undefined) visit({ position: this.length++, record: line.record });
      else this.damage.push(line.warning);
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
    for (const message of [...this.damage, this.times.warning]) if (message) yield { type: 'warning', message };
  }
}
