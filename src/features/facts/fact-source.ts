import { entryHead, entryVersions, isLive } from '../../archive/entries.ts';
import { entryContent } from '../../archive/ranking-reads.ts';
import { currentCorrection } from '../../archive/summary-corrections.ts';
import type { SessionRow } from '../../archive/tables.ts';
import { entryText } from '../../recall/passages.ts';
import { requireSession, type Store } from '../../store/store.ts';
import { Problem } from '../../support/problem.ts';
import { isSaidIn, outdatedQuote, overturnedParts, sourceQuote } from './find-quote.ts';
import type { FactVersion } from './read-queries.ts';
import type { FactCorrection, FactInput } from './schemas.ts';
import type { Wording } from './write-queries.ts';

function requireEntry(
  { db }: Store,
  session: SessionRow,
  id: string,
  of: 'message' | 'summary',
): { key: number; text: string } {
  const versions = entryVersions(db, session.key, id, of);
  const entry = versions.find(isLive) ?? versions.at(-1);
  if (!entry) throw new Problem(404, `Session "${session.id}" has no ${of} "${id}".`);
  const { key } = (of === 'summary' && currentCorrection(db, session.key, id)?.entry) || entry;
  return { key, text: entryText({ role: entry.role, content: entryContent(db, key) }).text };
}

/** A wording, and where it was said. */
export function readSource(
  store: Store,
  space: string,
  input: FactCorrection,
): { session?: SessionRow; wording: Wording } {
  const { text, reason = null, sessionId, messageId } = input;
  if (messageId && !sessionId) throw new Problem(422, 'messageId: name its session too, as sessionId.');
  const session = sessionId ? requireSession(store, { space, id: sessionId }) : undefined;
  const message = session && messageId ? requireEntry(store, session, messageId, 'message') : undefined;
  const quote = message && sourceQuote(message.text, text);
  return { session, wording: { text, reason, sourceKey: message?.key ?? null, sourceQuote: quote ?? null } };
}

/** The source of the wording before, if that message says the new one too, as after a trim or a change of reason. */
export function sourceThatStillSays(
  { db }: Store,
  before: FactVersion,
  text: string,
): Pick<Wording, 'sourceKey' | 'sourceQuote'> | undefined {
  const source = entryHead(db, before.sourceKey);
  if (!source) return undefined;
  if (text === before.text) return { sourceKey: source.key, sourceQuote: before.sourceQuote };
  // Part of a sentence may say the opposite of the whole.
  const isTrim = isSaidIn(before.text, text) && overturnedParts(before.text, text).length === 0;
  const message = entryText({ role: source.role, content: entryContent(db, source.key) }).text;
  return isTrim ? { sourceKey: source.key, sourceQuote: sourceQuote(message, text) ?? null } : undefined;
}

export interface Target {
  session: SessionRow;
  entryKey: number;
  quote: string;
}

/** The words that a fact says are outdated. */
export function readTarget(store: Store, space: string, { text, corrects }: FactInput): Target | undefined {
  if (!corrects) return undefined;
  const { sessionId, messageId, summaryId = '', quote } = corrects;
  const session = requireSession(store, { space, id: sessionId });
  const entry = requireEntry(store, session, messageId ?? summaryId, messageId ? 'message' : 'summary');
  return { session, entryKey: entry.key, quote: outdatedQuote(entry.text, text, quote) };
}
