import type { FileTimes } from '../input/file-times.ts';
import type { TranscriptFile } from '../input/transcript-file.ts';
import { Fences } from '../readers/markdown/markdown-lines.ts';
import { isAider, readAider } from '../readers/markdown/read-aider.ts';
import { dialogueReader } from '../readers/markdown/read-dialogue.ts';
import { isSpecStory, readSpecStory } from '../readers/markdown/read-specstory.ts';
import { isInMemoryPlace, isNote, readNote } from '../readers/read-note.ts';
import type { TranscriptEvent } from '../types.ts';

export function detectMarkdown(
  file: TranscriptFile,
  head: string,
  times: FileTimes,
): AsyncIterable<TranscriptEvent> | undefined {
  const fences = new Fences();
  const lines = head
    .split(/\r\n?|\n/)
    .flatMap((text) => fences.add(text))
    .concat(fences.release());
  if (isSpecStory(lines)) return readSpecStory(file, times);
  if (isAider(lines)) return readAider(file, times);
  // Notes quote dialogue. OpenClaw's repeat the end of a session, whose own log is the transcript.
  const quotesDialogue = isInMemoryPlace(file.name) || /^- \*\*Session Key\*\*:/m.test(head.slice(0, 1000));
  const readDialogue = quotesDialogue ? undefined : dialogueReader(lines);
  if (readDialogue) return readDialogue(file, times);
  return isNote(file.name, lines) ? readNote(file, lines) : undefined;
}
