// What the hooks put before the model: a brief when a session starts, and a reminder with a prompt.
import { findCompression } from '../../../agents/gemini-events.ts';
import type { HookEvent } from '../../../agents/hook-event.ts';
import type { SessionRecord, SessionState } from '../../../agents/hook-state.ts';
import { addsTo, CONTEXT_CHARACTERS, CONTEXT_TOKENS, keysOf, withoutGiven } from '../../../agents/start-context.ts';
import type { Brief, Reminder, ResumeInput } from '../../../client/index.ts';
import type { Problem } from '../../../support/problem.ts';
import type { Post } from './quick-client.ts';

/** Left free for the reminder when a brief comes with a prompt. */
const REMINDER_CHARACTERS = 2500;

export interface Session {
  event: HookEvent;
  record: SessionRecord;
  post: Post;
}

/** Returns a text for the model, and notes it as given. It is called only if it came in time. */
export type Context = () => string;

type Owed = NonNullable<SessionState['owed']>;

async function fetchBrief({ event, post }: Session, owed: Owed, maxCharacters: number): Promise<Brief> {
  const { sessionId, project } = event;
  const about = (subject: ResumeInput): Promise<Brief> =>
    post<Brief>('resume', { ...subject, maxTokens: CONTEXT_TOKENS, maxCharacters }).catch((error: Problem) => {
      // A service of version 0.1.0 may still be running, and refuses a field that it doesn't know.
      if (error.status !== 422 || !(subject.continuing || subject.forSession)) throw error;
      return about({ ...subject, continuing: undefined, forSession: undefined });
    });
  if (owed === 'new') {
    const brief = await about({ project, forSession: sessionId });
    // By the time of a late brief, the project's latest work may be this very session. Like a compacted one, it lacks the rules.
    return brief.sessionId === sessionId ? about({ sessionId, continuing: 'compacted' }) : brief;
  }
  return about({ sessionId, continuing: owed }).catch((error: Problem) => {
    if (error.status !== 404) throw error;
    return about({ project, forSession: sessionId });
  });
}

/**
 * Notes that the model is about to lose what it was given. Codex may then start the session twice, as resumed and as
 * compacted, and the second start must not forget what the first gave.
 */
export function beginCompaction(record: SessionRecord): void {
  record.update({ given: undefined, isCompacting: true });
}

/** Notes that a brief is due. It stays due until one is given, and a resume does not replace an earlier debt. */
export function oweBrief(record: SessionRecord, owed: Owed): Owed {
  const before = record.read();
  if (owed === 'resumed') record.update({ owed: before.owed ?? owed });
  else record.update({ owed, given: before.isCompacting ? before.given : undefined, isCompacting: undefined });
  return owed === 'resumed' ? (before.owed ?? owed) : owed;
}

export async function briefContext(session: Session, owed: Owed, room = CONTEXT_CHARACTERS): Promise<Context> {
  const brief = await fetchBrief(session, owed, room);
  return () => {
    const { given } = session.record.read();
    session.record.update({ owed: undefined, given: [...new Set([...(given ?? []), ...keysOf(brief)])] });
    return given ? withoutGiven(brief, given) : brief.text;
  };
}

/** The brief that is still owed, and the reminder. Either may come in time without the other. */
export function promptContexts(session: Session, reminder: Promise<Reminder> | undefined): Promise<Context>[] {
  const { event, record } = session;
  const { transcript } = event;
  if (event.nativeName === 'BeforeAgent' && transcript) {
    const before = record.read().watched;
    const watched = findCompression(transcript, before);
    if (before && watched.summary !== before.summary) oweBrief(record, 'compacted');
    record.update({ watched });
  }
  const { owed } = record.read();
  const ifNew =
    (found: Reminder): Context =>
    () =>
      addsTo(found, record.read().given) ? found.text : '';
  return [
    ...(owed ? [briefContext(session, owed, CONTEXT_CHARACTERS - REMINDER_CHARACTERS)] : []),
    ...(reminder ? [reminder.then(ifNew)] : []),
  ];
}
