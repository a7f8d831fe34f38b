import { and, eq, getTableColumns, isNotNull, or, sql } from 'drizzle-orm';
import { maskForHashing, maskText } from '../masking/mask-text.ts';
import { hashJson, hashText } from '../support/hash.ts';
import { chunksOf, type Steps } from '../support/time-slices.ts';
import { type Database, prepared } from './database.ts';
import { type EntryHead, entryVersions, isLive } from './entries.ts';
import {
  isPromptMark,
  NAMED_AGENTS,
  provisionalPrefix,
  SENT_SUFFIX,
  storedMarks,
  UNNAMED_AGENTS,
} from './message-marks.ts';
import { deletions, type SessionRow, tombstones } from './tables.ts';

interface Marks {
  ids: string[];
  /** Content hashes of the deleted messages that were not superseded. */
  said: string[];
  summaries: string[];
  /** The deleted title and pins. Older rows lack it. */
  quotes?: string[];
  /** What the deleted messages of an agent's log, and the proxy's copies of such messages, are known by in the other. */
  logged?: string[];
  sent?: string[];
}

export interface Loss {
  session: SessionRow;
  isWhole: boolean;
  hidesTitle: boolean;
  pinTexts: string[];
  messages: EntryHead[];
  summaryTexts: string[];
}

/** What has been deleted from a session. */
export interface Forgotten {
  isWhole: boolean;
  hidesTitle: boolean;
  hasMessage(id: string): boolean;
  hasSummary(text: string): boolean;
  /** Whether this title or pin was deleted with a message. */
  hasQuote(text: string): boolean;
  /** Takes a message's hash. */
  hasSaid(hash: string): boolean;
  saidCount: number;
  /** Takes one of `marksOf`. */
  hasMark(mark: string): boolean;
  /** The same for the proxy's copies alone. Absent if none was deleted. */
  hasSentMark?(mark: string): boolean;
}

export type Tombstone = typeof tombstones.$inferSelect;

const MESSAGES_A_STEP = 200;

const markOf = (text: string): string => hashText(text).slice(0, 16);

/** The text may have been stored under fewer masking rules, or under none. */
function hasText(marks: Set<string>, text: string): boolean {
  return marks.size > 0 && [text, maskForHashing(text), maskText(text)].some((form) => marks.has(markOf(form)));
}

/** The id prefix shared by proxied chats with the same opening. A branch of such a chat is a new session. */
export function chatFamily(sessionId: string): string | undefined {
  return /^(chat-[\da-f]{8}-)[\da-f]{8}$/.exec(sessionId)?.[1];
}

/** The rows that record a loss, without their deletion. It only reads, in steps, since a session may be long. */
export function* tombstonesOf(
  db: Database,
  space: string,
  loss: Loss,
): Steps<Omit<Tombstone, 'key' | 'deletionKey'>[]> {
  const { session, isWhole, hidesTitle, pinTexts, summaryTexts } = loss;
  const clue = chatFamily(session.id) ?? session.origin;
  const isUnnamed = UNNAMED_AGENTS.includes(session.source);
  // The id of a session that is gone is enough to keep it out, if its requests name it.
  const needsMarks = isUnnamed || (!isWhole && NAMED_AGENTS.includes(session.source));
  const marksAmong = (heads: EntryHead[]): string[] =>
    needsMarks ? storedMarks(db, session.source, heads).flat() : [];
  const isSent = ({ id }: EntryHead): boolean => id.endsWith(SENT_SUFFIX);
  const marks: Required<Marks> = {
    ...{ logged: [], sent: [], ids: [], said: [] },
    summaries: summaryTexts.map(markOf),
    quotes: (hidesTitle && session.title ? [session.title, ...pinTexts] : pinTexts).map(markOf),
  };
  let opening: string | undefined;
  const inOrder = loss.messages.toSorted((a, b) => Number(a.position) - Number(b.position));
  for (const messages of chunksOf(inOrder, MESSAGES_A_STEP)) {
    marks.logged.push(...marksAmong(messages.filter((head) => !isSent(head))));
    marks.sent.push(...marksAmong(messages.filter(isSent)));
    marks.ids.push(...messages.map(({ id }) => markOf(id)));
    marks.said.push(...messages.filter(isLive).map(({ hash }) => markOf(hash)));
    if (isWhole && isUnnamed) opening ??= marksAmong(messages).find(isPromptMark);
    yield;
  }
  // A session that a better reader took over may keep the id that a general one gave it.
  const isDerived = new RegExp(`^(?:${session.source}|messages|markdown)-[\\da-f]{12}$`).test(session.id);
  return [...new Set([clue, opening ? provisionalPrefix(opening) : clue])].map((each) => ({
    ...{ isWhole, hidesTitle, marks: JSON.stringify(marks) },
    sessionHash: hashJson([space, session.id]),
    clueHash: each && hashJson([space, each]),
    derivedId: isDerived ? session.id : null,
  }));
}

