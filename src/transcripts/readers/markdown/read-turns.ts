import type { FileTimes } from '../../input/file-times.ts';
import type { TranscriptFile } from '../../input/transcript-file.ts';
import type { TranscriptEvent } from '../../types.ts';
import { type MarkdownLine, readMarkdownLines } from './markdown-lines.ts';

/** A line that starts a turn. */
export interface Marker {
  /** What the line says after the marker. */
  rest?: string;
}

interface TurnReader<Start extends Marker> {
  /** Returns the marker if this line starts a new turn. */
  markerOf(line: MarkdownLine, current: Start | undefined): Start | undefined;
  /** The text above the first turn comes without a marker. */
  readTurn(marker: Start | undefined, lines: MarkdownLine[]): Iterable<TranscriptEvent>;
}

export type MarkdownReader = (file: TranscriptFile, times: FileTimes) => AsyncIterable<TranscriptEvent>;

/** Streams a Markdown transcript, holding one turn at a time. */
export async function* readTurns<Start extends Marker>(
  file: TranscriptFile,
  { markerOf, readTurn }: TurnReader<Start>,
): AsyncGenerator<TranscriptEvent> {
  let marker: Start | undefined;
  let lines: MarkdownLine[] = [];
  for await (const line of readMarkdownLines(file)) {
    if ('warning' in line) {
      yield { type: 'warning', message: line.warning };
      continue;
    }
    const next = markerOf(line, marker);
    if (next) {
      yield* readTurn(marker, lines);
      marker = next;
      lines = next.rest === undefined ? [] : [{ text: next.rest, fenced: false }];
    } else lines.push(line);
  }
  yield* readTurn(marker, lines);
}
