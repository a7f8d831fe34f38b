import { and, eq, isNull, ne, or } from 'drizzle-orm';
import type { Database } from '../../archive/database.ts';
import { type EntryHead, entryVersions, isLive } from '../../archive/entries.ts';
import { inProject } from '../../archive/in-project.ts';
import { entryContent } from '../../archive/ranking-reads.ts';
import { matchingSessionKeys } from '../../archive/sessions.ts';
import { findSpace } from '../../archive/spaces.ts';
import { sessions } from '../../archive/tables.ts';
import { cutMiddle } from '../../context/text-ends.ts';
import { entryText } from '../../recall/passages.ts';
import { parseQuery } from '../../recall/search/query.ts';
import { type SearchHit, search } from '../../recall/search/search.ts';
import { withoutMemory } from '../../transcripts/memory-wrapper.ts';
import { presentHits } from '../search/present-hits.ts';
import { meaningMatcher, type SearchDeps } from '../search/query-models.ts';
import type { Hit } from '../search/schemas.ts';
import { chooseHits, hasTopic, type Topic } from './choose-hits.ts';
import type { PromptTopics } from './prompt-topic.ts';
import { Recipient } from './recipient.ts';
import type { Reminder, RemindRequest } from './schemas.ts';

const QUERY_LENGTH = 600;
const CANDIDATES = 10;
/** A conversation with fewer topic words than this has not got past its greetings. */
const UNDER_WAY = 30;
const SILENCE: Reminder = { text: '', hits: [] };

export type RemindDeps = SearchDeps & { topics: PromptTopics };

interface RemindOptions {
  /** Asked when the reply is ready: whether to note it as given to the session. */
  shouldRecord(): boolean;
  /** Is told the keys of the entries that the text quotes. */
  onQuoted?(entryKeys: number[]): void;
  /** For replaying an old prompt: nothing from this time on is looked at. */
  asOf?: number;
}

/** The sessions to search. Undefined: the whole space. */
function sessionsFor(
  db: Database,
  spaceKey: number,
  project: string | undefined,
  recipient?: Recipient,
): number[] | undefined {
  const { session, compaction } = recipient ?? {};
  const folder = project ?? session?.project;
  const holdsGeneralFacts = and(eq(sessions.holdsFacts, true), isNull(sessions.project));
  const condition = and(
    folder ? or(inProject(db, spaceKey, sessions, [folder]), holdsGeneralFacts) : undefined,
    // The agent sees all of a session that was never compacted, and its messages would crowd out the others.
    session && !compaction ? ne(sessions.key, session.key) : undefined,
  );
  return condition && matchingSessionKeys(db, spaceKey, { condition });
}

/** Each hit, with the entries that it quotes: its own, and for a request the reply. */
function withEntries(db: Database, found: SearchHit[]): Map<Hit, EntryHead[]> {
  return new Map(
    found.flatMap((each) =>
      presentHits(db, [each], { outcomes: true }).map((hit): [Hit, EntryHead[]] => {
        const reply = hit.outcome ? entryVersions(db, each.entry.sessionKey, hit.outcome.messageId, 'message') : [];
        return [hit, [each.entry, ...reply.filter(isLive)]];
      }),
    ),
  );
}

function placeOf(db: Database, { key, role }: EntryHead, quote: string): { start: number; length: number } | undefined {
  const words = quote.replace(/^…|…$/g, '');
  const start = entryText({ role, content: entryContent(db, key) }).text.indexOf(words);
  return start < 0 ? undefined : { start, length: words.length };
}

/** The earlier passages that an agent should know of before it answers this prompt. Mostly there are none. */
export async function remind(
  deps: RemindDeps,
  space: string,
  { prompt, sessionId, project, maxTokens }: RemindRequest,
  { shouldRecord, onQuoted, asOf }: RemindOptions,
): Promise<Reminder> {
  const { db, index, settings } = deps;
  const spaceKey = findSpace(db, space);
  if (spaceKey === undefined) return SILENCE;
  const now = asOf ?? Date.now();
  const whole = withoutMemory(prompt).trim();
  const typed = whole.length > QUERY_LENGTH ? cutMiddle(whole, QUERY_LENGTH, () => '') : whole;
  const query = parseQuery(typed, { now, timeZone: settings.timeZone });
  const recipient = sessionId === undefined ? undefined : new Recipient(db, spaceKey, sessionId, asOf);
  const familiar = recipient?.recentWords() ?? new Set<string>();
  const topic: Topic = {
    words: deps.topics.of(spaceKey, query.topic, familiar, asOf),
    isFollowUp: familiar.size >= UNDER_WAY,
  };
  if (query.isOnlyActivity || !hasTopic(topic)) return SILENCE;

  const filter = { sessionKeys: sessionsFor(db, spaceKey, project, recipient), until: asOf && asOf - 1 };
  const matchMeaning = meaningMatcher(deps, spaceKey, query.topic, new Set());
  // Loaded here since the tokenizer is slow to load, and before the search so that no delete can follow that.
  const { renderReminder } = await import('./render-reminder.ts');
  const found = await index.searches.during(() =>
    search(db, index, { spaceKey, query, filter, limit: CANDIDATES, matchMeaning, explain: true }),
  );
  const visible = recipient?.visibleAmong(found.hits.map(({ entry }) => entry.hash));
  const quoted = withEntries(
    db,
    found.hits.filter(({ entry }) => !visible?.has(entry.hash)),
  );
  // What was given goes after the choice: when the best is known, the next best is no news.
  const given = recipient?.given();
  const chosen = chooseHits([...quoted.keys()], topic).filter(
    (hit) => !quoted.get(hit)?.some(({ hash }) => given?.has(hash)),
  );
  const { text, shown } = renderReminder(chosen, maxTokens);
  const rows = [...shown].flatMap(([hit, { text: passage, outcome }]) =>
    (quoted.get(hit) ?? []).slice(0, outcome ? 2 : 1).map((entry, index) => ({
      entryKey: entry.key,
      score: hit.score,
      ...placeOf(db, entry, index === 0 ? passage : String(outcome?.text)),
    })),
  );
  if (recipient && shouldRecord()) recipient.record(rows, now);
  onQuoted?.(rows.map(({ entryKey }) => entryKey));
  return { text, hits: Array.from(shown.values(), (hit) => ({ ...hit, explanation: undefined })) };
}
