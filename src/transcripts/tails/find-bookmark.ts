import { isDeepStrictEqual } from 'node:util';
import { formatOf } from '../formats.ts';
import { type GrowingLog, LOG_START, recordsIn } from './growing-log.ts';
import { readTail, type Tail, type TailStart } from './read-tail.ts';
import type { Carried } from './tail-format.ts';

/** A tail begins this many start points before the end, since the latest lines may still be completed or repeated. */
const OVERLAP = 4;

/** Where to resume reading a log. */
export interface Bookmark extends TailStart {
  /** The first message that is read again. */
  firstMessageId: string;
  firstMessageTime?: number;
}

async function lastStarts(log: GrowingLog, base: TailStart): Promise<TailStart[]> {
  const carried: Carried = new Map();
  const follow = formatOf(base.source)?.tail?.follow(carried);
  if (!follow) return [];
  for (const at of base.carried) {
    for await (const line of log.lines(at)) {
      for (const record of recordsIn(line) ?? []) follow(record, at);
      break;
    }
  }
  const starts: TailStart[] = [];
  for await (const line of log.lines(base.from)) {
    const before = [...carried.values()];
    const [mayStart] = (recordsIn(line) ?? []).map((record) => follow(record, line.at));
    if (!mayStart) continue;
    starts.push({ ...base, from: line.at, carried: [...new Set(before)].sort((a, b) => a - b) });
    if (starts.length > OVERLAP) starts.shift();
  }
  return starts;
}

/**
 * Finds a late place from which the reader gives the very messages that it gave for the whole log, of which `known`
 * has the last. Each place is tried, so a format's rules need only foresee what later lines can do.
 */
export async function findBookmark(log: GrowingLog, known: Tail, previous?: Bookmark): Promise<Bookmark | undefined> {
  const { id: sessionId, source } = known.session;
  if (sessionId === undefined) return undefined;
  for (const start of await lastStarts(log, previous ?? { source, sessionId, from: LOG_START, carried: [] })) {
    const messages = (await readTail(log, start))?.messages ?? [];
    const [first] = messages;
    // A message without a time takes that of the one before, and a token count belongs to the reply before it.
    if (!first?.id || !first.createdAt || !messages.some(({ role }) => role === 'assistant')) continue;
    if (isDeepStrictEqual(messages, known.messages.slice(-messages.length)))
      return { ...start, firstMessageId: first.id, firstMessageTime: Date.parse(first.createdAt) };
  }
  return previous;
}
