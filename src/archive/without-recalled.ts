import { and, desc, eq, lte, sql } from 'drizzle-orm';
import { asString, isObject, type JsonObject } from '../transcripts/input/json.ts';
import { MEMORY_TAG } from '../transcripts/memory-wrapper.ts';
import { asksThreadkeep, blankMemory } from '../transcripts/own-recall.ts';
import { type Database, prepared } from './database.ts';
import { type EntryRow, entries } from './tables.ts';

/** A result follows its call within this many replies. */
const REPLIES_BACK = 8;
const RESULT_TYPE = /^tool-result$|tool_result$|_call_output$/;
const RESULT_FIELDS = new Set(['output', 'result', 'content']);
const CALL_FIELDS = new Set(['toolName', 'name', 'input', 'args', 'arguments', ...RESULT_FIELDS]);

type Placed = Pick<EntryRow, 'sessionKey' | 'position' | 'content'>;

const callIdOf = (part: JsonObject): unknown => part.toolCallId ?? part.tool_use_id ?? part.call_id ?? part.id;

/** Changes every text in a value. The `type` of a part is not one. */
function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [key, key === 'type' ? field : mapTexts(field, change)]),
  );
}

const lastReplies = prepared((db) =>
  db
    .select({ content: entries.content })
    .from(entries)
    .where(
      and(
        eq(entries.sessionKey, sql.placeholder('sessionKey')),
        lte(entries.position, sql.placeholder('position')),
        eq(entries.role, 'assistant'),
      ),
    )
    .orderBy(desc(entries.position))
    .limit(REPLIES_BACK)
    .prepare(),
);

function ownCallIds(db: Database, { sessionKey, position }: Placed): Set<unknown> {
  const replies = lastReplies(db).all({ sessionKey, position: position ?? 0 });
  const ids = new Set<unknown>();
  if (!replies.some(({ content }) => /threadkeep/i.test(content))) return ids;
  for (const part of replies.reverse().flatMap(({ content }): unknown => JSON.parse(content))) {
    if (!isObject(part) || RESULT_TYPE.test(asString(part.type) ?? '') || !callIdOf(part)) continue;
    // Some providers number their calls anew in each reply.
    if (asksThreadkeep(part)) ids.add(callIdOf(part));
    else ids.delete(callIdOf(part));
  }
  return ids;
}

/**
 * An entry as the index should see it: with spaces in the place of what Threadkeep itself was asked and what it
 * recalled, or each search would find the searches before it. The length stays, since index rows are ranges of the
 * archived text.
 */
export function withoutRecalled<Entry extends Placed>(db: Database, entry: Entry): Entry {
  const hasResults =
    entry.content.startsWith('[') && /"type":"(?:tool-result|\w*tool_result|\w+_call_output)"/.test(entry.content);
  const ownCalls = hasResults ? ownCallIds(db, entry) : new Set();
  if (ownCalls.size === 0 && !/threadkeep/i.test(entry.content)) return entry;
  const blankOwn = (part: unknown): unknown => {
    if (!isObject(part) || !(ownCalls.has(callIdOf(part)) || asksThreadkeep(part))) return part;
    const fields = RESULT_TYPE.test(asString(part.type) ?? '') ? RESULT_FIELDS : CALL_FIELDS;
    const blank = (field: unknown): unknown => mapTexts(field, (text) => ' '.repeat(text.length));
    return Object.fromEntries(
      Object.entries(part).map(([key, field]) => [key, fields.has(key) ? blank(field) : field]),
    );
  };
  const parsed: unknown = JSON.parse(entry.content);
  const content = Array.isArray(parsed) ? parsed.map(blankOwn) : parsed;
  return {
    ...entry,
    content: JSON.stringify(entry.content.includes(MEMORY_TAG) ? mapTexts(content, blankMemory) : content),
  };
}
