import { and, desc, eq, gt, gte, inArray, isNull, lt, or, type SQL } from 'drizzle-orm';
import { type Database, inJson, transaction } from '../../archive/database.ts';
import { positionOf } from '../../archive/messages.ts';
import { findSession } from '../../archive/sessions.ts';
import { type EntryRow, entries, type SessionRow } from '../../archive/tables.ts';
import { entryText } from '../../recall/passages.ts';
import { topicTerms } from '../../text/words.ts';
import { reminders } from './tables.ts';

/** How much of the conversation's end counts as what it is about. */
const RECENT = { messages: 60, characters: 4000 };

/** The session that a prompt was typed in. Its agent knows its messages and its reminders since the last compaction. */
export class Recipient {
  /** Undefined until the session is stored. */
  readonly session: SessionRow | undefined;
  readonly compaction: Pick<EntryRow, 'key' | 'coversTo' | 'createdAt'> | undefined;
  readonly #db: Database;
  readonly #id: { spaceKey: number; sessionId: string };
  readonly #isStored: SQL | undefined;

  /** Only entries from before `before` count. */
  constructor(db: Database, spaceKey: number, sessionId: string, before = Number.MAX_SAFE_INTEGER) {
    this.#db = db;
    this.#id = { spaceKey, sessionId };
    this.session = findSession(db, spaceKey, sessionId);
    if (!this.session) return;
    this.#isStored = and(
      eq(entries.sessionKey, this.session.key),
      isNull(entries.supersededAt),
      lt(entries.createdAt, before),
    );
    // A rolling summary takes nothing out of the agent's window.
    const isCompaction = or(isNull(entries.summaryKind), eq(entries.summaryKind, 'standard'));
    this.compaction = db
      .select({ key: entries.key, coversTo: entries.coversTo, createdAt: entries.createdAt })
      .from(entries)
      .where(and(this.#isStored, isNull(entries.position), eq(entries.kind, 'summary'), isCompaction))
      .orderBy(desc(entries.createdAt), desc(entries.key))
      .get();
  }

  /** The topic words of the last messages. The prompt itself may be stored already, so they end with the last reply. */
  recentWords(): Set<string> {
    if (!this.session) return new Set();
    const newestFirst = this.#db
      .select({ role: entries.role, content: entries.content })
      .from(entries)
      .where(and(this.#isStored, this.#isAfterCompaction(), inArray(entries.role, ['user', 'assistant'])))
      .orderBy(desc(entries.position))
      .limit(RECENT.messages)
      .all();
    const lastReply = newestFirst.findIndex(({ role }) => role === 'assistant');
    const speech = (lastReply < 0 ? [] : newestFirst.slice(lastReply))
      .map(entryText)
      .map(({ text, speechLength }) => text.slice(0, Math.min(speechLength, RECENT.characters)));
    return topicTerms(speech.join('\n'));
  }

  /** Those of these hashes that the agent can still see. A message's copies in forks have its hash. */
  visibleAmong(hashes: string[]): Set<string> {
    if (!this.session) return new Set();
    const isInWindow = this.compaction && or(this.#isAfterCompaction(), eq(entries.key, this.compaction.key));
    const rows = this.#db
      .select({ hash: entries.hash })
      .from(entries)
      .where(and(this.#isStored, isInWindow, inJson(entries.hash, hashes)))
      .all();
    return new Set(rows.map(({ hash }) => hash));
  }

  /** The hashes of what it was reminded of since the last compaction. */
  given(): Set<string> {
    const rows = this.#db
      .select({ hash: entries.hash })
      .from(reminders)
      .innerJoin(entries, eq(entries.key, reminders.entryKey))
      .where(
        and(
          eq(reminders.spaceKey, this.#id.spaceKey),
          eq(reminders.sessionId, this.#id.sessionId),
          gte(reminders.createdAt, this.compaction?.createdAt ?? 0),
        ),
      )
      .all();
    return new Set(rows.map(({ hash }) => hash));
  }

  record(given: { entryKey: number; score: number; start?: number; length?: number }[], createdAt: number): void {
    transaction(this.#db, () => {
      for (const row of given)
        this.#db
          .insert(reminders)
          .values({ ...this.#id, ...row, createdAt })
          .run();
    });
  }

  #isAfterCompaction(): SQL | undefined {
    const last = this.compaction?.coversTo;
    return last ? gt(entries.position, positionOf(last)) : undefined;
  }
}
