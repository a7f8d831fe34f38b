import { and, count, desc, eq, exists, gt, isNull, lt, sql } from 'drizzle-orm';
import { type Database, inJson, transaction } from '../../archive/database.ts';
import { type EntryRow, entries, sessions } from '../../archive/tables.ts';
import { findInstructions } from '../../statements/find-instructions.ts';
import { isForNow, MAX_RULE_LENGTH, ruleForm } from '../../statements/plain-rule.ts';
import { readChange } from '../../statements/withdrawals.ts';
import type { Store } from '../../store/store.ts';
import { asFullDisk } from '../../support/full-disk.ts';
import { inSlices, type Steps } from '../../support/time-slices.ts';
import { sentencesOf } from '../../text/sentences.ts';
import { typedTurns } from '../../transcripts/voice.ts';
import { ruleMentions, ruleReadings } from './tables.ts';

export type Mention = Pick<typeof ruleMentions.$inferSelect, 'form' | 'text'> & {
  sessionId: string;
  messageId: string;
  project: string;
  createdAt: number;
  /** The id of the user's message before this one. */
  follows: string | null;
};

/** Only the agent's last message tells whether a turn in the user's role is the result of its call. */
function typedIn(db: Database, { sessionKey, position, id, name, content }: EntryRow): string {
  const isEarlier = lt(entries.position, Number(position));
  const reply = db
    .select({ content: entries.content })
    .from(entries)
    .where(
      and(eq(entries.sessionKey, sessionKey), isEarlier, eq(entries.role, 'assistant'), isNull(entries.supersededAt)),
    )
    .orderBy(desc(entries.position))
    .limit(1)
    .get();
  const turns = typedTurns([
    { role: 'assistant', content: reply ? JSON.parse(reply.content) : '' },
    { id, name, role: 'user', content: JSON.parse(content) },
  ]);
  return turns.flatMap((turn) => (turn.position === 1 ? turn.text : [])).join('\n\n');
}

/** Changes come first, so that they bear on earlier messages only. What holds "for now" is no rule of a project. */
function mentionsIn(id: string, typed: string): Pick<Mention, 'form' | 'text'>[] {
  const rules = findInstructions([{ id, role: 'user', content: typed }]).standing.map(({ text }) => text);
  const changes = sentencesOf(typed).flatMap(({ text }) => {
    const change = text.length <= MAX_RULE_LENGTH && !rules.includes(text) && readChange(text);
    return change && (change.isOutright || change.kind === 'release') ? text : [];
  });
  return [
    ...changes.map((text) => ({ text, form: 'change' as const })),
    ...rules.map((text) => ({ text, form: ruleForm(text) ?? 'manner' })),
  ].filter(({ text }) => !isForNow(text));
}

const readUpTo = sql`coalesce((select read_up_to from ${ruleReadings} where session_key = ${sessions}.key), 0)`;
const isUnread = and(
  eq(entries.sessionKey, sessions.key),
  gt(sql`+${entries.key}`, readUpTo),
  eq(entries.role, 'user'),
);

function readMessage(db: Database, entry: EntryRow): void {
  const { sessionKey, key } = entry;
  for (const [ordinal, mention] of mentionsIn(entry.id, typedIn(db, entry)).entries())
    db.insert(ruleMentions)
      .values({ ...mention, ordinal, sessionKey, entryKey: key })
      .run();
  db.insert(ruleReadings)
    .values({ sessionKey, readUpTo: key })
    .onConflictDoUpdate({ target: ruleReadings.sessionKey, set: { readUpTo: key } })
    .run();
}

/** Reads a session's unread user messages, one in each step. */
function* readSession(db: Database, sessionKey: number, deadline: number): Steps {
  const isIt = eq(sessions.key, sessionKey);
  const progress = db.select({ readUpTo }).from(sessions).where(isIt).prepare();
  const newestFirst = db
    .select({ key: entries.key })
    .from(sessions)
    .innerJoin(entries, isUnread)
    .where(isIt)
    .orderBy(desc(sql`+${entries.key}`));
  let unread: { key: number }[] = [];
  let reached: unknown = null;
  for (; performance.now() < deadline; yield) {
    // Another request may have read on, or a delete may have set the reading back.
    if (progress.get()?.readUpTo !== reached) unread = newestFirst.all();
    const next = unread.pop();
    if (!next) return;
    const entry = db.select().from(entries).where(eq(entries.key, next.key)).get();
    if (entry) readMessage(db, entry);
    reached = progress.get()?.readUpTo;
  }
}

/**
 * Notes what these sessions' unread messages say of rules, for up to `waitMs`.
 * Newest sessions go first: if time runs out, an old rule is missing, and never the reversal of one.
 */
export async function readNewMessages({ db, settings }: Store, sessionKeys: number[], waitMs: number): Promise<void> {
  if (settings.readOnlyNode) return;
  const deadline = performance.now() + waitMs;
  const hasUnread = exists(
    db
      .select({ key: entries.key })
      .from(entries)
      .where(and(isUnread, isNull(entries.supersededAt))),
  );
  const stale = db
    .select({ key: sessions.key })
    .from(sessions)
    .where(and(inJson(sessions.key, sessionKeys), hasUnread))
    .orderBy(desc(sessions.updatedAt))
    .all();
  function* readAll(): Steps {
    for (const { key } of stale) if (performance.now() < deadline) yield* readSession(db, key, deadline);
  }
  try {
    await inSlices(readAll(), (slice) => transaction(db, slice));
  } catch (error) {
    // Reading goes on while the disk is full, with the mentions as they are.
    if (!asFullDisk(error)) throw error;
  }
}

export function countMentions(db: Database, sessionKeys: number[]): number {
  return (
    db.select({ count: count() }).from(ruleMentions).where(inJson(ruleMentions.sessionKey, sessionKeys)).get()?.count ??
    0
  );
}

const follows = sql<string | null>`(select id from entries earlier
  where earlier.session_key = ${entries.sessionKey} and earlier.role = 'user' and earlier.superseded_at is null
    and earlier.position < ${entries.position}
  order by earlier.position desc limit 1)`;

/** What these sessions say of rules, oldest first. */
export function storedMentions(db: Database, sessionKeys: number[]): Mention[] {
  return db
    .select({
      ...{ form: ruleMentions.form, text: ruleMentions.text, createdAt: entries.createdAt, follows },
      ...{ sessionId: sessions.id, messageId: entries.id, project: sql<string>`${sessions.project}` },
    })
    .from(ruleMentions)
    .innerJoin(entries, eq(entries.key, ruleMentions.entryKey))
    .innerJoin(sessions, eq(sessions.key, ruleMentions.sessionKey))
    .where(and(inJson(ruleMentions.sessionKey, sessionKeys), isNull(entries.supersededAt)))
    .orderBy(entries.createdAt, entries.sessionKey, entries.position, ruleMentions.ordinal)
    .all();
}
