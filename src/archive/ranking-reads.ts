import type { Role } from '../transcripts/types.ts';
import { type Database, prepared } from './database.ts';
import type { EntryKind } from './tables.ts';

/** What ranking needs of an entry before it reads its text. */
export interface EntryFacts {
  key: number;
  sessionKey: number;
  position: number | null;
  kind: EntryKind;
  role: Role | null;
  name: string | null;
  createdAt: number;
  hash: string;
  bytes: number;
  timeIsGuess: boolean;
}

type FactsRow = [
  number,
  number,
  number | null,
  EntryKind,
  Role | null,
  string | null,
  number,
  string,
  number,
  1 | null,
];

const FACTS = `select key, session_key, position, kind, role, name, created_at, hash, octet_length(content), time_is_guess
  from entries where superseded_at is null`;
const SPOKEN_IN_SESSION = `${FACTS} and session_key = ? and role is not 'tool'`;

// A query reads hundreds of these rows, so they skip Drizzle's mapping.
const statements = prepared(({ $client }) => ({
  byKey: $client.prepare<[string], FactsRow>(`${FACTS} and key in (select value from json_each(?))`).raw(),
  before: $client
    .prepare<unknown[], FactsRow>(`${SPOKEN_IN_SESSION} and position < ? order by position desc limit 1`)
    .raw(),
  after: $client.prepare<unknown[], FactsRow>(`${SPOKEN_IN_SESSION} and position > ? order by position limit 2`).raw(),
  at: $client.prepare<unknown[], FactsRow>(`${FACTS} and session_key = ? and position = ?`).raw(),
  content: $client.prepare<[number], string>('select content from entries where key = ?').pluck(),
}));

function toFacts([key, sessionKey, position, kind, role, name, createdAt, hash, bytes, guess]: FactsRow): EntryFacts {
  return { key, sessionKey, position, kind, role, name, createdAt, hash, bytes, timeIsGuess: guess === 1 };
}

export function liveFacts(db: Database, keys: number[]): EntryFacts[] {
  return statements(db).byKey.all(JSON.stringify(keys)).map(toFacts);
}

export function factsAt(db: Database, sessionKey: number, position: number): EntryFacts | undefined {
  const row = statements(db).at.get(sessionKey, position);
  return row && toFacts(row);
}

/** The message before one, and the two after it. Tool results don't count. */
export interface Surroundings {
  before?: EntryFacts;
  after: EntryFacts[];
}

export function surroundingFacts(db: Database, { sessionKey, position }: EntryFacts): Surroundings {
  const before = statements(db).before.get(sessionKey, position);
  return { before: before && toFacts(before), after: statements(db).after.all(sessionKey, position).map(toFacts) };
}

export function entryContent(db: Database, key: number): string {
  return statements(db).content.get(key) ?? '""';
}
