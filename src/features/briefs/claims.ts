import type { Database } from '../../archive/database.ts';
import { titleFrom } from '../../statements/describe-session.ts';
import { type RecordEntry, renderEntry, userRecord } from '../../statements/user-record.ts';
import { groupBy } from '../../support/group-by.ts';
import { wordingKey } from '../../text/words.ts';
import { typedTurns } from '../../transcripts/voice.ts';
import type { Checkpoint } from '../checkpoints/schemas.ts';
import { type Correct, corrector } from '../facts/apply-corrections.ts';
import { findFacts, type StoredFact } from '../facts/read-queries.ts';
import { standingFactsAt, withReason } from '../facts/standing-facts.ts';
import type { Rule } from '../rules/schemas.ts';
import type { Work } from './find-work.ts';
import type { Claim } from './fit-brief.ts';
import { quotedIn, summaryParts } from './last-summary.ts';
import type { BriefItem, BriefSection, ResumeRequest } from './schemas.ts';
import type { SessionItems } from './session-items.ts';

export interface Material {
  work: Work;
  /** Doing, next and so on: the agent's own words if it saved any. */
  state: BriefItem[];
  sessions: SessionItems[];
  history: BriefItem[];
  /** The history answers a question, and so goes first. */
  isFocused: boolean;
  continuing: ResumeRequest['continuing'];
  projectRules: Rule[];
}

/** Whether the reader has these words of a message already. */
type IsKnown = (text: string, messageId: string) => boolean;

/** Unasked, search results are only a pointer to related work. */
const OFFERED_HITS = 2;

export function checkpointItems({ name, sessionId, ...fields }: Checkpoint): BriefItem[] {
  const source = { kind: 'checkpoint' as const, id: name, sessionId };
  return (['doing', 'next', 'constraints', 'openCalls', 'done', 'notes'] as const).flatMap((section) =>
    [fields[section]].flat().flatMap((text) => (text ? { section, text, source } : [])),
  );
}

function factItem({ id, kind, current }: StoredFact): BriefItem {
  const section = kind === 'voice' ? kind : kind === 'instruction' || kind === 'constraint' ? 'instructions' : 'facts';
  return { section, text: withReason(current), source: { kind: 'fact', id, sessionId: current.sessionId } };
}

/**
 * What a session's own model still has. After a resume that is its last summary and all that followed. After a compaction it
 * is the new summary alone, which an agent may not have written to its log yet: then nothing is taken as known.
 */
function stillInContext(session: SessionItems | undefined, continuing: Material['continuing']): IsKnown {
  if (!session || !continuing) return () => false;
  const { summary, messages, positionOf } = session;
  const isAfter = (id: string): boolean => positionOf(id) > (summary?.coversTo ?? 0);
  const isQuoted = quotedIn(summary?.text ?? '');
  if (continuing === 'resumed') return (text, id) => isAfter(id) || isQuoted(text);
  const isNew = !messages.some(({ id, role }) => role === 'assistant' && isAfter(id));
  return (text) => isNew && isQuoted(text);
}

/** What the user typed, less what the reader has and what the rest of the brief shows. */
function userRecordOf(session: SessionItems, correct: Correct, isKnown: IsKnown): Claim['choose'] {
  const itemOf = (entry: RecordEntry): BriefItem => {
    const { messageId } = entry;
    const shortened = entry.shortened || entry.hasPaste;
    const text = renderEntry({ ...entry, text: correct(entry.text, messageId) ?? '' });
    return { ...session.itemIn('earlier')({ text, messageId }), ...(shortened && { shortened }) };
  };
  return ({ size, sizeOf, render, shown }) => {
    const shownOf = groupBy(shown, ({ source }) => source.id);
    const { entries, omitted } = userRecord(session.messages, {
      budget: size,
      count: sizeOf,
      instructions: session.remarks,
      render: (entry) => render(itemOf(entry)),
      isKnown: (text, id) => {
        const holding = correct(text, id);
        return !holding || isKnown(text, id) || (shownOf.get(id) ?? []).some((item) => item.text.includes(holding));
      },
    });
    return { items: entries.map(itemOf), omitted };
  };
}

