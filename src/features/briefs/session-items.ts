import type { Database } from '../../archive/database.ts';
import { entryHeads } from '../../archive/entries.ts';
import { countMessagesBetween, lastMessages, messagesOfRoles } from '../../archive/messages.ts';
import type { EntryRow, SessionRow } from '../../archive/tables.ts';
import { openingRequest } from '../../statements/describe-session.ts';
import type { Instructions } from '../../statements/find-instructions.ts';
import { type IdentifiedMessage, spokenText } from '../../statements/statement.ts';
import { providerParts } from '../../transcripts/provider-parts.ts';
import { type Said, withoutOwnOutput, workState } from '../checkpoints/work-state.ts';
import { isCredible, type Work } from './find-work.ts';
import { type LastSummary, lastSummary } from './last-summary.ts';
import { closingReplies, latestSteps, verdictOf, workDone } from './latest-steps.ts';
import type { BriefItem, BriefSection } from './schemas.ts';

/** The user's words are read from the whole session, and the others' from this many of its last messages. */
const TAIL = 1000;
/** How many replies from before the current request are told in short. */
const EARLIER_REPLIES = 3;

export type Timed = BriefItem & { time: number };

function toMessage({ id, role, name, content }: EntryRow): IdentifiedMessage {
  const parts = providerParts(JSON.parse(content));
  return withoutOwnOutput({ id, role: role ?? 'user', name: name ?? undefined, content: parts });
}

export interface SessionItems {
  messages: IdentifiedMessage[];
  remarks: Instructions;
  /** An item for words of one of these messages. */
  itemIn: (section: BriefSection) => (said: Said) => BriefItem;
  /** A message's position in the archive. */
  positionOf: (messageId: string) => number;
  /** The request that the session began with, unless it is still the current one. */
  opening?: string;
  /** Doing, next, open calls and done, as its messages tell them. */
  state: BriefItem[];
  instructions: BriefItem[][];
  /** The opening of the last replies before the current request. Newest first. */
  replies: BriefItem[];
  /** A turn has ended since the current request. */
  isAnswered: boolean;
  summary?: LastSummary;
  /** What follows a saved checkpoint, or else the current request. Newest first. */
  recent: Timed[];
  /** How many more follow the checkpoint than were read. */
  unread: number;
}

/** A message that is dated in the future takes the time of the one before it. */
function withCredibleTimes(rows: EntryRow[]): EntryRow[] {
  let time = 0;
  return rows.map((row) => {
    if (isCredible(row.createdAt)) time = row.createdAt;
    return { ...row, createdAt: time };
  });
}

export function sessionItems(db: Database, session: SessionRow, { checkpoint }: Work): SessionItems {
  const { project } = session;
  const tail = lastMessages(db, session.key, TAIL);
  const earlier = messagesOfRoles(db, session.key, ['user', 'system'], tail[0]?.position ?? 0);
  const rows = withCredibleTimes([...earlier, ...tail]);
  const rowOf = new Map(rows.map((row) => [row.id, row]));
  const messages = rows.map(toMessage);
  const itemIn: SessionItems['itemIn'] =
    (section) =>
    ({ text, messageId: id }) => {
      const { role, name } = rowOf.get(id) ?? {};
      const speaker = { role: role ?? undefined, name: name ?? undefined };
      return { section, text, source: { kind: 'message', id, sessionId: session.id, ...speaker } };
    };
  const state = workState(messages);

  const saved = checkpoint?.automatic ? undefined : checkpoint;
  const [mark] = saved?.sessionKey === session.key ? entryHeads(db, [saved.afterKey ?? 0]) : [];
  const isLater = ({ key, position, createdAt }: EntryRow, index: number): boolean => {
    if (!saved) return index > state.requestAt;
    if (!mark) return createdAt >= saved.createdAt;
    return Number(position) > Number(mark.position) || (key > mark.key && createdAt >= saved.createdAt);
  };
  const later = messages.filter((_, index) => index >= earlier.length && isLater(rows[index] as EntryRow, index));
  const before = messages.slice(0, Math.max(0, state.requestAt));
  const closing = [...closingReplies(messages)];
  const done = workDone(messages, project);
  return {
    messages,
    remarks: state.remarks,
    itemIn,
    positionOf: (id) => rowOf.get(id)?.position ?? 0,
    opening: openingRequest(before),
    state: [
      ...(['doing', 'next', 'openCalls'] as const).flatMap((section) => state[section].map(itemIn(section))),
      ...done.map(itemIn('done')),
    ],
    instructions: state.instructions.map((group) => group.map(itemIn('instructions'))),
    replies: closing
      .filter((position) => position < state.requestAt)
      .slice(0, EARLIER_REPLIES)
      .flatMap((position) => {
        const reply = messages[position] as IdentifiedMessage;
        const [whole, text] = [spokenText(reply).trim(), verdictOf(spokenText(reply))];
        const cut = text !== whole && { shortened: true as const };
        return text ? { ...itemIn('earlier')({ text, messageId: reply.id }), ...cut } : [];
      }),
    isAnswered: (closing[0] ?? -1) > state.requestAt,
    summary: lastSummary(db, session),
    recent: latestSteps(later, { project, everyStep: saved !== undefined })
      .map((said) => ({ ...itemIn('recent')(said), time: rowOf.get(said.messageId)?.createdAt ?? 0 }))
      .reverse(),
    unread:
      saved && later.length === TAIL
        ? countMessagesBetween(db, session.key, mark?.position ?? 0, tail[0]?.position ?? 0)
        : 0,
  };
}
