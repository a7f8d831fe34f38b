import { and, desc, eq, isNotNull, lt, sql } from 'drizzle-orm';
import { maskSecrets } from '../masking/mask-secrets.ts';
import { MARKER_START } from '../masking/mask-text.ts';
import { limits } from '../support/limits.ts';
import { atOnce, type Steps } from '../support/time-slices.ts';
import { BINARY_DATA, withoutDataUrls } from '../transcripts/parts.ts';
import { type Database, transaction } from './database.ts';
import type { EncodedMessage } from './encode-message.ts';
import {
  type EntryHead,
  entryHead,
  entryHeads,
  entryVersions,
  insertEntry,
  isLive,
  liveHeadPages,
  setSuperseded,
} from './entries.ts';
import { enqueueEntry } from './index-queue.ts';
import { shareNamedMarks } from './outdated.ts';
import { lastPosition, makeRoom, widenGap } from './positions.ts';
import { entryContent } from './ranking-reads.ts';
import { settleSessionTimes } from './sessions.ts';
import { entries, type SessionRow, sessions } from './tables.ts';

/**
 * - `replace`: the messages are the whole conversation. `finish` supersedes the stored ones that they lack.
 * - `merge`: they are some of it, in order, and perhaps an older copy.
 * - `append`: they replace stored messages with the same id, and new ones go at the end.
 */
export type WriteMode = 'replace' | 'merge' | 'append';

/** The time of messages that have none, and that follow none that has. */
export interface DefaultTime {
  time: number;
  isGuess?: boolean;
  /** It also holds for stored messages, which earlier versions dated at their import. */
  mendsStored?: boolean;
}

type TimedMessage = EncodedMessage & Pick<EntryHead, 'createdAt' | 'timeIsGuess'>;

/** Updates a stored session from a stream of messages. The cost depends on what changed, not on the session's size. */
export class SessionWriter {
  readonly session: SessionRow;
  /** Messages that were new, or new versions. */
  added = 0;
  /** How many more messages the conversation has. An edit or a rewind adds to `added`, but not to this. */
  growth = 0;
  /** The last message written that is part of the conversation. */
  lastLiveKey?: number;
  /** The messages are read from the file that the session came from. */
  isOwnFile = false;
  readonly #db: Database;
  readonly #mode: WriteMode;
  readonly #kept = new Set<number>();
  /** The message after which new ones go. */
  #cursor = { key: 0, position: 0 };
  /** A message without a time gets that of the message before it. */
  #time: DefaultTime;
  #unplaced: TimedMessage[] = [];
  #hasMovedTimes = false;
  #change = { count: 0, first: Infinity, last: -Infinity };

  constructor(db: Database, session: SessionRow, mode: WriteMode, defaultTime: number | DefaultTime) {
    this.#db = db;
    this.session = session;
    this.#mode = mode;
    this.#time = typeof defaultTime === 'number' ? { time: defaultTime } : defaultTime;
  }

