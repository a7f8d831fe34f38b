import { and, eq, gte, isNotNull, isNull, or, sql } from 'drizzle-orm';
import { checkpoints } from '../checkpoints/schema.ts';
import { readContextRecord } from '../contexts.ts';
import { type EntryHead, isLive } from '../entries.ts';
import { entryContent } from '../ranking-reads.ts';
import { entries } from '../schema.ts';
import { isMessage, messagesOf, type Plan, type SessionPlan } from './plan.ts';

/** Letters and digits alone, since a quote may be cut short or set differently. */
function bare(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(textsIn) : [];
}

/** Those of `texts` that are words of a message that goes. */
export function quotesOf({ db }: Plan, part: SessionPlan, texts: string[]): Set<string> {
  const quotes = new Set<string>();
  for (const { key } of texts.length > 0 ? messagesOf(part) : []) {
    const said = bare(textsIn(JSON.parse(entryContent(db, key))).join(' '));
    for (const text of texts) if (bare(text) && said.includes(bare(text))) quotes.add(text);
  }
  return quotes;
}

function takeSummaries(plan: Plan, part: SessionPlan, all: EntryHead[]): void {
  const gone = messagesOf(part);
  const positions = new Map(all.map(({ key, position }) => [key, position]));
  const isMadeFrom = (summary: EntryHead, { key, position }: EntryHead): boolean => {
    const [from, to] = [positions.get(summary.coversFrom ?? 0), positions.get(summary.coversTo ?? 0)];
    if (from != null && to != null && from <= Number(position) && Number(position) <= to) return true;
    // An agent writes its summary with the whole conversation before it, whatever the summary says that it covers.
    const isAgents = part.session.source !== 'api' && !summary.id.startsWith('rolling-');
    return summary.id !== '' && summary.key > key && (isAgents || to == null);
  };
  plan.take(all.filter((entry) => entry.kind === 'summary' && gone.some((message) => isMadeFrom(entry, message))));
}

function takeCheckpoints(plan: Plan, part: SessionPlan): void {
  const first = messagesOf(part).reduce((least, { position }) => Math.min(least, Number(position)), Infinity);
  const reached = sql`(select last.position from entries last where last.key = ${checkpoints.afterKey})`;
  const isLater = part.isGone
    ? undefined
    : or(gte(reached, first), and(isNull(reached), isNotNull(checkpoints.afterKey)));
  const rows = plan.db
    .select({ key: checkpoints.key })
    .from(checkpoints)
    .where(and(eq(checkpoints.sessionKey, part.session.key), isLater))
    .all();
  for (const { key } of rows) plan.checkpoints.add(key);
}

/** Takes the summaries, checkpoints, pins and title that were made from the messages that a session loses. */
export function takeDerived(plan: Plan, part: SessionPlan): void {
  const { session } = part;
  if (!part.isGone && messagesOf(part).length === 0) return;
  if (!part.isGone) {
    const all = plan.find(eq(entries.sessionKey, session.key));
    const messages = all.filter(isMessage);
    const pins = readContextRecord<{ pins: { text?: string }[] }>(plan.db, session.key)?.pins ?? [];
    const pinTexts = pins.flatMap(({ text }) => text ?? []);
    const quotes = quotesOf(plan, part, session.title ? [session.title, ...pinTexts] : pinTexts);
    // Agents and chat apps name a conversation after its first question.
    const opening = messages.find(
      (message) => isLive(message) && message.role !== 'system' && message.role !== 'assistant',
    );
    const losesOpening = session.source !== 'api' && opening !== undefined && plan.has(opening);
    part.hidesTitle = losesOpening || quotes.has(session.title ?? '');
    part.pinTexts = pinTexts.filter((text) => quotes.has(text));
    takeSummaries(plan, part, all);
    if (messages.every((message) => plan.has(message))) plan.takeSession(session.key);
  }
  takeCheckpoints(plan, part);
}