function summaryItems(
  session: SessionItems | undefined,
  sessionId: string | null,
): Record<'open' | 'goal' | 'rest', BriefItem[]> {
  const { open, goal, rest } = summaryParts(session?.summary?.text ?? '');
  const { coversTo = 0 } = session?.summary ?? {};
  const covered = session?.messages.filter(({ id }) => session.positionOf(id) <= coversTo) ?? [];
  // Where the user said in their own words what they wanted, the summary's account of it adds nothing.
  const typed = typedTurns(covered).reduce((sum, { text }) => sum + text.length, 0);
  const isTyped = rest.length > 0 && typed > goal.join('').length / 2;
  const source = { kind: 'summary' as const, id: session?.summary?.id ?? '', sessionId };
  const itemOf = (text: string): BriefItem => ({ section: 'summary', text, source });
  const remainder = [...(isTyped ? goal : []), ...rest].join('\n');
  return { open: open.map(itemOf), goal: isTyped ? [] : goal.map(itemOf), rest: remainder ? [itemOf(remainder)] : [] };
}

/** The sessions' own instructions, less those since dismissed or replaced, and then the project's rules from other sessions. */
function instructionsOf({ sessions, projectRules, continuing }: Material): BriefItem[][] {
  const lapsed = projectRules.filter(({ status }) => status === 'dismissed' || status === 'replaced');
  const states = ({ sources }: Rule, [item]: BriefItem[]): boolean =>
    sources.some(({ text, messageId }) => messageId === item?.source.id && text === item.text);
  const own = sessions
    .flatMap(({ instructions }) => instructions)
    .filter((group) => !lapsed.some((rule) => states(rule, group)));
  // A resumed session was told them when it began.
  if (continuing === 'resumed') return own;
  const others = projectRules.filter((rule) => rule.inBriefs && !own.some((group) => states(rule, group)));
  const itemsOf = ({ text, sources }: Rule): BriefItem[] =>
    sources.slice(0, 1).map(({ messageId: id, sessionId }) => ({
      section: 'instructions',
      text,
      source: { kind: 'message', id, sessionId, role: 'user' },
    }));
  return [...own, ...others.map(itemsOf)];
}

