import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { SourceMessage } from '../../dist/audit/types.js';
import { NotATranscript, readTranscript } from '../../dist/transcripts/read-transcript.js';

export interface RealSummary {
  name: string;
  text: string;
  /** All of its session that came before it. */
  messages: SourceMessage[];
}

/** Shorter ones are placeholders in synthetic files. */
const MIN_SUMMARY = 500;

async function summariesIn(path: string, name: string): Promise<RealSummary[]> {
  const summaries: RealSummary[] = [];
  let messages: SourceMessage[] = [];
  try {
    for await (const event of readTranscript({ name, timeZone: 'UTC', open: () => createReadStream(path) })) {
      if (event.type === 'session') messages = [];
      if (event.type === 'message' && !event.message.superseded)
        messages.push({ ...event.message, id: `m${messages.length}` });
      if (event.type !== 'summary' || event.summary.text.length < MIN_SUMMARY || messages.length === 0) continue;
      summaries.push({ name: `${name} #${summaries.length + 1}`, text: event.summary.text, messages: [...messages] });
    }
  } catch (error) {
    if (!(error instanceof NotATranscript)) throw error;
  }
  return summaries;
}

export async function readRealSummaries(folder: string): Promise<RealSummary[]> {
  const summaries: RealSummary[] = [];
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    if (statSync(join(folder, name)).isFile()) summaries.push(...(await summariesIn(join(folder, name), name)));
  }
  return summaries;
}