export function addTombstones(db: Database, deletionKey: number, rows: Omit<Tombstone, 'key' | 'deletionKey'>[]): void {
  for (const row of rows)
    db.insert(tombstones)
      .values({ ...row, deletionKey })
      .run();
}

const isInSpace = eq(deletions.spaceHash, sql.placeholder('space'));
const statements = prepared((db) => ({
  otherNames: db
    .selectDistinct({ name: deletions.madeIn })
    .from(deletions)
    .where(and(isInSpace, isNotNull(deletions.madeIn)))
    .prepare(),
  find: db
    .select(getTableColumns(tombstones))
    .from(tombstones)
    .crossJoin(deletions)
    .where(
      and(
        or(eq(tombstones.sessionHash, sql.placeholder('id')), eq(tombstones.clueHash, sql.placeholder('clue'))),
        eq(deletions.key, tombstones.deletionKey),
        isInSpace,
      ),
    )
    .prepare(),
}));

/** A hash includes the name of the space in which the deletion was made, which an export may have left behind. */
function namesOf(db: Database, space: string): string[] {
  const others = statements(db).otherNames.all({ space: hashText(space) });
  return [space, ...others.map(({ name }) => String(name))];
}

function lookUp(db: Database, space: string, id: string[] | undefined, clue?: string): Tombstone[] {
  return namesOf(db, space).flatMap((name) =>
    statements(db).find.all({
      space: hashText(space),
      id: id ? hashJson([name, ...id]) : null,
      clue: clue ? hashJson([name, clue]) : null,
    }),
  );
}

export function findTombstones(db: Database, space: string, { id, clue }: { id?: string; clue?: string }): Tombstone[] {
  return lookUp(db, space, id ? [id] : undefined, clue);
}

/** Undefined when nothing was deleted, which is the usual case. */
export function forgottenBy(rows: Tombstone[]): Forgotten | undefined {
  if (rows.length === 0) return undefined;
  const marks = rows.map((row): Marks => JSON.parse(row.marks));
  const all = (list: keyof Marks): Set<string> => new Set(marks.flatMap((each) => each[list] ?? []));
  const [ids, said, summaries, quotes] = [all('ids'), all('said'), all('summaries'), all('quotes')];
  const [logged, sent] = [all('logged'), all('sent')];
  return {
    hasMark: (mark) => logged.has(mark) || sent.has(mark),
    hasSentMark: sent.size > 0 ? (mark) => sent.has(mark) : undefined,
    isWhole: rows.some((row) => row.isWhole),
    hidesTitle: rows.some((row) => row.hidesTitle),
    hasMessage: (id) => ids.has(markOf(id)),
    hasSummary: (text) => hasText(summaries, text),
    hasQuote: (text) => hasText(quotes, text),
    hasSaid: (hash) => said.has(markOf(hash)),
    saidCount: said.size,
  };
}

export function forgottenIn(db: Database, space: string, id: string): Forgotten | undefined {
  return forgottenBy(findTombstones(db, space, { id }));
}

/** Names a deleted row of a feature, such as a fact. It is stored as a hash, so a released form must not change. */
export type Item = [type: string, ...id: (string | number)[]];

/** Items may belong to no session, so their tombstone belongs to the space. */
export function addItemsTombstone(db: Database, deletionKey: number, space: string, items: Item[]): void {
  if (items.length === 0) return;
  const marks: Marks = { ids: items.map((item) => markOf(JSON.stringify(item))), said: [], summaries: [] };
  db.insert(tombstones)
    .values({
      deletionKey,
      sessionHash: hashJson([space]),
      isWhole: false,
      hidesTitle: false,
      marks: JSON.stringify(marks),
    })
    .run();
}

/** The returned function tells whether a deletion took an item. */
export function forgottenItems(db: Database, space: string): (item: Item) => boolean {
  const forgotten = forgottenBy(lookUp(db, space, []));
  return (item) => forgotten?.hasMessage(JSON.stringify(item)) ?? false;
}

/** For a session whose id follows its file's name. */
export function moveTombstones(db: Database, space: string, from: string, to: string): void {
  for (const { key, sessionHash } of findTombstones(db, space, { id: from })) {
    const name = namesOf(db, space).find((each) => hashJson([each, from]) === sessionHash);
    db.update(tombstones)
      .set({ sessionHash: hashJson([name, to]) })
      .where(eq(tombstones.key, key))
      .run();
  }
}

/** Whether a message was deleted, and has not been stored again on purpose since. */
export function isTombstoned(
  db: Database,
  forgotten: Forgotten | undefined,
  sessionKey: number | undefined,
  id: string,
): boolean {
  if (!forgotten?.hasMessage(id)) return false;
  return sessionKey === undefined || entryVersions(db, sessionKey, id, 'message').length === 0;
}
