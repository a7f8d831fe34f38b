// An exchange is a user's message with all that follows it, up to the user's next message.

import { type Database, prepared } from './database.ts';

export interface Exchange {
  /** The position of the user's message, or 0 for what comes before the first. */
  start: number;
  /** The position of the last reply, if there is one. */
  lastReply?: number;
}

export interface SessionShape {
  /** How many messages it has. */
  length: number;
  usesTools: boolean;
}

const RECENT_SESSIONS = 50;

/** The messages of one role in a session. */
const ofRole = (role: string, session: string): string =>
  `from entries indexed by entries_roles where superseded_at is null and session_key = ${session} and role = '${role}'`;
const USES_TOOLS = `exists (select 1 ${ofRole('tool', 's.key')})`;

// A search asks about hundreds of messages, so these skip Drizzle's mapping.
const statements = prepared(({ $client }) => ({
  exchanges: $client
    .prepare<[string], [number, number | null, number | null]>(
      `select e.key,
        (select max(position) ${ofRole('user', 'e.session_key')} and position <= e.position),
        (select max(position) ${ofRole('assistant', 'e.session_key')} and position < coalesce(
          (select min(position) ${ofRole('user', 'e.session_key')} and position > e.position), ${Number.MAX_SAFE_INTEGER}))
       from entries e where e.key in (select value from json_each(?)) and e.kind = 'message'`,
    )
    .raw(),
  shapes: $client
    .prepare<[string], [number, number, number]>(
      `select key, message_count, ${USES_TOOLS} from sessions s where key in (select value from json_each(?))`,
    )
    .raw(),
  anyTools: $client
    .prepare<[number], number>(
      `select 1 from (select key from sessions where space_key = ? order by updated_at desc limit ${RECENT_SESSIONS}) s
       where ${USES_TOOLS} limit 1`,
    )
    .pluck(),
}));

/** The exchange that each of these messages lies in, by the message's key. */
export function exchangesOf(db: Database, keys: number[]): Map<number, Exchange> {
  const exchanges = new Map<number, Exchange>();
  if (keys.length === 0) return exchanges;
  for (const [key, request, last] of statements(db).exchanges.all(JSON.stringify(keys))) {
    const start = request ?? 0;
    exchanges.set(key, { start, lastReply: last !== null && last > start ? last : undefined });
  }
  return exchanges;
}

export function sessionShapes(db: Database, sessionKeys: number[]): Map<number, SessionShape> {
  const rows = statements(db).shapes.all(JSON.stringify(sessionKeys));
  return new Map(rows.map(([key, length, usesTools]) => [key, { length, usesTools: usesTools === 1 }]));
}

/** Whether an agent used tools in any of a space's recent sessions. */
export function hasAgentWork(db: Database, spaceKey: number): boolean {
  return statements(db).anyTools.get(spaceKey) !== undefined;
}
