import { and, desc, eq } from 'drizzle-orm';
import type { Database } from '../../archive/database.ts';
import { entries, type SessionRow, sessions } from '../../archive/tables.ts';
import { entryText } from '../../recall/passages.ts';
import { requireSession, type SessionAddress, type Store } from '../../store/store.ts';
import { isoTime } from '../../store/times.ts';
import { groupBy } from '../../support/group-by.ts';
import { shorten } from '../../support/text.ts';
import { briefsGivenTo } from '../briefs/given-briefs.ts';
import { titleOf } from '../digests/read-digests.ts';
import { reminders } from '../reminders/tables.ts';
import { publicId } from '../search/present-corrections.ts';
import type { Handover, HandoverList } from './schemas.ts';

const MOST_LISTED = 100;
/** For a reminder whose place in its message is not known. */
const START_LENGTH = 400;

type Reminder = typeof reminders.$inferSelect;

function presentReminder(db: Database, createdAt: number, given: Reminder[]): Handover {
  const passages = given.toReversed().flatMap(({ entryKey, start, length }) =>
    db
      .select()
      .from(entries)
      .innerJoin(sessions, eq(sessions.key, entries.sessionKey))
      .where(eq(entries.key, entryKey))
      .all()
      .map(({ entries: entry, sessions: source }) => {
        const { text } = entryText(entry);
        return {
          ...{ kind: entry.kind, id: publicId(db, entry), role: entry.role },
          sessionId: source.holdsFacts ? null : source.id,
          sessionTitle: source.holdsFacts ? null : titleOf(db, source),
          text: start === null ? shorten(text, START_LENGTH) : text.slice(start, start + Number(length)),
        };
      }),
  );
  return { kind: 'reminder', createdAt: isoTime(createdAt), passages };
}

function remindersGivenTo(db: Database, { spaceKey, id }: SessionRow): [number, Reminder[]][] {
  const isIts = and(eq(reminders.spaceKey, spaceKey), eq(reminders.sessionId, id));
  const rows = db.select().from(reminders).where(isIts).orderBy(desc(reminders.key)).all();
  return [...groupBy(rows, ({ createdAt }) => createdAt)];
}

/** What reminders and briefs put before a session's agent, newest first. */
export function getHandovers(store: Store, address: SessionAddress): HandoverList {
  const { db } = store;
  const session = requireSession(store, address);
  const [prompts, briefs] = [remindersGivenTo(db, session), briefsGivenTo(db, session)];
  const handovers: Handover[] = [
    ...prompts.slice(0, MOST_LISTED).map(([createdAt, given]) => presentReminder(db, createdAt, given)),
    ...briefs.map(({ createdAt, tokens, text }) => ({
      kind: 'brief' as const,
      createdAt: isoTime(createdAt),
      tokens,
      text,
    })),
  ];
  return {
    handovers: handovers.sort((a, b) => b.createdAt.localeCompare(a.createdAt)).slice(0, MOST_LISTED),
    total: prompts.length + briefs.length,
  };
}
