import { Problem } from '../../support/problem.ts';
import { formatOf } from '../../transcripts/formats.ts';
import type { TranscriptFile } from '../../transcripts/input/transcript-file.ts';
import { readTranscript } from '../../transcripts/read-transcript.ts';
import { type Bookmark, findBookmark } from '../../transcripts/tails/find-bookmark.ts';
import { LOG_START, recordsIn } from '../../transcripts/tails/growing-log.ts';
import { readTail, type Tail } from '../../transcripts/tails/read-tail.ts';
import type { Source, TranscriptEvent } from '../../transcripts/types.ts';
import type { LogEnd, OpenLog } from './open-log.ts';

/** A bookmark is checked against this many of a log's last messages, at least. */
const KEPT_MESSAGES = 200;

export interface LogProgress extends LogEnd {
  bookmark?: Bookmark;
}

export interface LogRead {
  /** `tail` and `grown` read a log that has only grown: from its bookmark, or from its start. */
  kind: 'tail' | 'grown' | 'new';
  reached: LogEnd;
  events: AsyncIterable<TranscriptEvent> | TranscriptEvent[];
  /** Call it after the last event. */
  finish(): Promise<LogProgress>;
}

/** The session that earlier reads of a log went into. */
export interface KnownSession {
  id: string;
  source: Source;
  project: string | null;
}

async function withHeader(log: OpenLog, session: KnownSession | undefined): Promise<TranscriptFile> {
  const lostHeader = session && formatOf(session.source)?.tail?.lostHeader;
  if (!lostHeader) return log;
  for await (const line of log.lines(LOG_START)) {
    const [first] = recordsIn(line) ?? [];
    const header = first && lostHeader(first, session);
    if (!header) break;
    return {
      ...log,
      async *open(purpose): AsyncGenerator<Uint8Array> {
        yield Buffer.from(`${JSON.stringify(header)}\n`);
        yield* log.open(purpose);
      },
    };
  }
  return log;
}

/** Reads as little of a log as gives the same result as reading it all. */
export async function startLogRead(log: OpenLog, previous?: LogProgress, session?: KnownSession): Promise<LogRead> {
  const reached = { end: log.end, seal: await log.sealAt(log.end) };
  const hasGrown =
    previous !== undefined && previous.end <= log.end && previous.seal === (await log.sealAt(previous.end));
  const bookmark = hasGrown ? previous.bookmark : undefined;
  const read = bookmark && (await readTail(log, bookmark));
  const tail = read?.messages[0]?.id === bookmark?.firstMessageId ? read : undefined;
  let known: Tail | undefined = tail;

  async function* readWhole(): AsyncGenerator<TranscriptEvent> {
    if (log.end === 0) return;
    let sessions = 0;
    for await (const event of readTranscript(await withHeader(log, session))) {
      if (event.type === 'session' && ++sessions === 1) known = { session: event.session, messages: [] };
      if (
        event.type === 'message' &&
        sessions === 1 &&
        Number(known?.messages.push(event.message)) > 2 * KEPT_MESSAGES
      ) {
        known?.messages.splice(0, KEPT_MESSAGES);
      }
      yield event;
    }
  }

  return {
    kind: tail ? 'tail' : hasGrown ? 'grown' : 'new',
    reached,
    events: tail
      ? [
          { type: 'session', session: tail.session },
          ...tail.messages.map((message) => ({ type: 'message' as const, message })),
        ]
      : readWhole(),
    async finish(): Promise<LogProgress> {
      const next = known && (await findBookmark(log, known, tail && bookmark));
      if (reached.seal !== (await log.sealAt(log.end)))
        throw new Problem(409, 'It was rewritten while it was being read.');
      return { ...reached, bookmark: next };
    },
  };
}
