import type { TranscriptFile } from '../../src/transcripts/input/transcript-file.ts';
import type { TranscriptEvent } from '../../src/transcripts/types.ts';

export function fileOf(content: string | Uint8Array, name = '', chunkSize = 4096): TranscriptFile {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  return {
    name,
    timeZone: 'UTC',
    async *open() {
      for (let start = 0; start < bytes.length; start += chunkSize) yield bytes.subarray(start, start + chunkSize);
    },
  };
}

export const jsonl = (...records: unknown[]) => `${records.map((record) => JSON.stringify(record)).join('\n')}\n`;

export async function collect(events: AsyncIterable<TranscriptEvent>) {
  const all: TranscriptEvent[] = [];
  for await (const event of events) all.push(event);
  return {
    events: all,
    sessions: all.flatMap((event) => (event.type === 'session' ? [event.session] : [])),
    details: Object.assign({}, ...all.map((event) => (event.type === 'details' ? event.details : {}))),
    messages: all.flatMap((event) => (event.type === 'message' ? [event.message] : [])),
    summaries: all.flatMap((event) => (event.type === 'summary' ? [event.summary] : [])),
    notes: all.flatMap((event) => (event.type === 'note' ? [event.note] : [])),
    warnings: all.flatMap((event) => (event.type === 'warning' ? [event.message] : [])),
  };
}