/** What asks for room in a brief, most needed first, with corrections applied and nothing said twice. */
export function claimsOf(db: Database, material: Material): { claims: Claim[]; title?: string } {
  const { work, state, sessions, history, isFocused, continuing } = material;
  const [main] = sessions;
  const isSaved = work.checkpoint?.automatic === false;
  const isKnown = stillInContext(main, continuing);
  const place = { spaceKey: work.spaceKey, sessionKeys: work.sessions.map(({ key }) => key), project: work.project };
  const correct = corrector(standingFactsAt({ db }, place).outdated);
  const facts = findFacts(db, work.spaceKey, { retired: false, appliesTo: place });
  const standing = facts
    .filter(({ isStanding }) => isStanding)
    .sort((a, b) => Number(b.pinned) - Number(a.pinned))
    .map(factItem);
  const others = facts.filter(({ isStanding }) => !isStanding).map(factItem);
  const applies = new Set(facts.map(({ id }) => id));
  const recent = (isSaved ? sessions : sessions.slice(0, 1))
    .flatMap((session) => session.recent)
    .sort((a, b) => b.time - a.time)
    .map(({ time: _time, ...item }) => item);

  const seen = new Set<string>();
  const fresh = (item: BriefItem): BriefItem[] => {
    const { kind, id } = item.source;
    const text = kind === 'fact' ? item.text : correct(item.text, kind === 'message' ? id : undefined);
    if (!text || (kind === 'fact' && !applies.has(id))) return [];
    const keys = kind === 'fact' ? [wordingKey(text), id] : [wordingKey(text)];
    // The run of latest messages has no gaps, and may be cut short, so it neither yields to others nor hides them.
    if (item.section === 'recent') return [{ ...item, text }];
    // The current request is told even if it is also a rule.
    if (item.section !== 'doing' && keys.some((key) => seen.has(key))) return [];
    for (const key of keys) seen.add(key);
    return [{ ...item, text }];
  };
  const claim = (groups: BriefItem[][], terms: Omit<Claim, 'units'>): Claim => ({
    ...terms,
    units: groups.map((group) => group.flatMap(fresh)).filter((unit) => unit.length > 0),
  });
  const each = (items: BriefItem[], section: BriefSection): BriefItem[][] =>
    items.filter((item) => item.section === section).map((item) => [item]);

  const isNew = (group: BriefItem[]): boolean => !group.every(({ text, source }) => isKnown(text, source.id));

  const rules = [
    claim(each(state, 'constraints'), { share: 0.3 }),
    claim(each(standing, 'instructions'), { share: 0.3 }),
    claim(each(standing, 'facts'), { share: 0.2 }),
  ];
  const found = claim(instructionsOf(material).filter(isNew), { share: 0.25 });
  const voice = claim(each([...standing, ...others], 'voice'), { share: 0.1, itemShare: 0.1 });
  const otherFacts = claim(each(others, 'facts'), { share: 0.1 });
  // A session that continues knows where it stands. Only a checkpoint that was saved may tell it more.
  const told = continuing && !isSaved ? [] : state;
  const [doing, next, openCalls, done, notes] = (['doing', 'next', 'openCalls', 'done', 'notes'] as const).map(
    (section) =>
      claim(each(told, section), { share: section === 'done' || section === 'notes' ? 0.08 : 0.15, itemShare: 0.12 }),
  ) as [Claim, Claim, Claim, Claim, Claim];
  // A long plan that has been carried out needs no more than its start.
  doing.staysShort = !isSaved && main?.isAnswered;
  const placeOf = ({ source }: BriefItem): number => main?.positionOf(source.id) ?? 0;
  const record: Claim = { units: [], share: 0.6, placeOf, choose: main && userRecordOf(main, correct, isKnown) };
  // The main session speaks for itself, unless a saved checkpoint stands in for its messages.
  const inView = new Set(recent.map(({ source }) => source.id));
  const isNews = ({ source }: BriefItem): boolean =>
    !inView.has(source.id) && (source.sessionId !== work.sessions[0]?.id || (isSaved && source.role !== 'user'));
  const past = isFocused ? history : history.filter(isNews).slice(0, OFFERED_HITS);
  const hits = claim(each(past, 'history'), { share: 0.45, itemShare: 0.12 });
  if (continuing) return { claims: [hits, doing, ...rules, next, openCalls, found, voice, otherFacts, record, notes] };

  const unread = sessions.reduce((sum, session) => sum + session.unread, 0);
  const latest = claim(each(recent, 'recent'), { share: isSaved ? 0.25 : 0.2, itemShare: 0.12, isRun: true, unread });
  const summary = summaryItems(main, work.sessions[0]?.id ?? null);
  const pending = claim(each(summary.open, 'summary'), { share: 0.12, itemShare: 0.07 });
  const background = [
    claim(each(summary.goal, 'summary'), { share: 0.1, itemShare: 0.1 }),
    claim(each(main?.replies ?? [], 'earlier'), { share: 0, placeOf, isOptional: true }),
    claim(each(summary.rest, 'summary'), { share: 0 }),
  ];
  const opening = main?.opening && correct(main.opening);
  const title = opening ? titleFrom(opening) : undefined;
  if (isFocused) {
    const first = [hits, ...rules, doing, found, next, openCalls, voice, otherFacts];
    return { title, claims: [...first, pending, notes, done, latest, record, ...background] };
  }
  const related = { ...hits, share: 0.1, itemShare: 0.05, isOptional: true, staysShort: true };
  const first = [doing, ...rules, next, openCalls, found, latest, pending, voice, otherFacts];
  return { title, claims: [...first, notes, done, record, related, ...background] };
}