  write(messages: EncodedMessage[]): void {
    transaction(this.#db, () => {
      this.#findCursor();
      // A system prompt often has no time, though the messages after it do.
      const firstKnown = this.#time.isGuess ? messages.find(({ createdAt }) => createdAt)?.createdAt : undefined;
      if (firstKnown) this.#learnTime(firstKnown);
      const batchIds = new Set<string>();
      for (const message of messages) {
        if (batchIds.has(message.id)) this.#placeNew();
        batchIds.add(message.id);
        if (message.createdAt !== undefined) this.#learnTime(message.createdAt);
        if (this.#versionsOf(message).length === 0) this.#unplaced.push(this.#timed(message));
        else this.#reconcile(message);
      }
      if (this.#mode === 'merge' && this.#unplaced.length > 0) this.#skipOlder(messages.slice(-this.#unplaced.length));
      this.#placeNew();
      this.#saveTotals();
    });
  }

  /** Call it before writing a batch of a long list. It does in steps the moving of later messages that the write would do at once. */
  *makeRoomFor(messages: EncodedMessage[]): Steps {
    const [first] = messages;
    if (!first || this.#cursor.key === 0) return;
    this.#findCursor();
    const { position } = this.#cursor;
    const isInPlace = this.#versionsOf(first).some((stored) => isLive(stored) && Number(stored.position) > position);
    if (!isInPlace) yield* widenGap(this.#db, this.session.key, position, messages.length);
  }

  /** Passes over stored messages that are known to be unchanged and in order. */
  keep(keys: number[]): void {
    for (const key of keys) this.#kept.add(key);
    this.#cursor.key = keys.at(-1) ?? this.#cursor.key;
  }

  /** New messages go after the stored ones that are older than this. */
  continueAfter(time: number): void {
    this.#cursor.key = this.#lastBefore(time)?.key ?? 0;
  }

  supersede(messages: Pick<EntryHead, 'key' | 'createdAt' | 'role'>[]): void {
    for (const message of messages) this.#setSuperseded(message, true);
    this.#saveTotals();
  }

  finish(): void {
    transaction(this.#db, () => atOnce(this.finishInSteps()));
  }

  /** Run each step in a transaction. It yields only in a long session. */
  *finishInSteps(): Steps {
    if (this.#mode !== 'replace') return;
    const lacking: number[] = [];
    let pages = 0;
    for (const page of liveHeadPages(this.#db, this.session.key)) {
      for (const { key } of page) if (!this.#kept.has(key)) lacking.push(key);
      if (pages++ > 0) yield;
    }
    for (let start = 0; start < lacking.length; start += limits.batchMessages) {
      if (start > 0) yield;
      this.supersede(entryHeads(this.#db, lacking.slice(start, start + limits.batchMessages)).filter(isLive));
    }
  }

  /** Another write may have shifted the positions since the last batch, or deleted the message. */
  #findCursor(): void {
    const { key, position } = this.#cursor;
    if (this.#mode === 'append') this.#cursor.position = lastPosition(this.#db, this.session.key);
    else this.#cursor.position = key === 0 ? 0 : (entryHead(this.#db, key)?.position ?? position);
  }

  /**
   * For new messages that no stored one follows in their file. A file that was emptied and went on lacks the messages
   * before them, so their time places them. If that does not tell, the session's own file continues the session.
   */
  #skipOlder(newMessages: EncodedMessage[]): void {
    const time = newMessages.find(({ createdAt }) => createdAt !== undefined)?.createdAt;
    const last = this.#lastBefore(Number.MAX_SAFE_INTEGER);
    if (!last) return;
    const sharesNothing = this.#cursor.key === 0;
    const doesTimeTell = time !== undefined && time !== last.createdAt;
    if (doesTimeTell ? time > last.createdAt : sharesNothing && this.isOwnFile) this.#cursor.key = last.key;
    else if (doesTimeTell && sharesNothing) this.continueAfter(time);
    this.#findCursor();
  }

  #lastBefore(time: number): Pick<EntryHead, 'key' | 'createdAt'> | undefined {
    return this.#db
      .select({ key: entries.key, createdAt: entries.createdAt })
      .from(entries)
      .where(and(eq(entries.sessionKey, this.session.key), isNotNull(entries.position), lt(entries.createdAt, time)))
      .orderBy(desc(entries.position))
      .limit(1)
      .get();
  }

  #versionsOf(message: EncodedMessage): EntryHead[] {
    return entryVersions(this.#db, this.session.key, message.id, 'message');
  }

  #learnTime(time: number): void {
    this.#time = { time, mendsStored: this.#time.mendsStored };
  }

  #timed(message: EncodedMessage, stored?: EntryHead): TimedMessage {
    const { time, isGuess, mendsStored } = this.#time;
    if (message.createdAt !== undefined) return { timeIsGuess: null, ...message, createdAt: message.createdAt };
    if (stored && !mendsStored) return { timeIsGuess: stored.timeIsGuess, ...message, createdAt: stored.createdAt };
    if (!isGuess) return { timeIsGuess: null, ...message, createdAt: time };
    // It was written before either guess, so the earlier one is closer.
    return { timeIsGuess: 1, ...message, createdAt: Math.min(time, stored?.createdAt ?? time) };
  }

  #reconcile(message: EncodedMessage): void {
    this.#placeNew();
    const versions = this.#versionsOf(message);
    const live = versions.find(isLive);
    const exact = live?.hash === message.hash ? live : versions.find((version) => version.hash === message.hash);
    const same = exact ?? this.#storedWithDataUrls(message, versions) ?? this.#maskedAlike(message, live);
    const movedBack = this.#mode === 'replace' && live && Number(live.position) <= this.#cursor.position;

    if (same && (this.#mode === 'merge' || message.superseded || (same === live && !movedBack))) {
      // An older copy of an edited message must not undo the edit, or two files would keep overwriting each other.
      const current = live ?? same;
      if (message.isRecast && same.role !== message.role) this.#recast(same, message);
      if (current === same) this.#refresh(same, message);
      if (isLive(current) === message.superseded) this.#setSuperseded(current, message.superseded);
      this.#pass(current.key, Number(current.position), message);
      return;
    }
    if (live) this.#setSuperseded(live, true);
    if (!live || movedBack) return void this.#unplaced.push(this.#timed(message));
    const key = this.#insert(this.#timed(message, live), Number(live.position));
    shareNamedMarks(this.#db, [{ key: live.key }, { key, content: message.content }]);
  }

  /** Older archives hold data URLs that readers now leave out. Such a copy is the same message, and no earlier version. */
  #storedWithDataUrls({ content }: EncodedMessage, versions: EntryHead[]): EntryHead | undefined {
    if (this.#mode !== 'merge' || !content.includes(BINARY_DATA)) return undefined;
    return versions.find(({ key }) => {
      const stored = this.#db.select({ content: entries.content }).from(entries).where(eq(entries.key, key)).get();
      return stored && withoutDataUrls(stored.content) === content;
    });
  }

  /** A message that differs from the stored one only in what is masked is no edit. */
  #maskedAlike({ role, name, content }: EncodedMessage, live: EntryHead | undefined): EntryHead | undefined {
    if (live?.role !== role || live.name !== name || !content.includes(MARKER_START)) return undefined;
    return JSON.stringify(maskSecrets(JSON.parse(entryContent(this.#db, live.key)))) === content ? live : undefined;
  }

  /** Corrects the speaker of a message that was stored under the role that its file gave it. Its words stay. */
  #recast(stored: EntryHead, { role, name, content }: EncodedMessage): void {
    this.#db.update(entries).set({ role, name, content }).where(eq(entries.key, stored.key)).run();
    enqueueEntry(this.#db, this.session.spaceKey, { ...stored, role: null }, 'changed');
  }

  /** Takes over a time, model or usage that has changed or become known. */
  #refresh(stored: EntryHead, message: EncodedMessage): void {
    const { createdAt, timeIsGuess } = this.#timed(message, stored);
    const model = message.model ?? stored.model;
    const usage = message.usage ?? stored.usage;
    const hasSameTime = createdAt === stored.createdAt && timeIsGuess === stored.timeIsGuess;
    if (hasSameTime && model === stored.model && usage === stored.usage) return;
    this.#db.update(entries).set({ createdAt, timeIsGuess, model, usage }).where(eq(entries.key, stored.key)).run();
    if (createdAt === stored.createdAt) return;
    enqueueEntry(this.#db, this.session.spaceKey, { ...stored, createdAt }, 'changed');
    this.#hasMovedTimes = true;
  }

  #placeNew(): void {
    if (this.#unplaced.length === 0) return;
    const step = makeRoom(this.#db, this.session.key, this.#cursor.position, this.#unplaced.length);
    for (const message of this.#unplaced) this.#insert(message, this.#cursor.position + step);
    this.#unplaced = [];
  }

  #insert(message: TimedMessage, position: number): number {
    const isNote = this.session.source === 'notes';
    const key = insertEntry(this.#db, this.session, {
      kind: isNote ? 'note' : 'message',
      ...message,
      role: isNote ? null : message.role,
      position,
      supersededAt: message.superseded ? 0 : null,
      coversFrom: null,
      coversTo: null,
    });
    this.added++;
    if (!message.superseded) this.#change.count++;
    this.#noteTime(message.createdAt);
    this.#pass(key, position, message);
    return key;
  }

  #pass(key: number, position: number, message: EncodedMessage): void {
    if (position >= this.#cursor.position) this.#cursor = { key, position };
    if (this.#mode === 'replace') this.#kept.add(key);
    if (!message.superseded) this.lastLiveKey = key;
  }

  #setSuperseded(entry: Pick<EntryHead, 'key' | 'createdAt' | 'role'>, superseded: boolean): void {
    setSuperseded(this.#db, this.session, entry, superseded);
    this.#change.count += superseded ? -1 : 1;
  }

  #noteTime(time: number): void {
    this.#change.first = Math.min(this.#change.first, time);
    this.#change.last = Math.max(this.#change.last, time);
  }

  #saveTotals(): void {
    if (this.#hasMovedTimes) settleSessionTimes(this.#db, this.session.key);
    this.#hasMovedTimes = false;
    const { count, first, last } = this.#change;
    this.#change = { count: 0, first: Infinity, last: -Infinity };
    this.growth += count;
    if (count === 0 && first === Infinity) return;
    const { createdAt, updatedAt, messageCount } = sessions;
    const times = first < Infinity && {
      createdAt: sql`min(${createdAt}, ${first})`,
      updatedAt: sql`iif(${messageCount} = 0, ${last}, max(${updatedAt}, ${last}))`,
    };
    this.#db
      .update(sessions)
      .set({ messageCount: sql`${messageCount} + ${count}`, ...times })
      .where(eq(sessions.key, this.session.key))
      .run();
  }
}
