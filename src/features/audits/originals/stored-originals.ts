import { and, eq, inArray, isNotNull, isNull, lt, ne } from 'drizzle-orm';
import type { Database } from '../../../archive/database.ts';
import { decodeMessage } from '../../../archive/encode-message.ts';
import { entryHead, liveEntries } from '../../../archive/entries.ts';
import { adjacentMessages } from '../../../archive/messages.ts';
import { findSession, sessionsByKey } from '../../../archive/sessions.ts';
import { spaceName } from '../../../archive/spaces.ts';
import { readOriginals, readSources } from '../../../archive/summaries.ts';
import { CORRECTION_ID } from '../../../archive/summary-corrections.ts';
import { type EntryRow, entries, type SessionRow, sessions } from '../../../archive/tables.ts';
import { forgottenIn } from '../../../archive/tombstones.ts';
import type { SourceMessage } from '../../../audit/types.ts';
import { withinLimits } from '../audit-limits.ts';
import { gaps, logOriginals, type Originals } from './log-originals.ts';

export interface StoredOriginals {
  isEmpty: boolean;
  /** Changes when more of them become known, as when the session's first file is imported later. */
  fingerprint: string;
  read(): Promise<Originals>;
}

const PAGE = 500;

function toSource(row: EntryRow): SourceMessage {
  return { ...decodeMessage(row), role: row.role ?? 'user', superseded: undefined };
}

function* covered(db: Database, summary: EntryRow): Generator<SourceMessage> {
  let after: number | undefined;
  do {
    const page = readOriginals(db, summary, { limit: PAGE, after });
    yield* page.messages.map(toSource);
    after = page.lastKey;
  } while (after);
}

/** The other session that holds the line from which a log goes on. */
function sessionWithLine(db: Database, { key, spaceKey }: SessionRow, lineId: string): SessionRow | undefined {
  const others = db
    .select({ key: sessions.key })
    .from(sessions)
    .where(and(eq(sessions.spaceKey, spaceKey), ne(sessions.key, key)));
  const holdsLine = and(inArray(entries.sessionKey, others), eq(entries.id, lineId));
  const found = db.select({ key: entries.sessionKey }).from(entries).where(holdsLine).get();
  return found && sessionsByKey(db, [found.key])[0];
}

/** The keys of a session's messages from before a time. Files are imported in any order, so positions don't tell. */
function keysBefore(db: Database, sessionKey: number, time: number): number[] {
  const isSaid = and(eq(entries.sessionKey, sessionKey), isNotNull(entries.position), isNull(entries.supersededAt));
  return db
    .select({ key: entries.key })
    .from(entries)
    .where(and(isSaid, lt(entries.createdAt, time)))
    .orderBy(entries.createdAt, entries.position)
    .all()
    .map(({ key }) => key);
}

/** What was said in an earlier file of the same conversation, and the session that holds it. */
function earlierPart(
  db: Database,
  session: SessionRow,
  summary: EntryRow,
  lineId?: string,
): { holder: SessionRow; earlier: number[] } {
  const start = (entryHead(db, summary.coversFrom) ?? summary).createdAt;
  const own = lineId === undefined ? [] : keysBefore(db, session.key, start);
  if (lineId === undefined || own.length > 0) return { holder: session, earlier: own };
  const parent = session.parentId === null ? undefined : findSession(db, session.spaceKey, session.parentId);
  const holder = sessionWithLine(db, session, lineId) ?? parent ?? session;
  return { holder, earlier: keysBefore(db, holder.key, start) };
}

function lostMessages(db: Database, { spaceKey, id }: SessionRow): boolean {
  const deleted = forgottenIn(db, spaceName(db, spaceKey) ?? '', id);
  return deleted !== undefined && deleted.saidCount > 0 && !deleted.isWhole;
}

function skipsOpening(db: Database, { sessionKey, coversFrom }: EntryRow): boolean {
  const position = entryHead(db, coversFrom)?.position ?? 0;
  return adjacentMessages(db, { sessionKey, position }, 'before', 1).length > 0;
}

function ofAgent(db: Database, session: SessionRow, summary: EntryRow): StoredOriginals {
  const { continuesFrom, excerpts } = readSources(db, summary.key);
  const { holder, earlier } = earlierPart(db, session, summary, continuesFrom);
  function* all(): Generator<SourceMessage> {
    const seen = new Set<string>();
    for (let start = 0; start < earlier.length; start += PAGE) {
      const keys = earlier.slice(start, start + PAGE);
      for (const row of liveEntries(db, keys).sort((a, b) => keys.indexOf(a.key) - keys.indexOf(b.key))) {
        seen.add(row.id);
        yield toSource(row);
      }
    }
    for (const message of covered(db, summary)) if (!seen.has(message.id)) yield message;
  }
  async function read(): Promise<Originals> {
    const messages = await withinLimits(all(), JSON.parse(summary.content));
    const isSummary = and(isNull(entries.position), eq(entries.kind, 'summary'), ne(entries.id, CORRECTION_ID));
    const summaries = db
      .select()
      .from(entries)
      .where(and(eq(entries.sessionKey, session.key), isSummary))
      .all();
    const start = Date.parse(messages.find(({ role }) => role !== 'system')?.createdAt ?? '');
    const isOpening = ({ coversTo, createdAt }: EntryRow): boolean => coversTo === null && createdAt <= start;
    const originals = logOriginals(messages, {
      source: session.source,
      skipsOpening: earlier.length === 0 && skipsOpening(db, summary),
      summaries: summaries.map(({ content }) => JSON.parse(content)),
      excerpts,
      opensWithSummary: summaries.some(isOpening),
      startsLate: continuesFrom !== undefined && earlier.length === 0,
    });
    return earlier.length > 0 && lostMessages(db, holder) ? { ...originals, incomplete: gaps.deleted } : originals;
  }
  const isEmpty = summary.coversTo === null && earlier.length === 0;
  return { isEmpty, fingerprint: `${continuesFrom} ${excerpts?.length} ${earlier.length}`, read };
}

/**
 * The originals of a stored summary. An agent writes its summary from the whole conversation so far, and any other is
 * of the range that it names. Only a client can store a summary of messages that were deleted: an import refuses to.
 */
export function storedOriginals(db: Database, session: SessionRow, summary: EntryRow): StoredOriginals {
  const isRolling = summary.summaryKind === 'rolling';
  if (session.source !== 'api' && !isRolling) return ofAgent(db, session, summary);
  const read = async (): Promise<Originals> => {
    const messages = await withinLimits(covered(db, summary), JSON.parse(summary.content));
    return { messages, incomplete: !isRolling && lostMessages(db, session) ? gaps.deleted : undefined };
  };
  return { isEmpty: summary.coversTo === null, fingerprint: '', read };
}
