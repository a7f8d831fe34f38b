import { detectJson } from './detection/detect-json.ts';
import { describeText, NOT_UTF8, NotATranscript, whyNotText } from './detection/not-a-transcript.ts';
import { readersOf } from './formats.ts';
import { FileTimes } from './input/file-times.ts';
import { readHead } from './input/head.ts';
import { forSurvey, type TranscriptFile } from './input/transcript-file.ts';
import type { Reader } from './readers/format.ts';
import { Fences } from './readers/markdown/markdown-lines.ts';
import type { TranscriptEvent } from './types.ts';

export { isMemoryNoteName } from './file-names.ts';
export { NotATranscript };

const HEAD_BYTES = 2 * 2 ** 20;

function decode(head: Buffer): string | undefined {
  try {
    // The head may end in the middle of a character.
    return new TextDecoder('utf-8', { fatal: true }).decode(head, { stream: true });
  } catch {
    return undefined;
  }
}

function detectMarkdown(
  file: TranscriptFile,
  head: string,
  times: FileTimes,
): AsyncIterable<TranscriptEvent> | undefined {
  const fences = new Fences();
  const lines = head
    .split(/\r\n?|\n/)
    .flatMap((text) => fences.add(text))
    .concat(fences.release());
  for (const reader of readersOf('text')) {
    const events = reader.read(file, { text: head, lines }, times);
    if (events) return events;
  }
  return undefined;
}

async function detect(file: TranscriptFile, times: FileTimes): Promise<AsyncIterable<TranscriptEvent>> {
  const head = await readHead(forSurvey(file), HEAD_BYTES);
  const json = await detectJson(file, head, times);
  if (typeof json === 'object') return json;
  const noText = whyNotText(head);
  if (noText) throw new NotATranscript(noText);
  const text = decode(head);
  if (text === undefined) throw new NotATranscript(NOT_UTF8);
  const markdown = json && /^\s*[{[]/.test(text) ? undefined : detectMarkdown(file, text, times);
  if (!markdown) throw new NotATranscript(json ?? describeText(text));
  return markdown;
}

/** Format drift mostly shows as a file that is recognised but yields too little. */
function whatIsMissing(counts: Record<'sessions' | 'filled' | 'users' | 'notes', number>): string | undefined {
  const { sessions, filled, users, notes } = counts;
  if (notes > 0) return undefined;
  if (filled === 0) return 'the format was recognised, but the file holds no messages';
  if (users === 0) return 'the format was recognised, but the file holds no user messages';
  return filled < sessions ? `skipped ${sessions - filled} of ${sessions} conversations as blank` : undefined;
}

/** Reads a file of any known format, told by its content. Throws `NotATranscript` before the first event. */
export const readTranscript: Reader = async function* (file) {
  const times = new FileTimes(file.timeZone);
  const counts = { sessions: 0, filled: 0, users: 0, notes: 0 };
  let lastFilled = 0;
  for await (const event of await detect(file, times)) {
    if (event.type === 'session') counts.sessions++;
    if (event.type === 'note') counts.notes++;
    if (event.type === 'message' && event.message.role === 'user') counts.users++;
    if ((event.type === 'message' || event.type === 'summary') && lastFilled < counts.sessions) {
      lastFilled = counts.sessions;
      counts.filled++;
    }
    yield event;
  }
  for (const message of [times.warning, whatIsMissing(counts)]) if (message) yield { type: 'warning', message };
};
