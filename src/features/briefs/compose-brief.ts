import type { Database } from '../../archive/database.ts';
import { topicWords } from '../../text/words.ts';
import type { Checkpoint } from '../checkpoints/schemas.ts';
import type { Rule } from '../rules/schemas.ts';
import { checkpointItems, claimsOf } from './claims.ts';
import type { Work } from './find-work.ts';
import { fitBrief } from './fit-brief.ts';
import type { BriefItem, BriefSection, ResumeRequest } from './schemas.ts';
import { type SessionItems, sessionItems } from './session-items.ts';

interface BriefOrder {
  work: Work;
  checkpoint: Checkpoint | null;
  request: ResumeRequest;
  projectRules: Rule[];
}

/** A shorter request or step, such as "fix the tests", matches any session. */
const SPECIFIC_WORDS = 8;

/** The work that is open. Each is searched for by itself: in one long query they would drown each other. */
function queriesFrom(state: BriefItem[], main: SessionItems | undefined): string[] {
  const isOpen = ({ text, source }: BriefItem): boolean =>
    source.kind === 'checkpoint' ||
    (!(source.role === 'user' && main?.isAnswered) && topicWords(text).size >= SPECIFIC_WORDS);
  const of = (section: BriefSection): string[] =>
    state.filter((item) => item.section === section && isOpen(item)).map(({ text }) => text);
  return [...of('doing').slice(0, 1), ...of('next').slice(0, 2)];
}

/** Reads the work's sessions, and chooses what fits. It is a job, so for long ones it runs in a worker. */
export async function composeBrief(
  db: Database,
  { work, checkpoint, request, projectRules }: BriefOrder,
  search: (queries: string[], isFocused: boolean) => Promise<BriefItem[]>,
): Promise<ReturnType<typeof fitBrief>> {
  const sessions = work.sessions.map((session) => sessionItems(db, session, work));
  // An automatic checkpoint came from the same messages. Read again, they give it up to date and with sources.
  const state = checkpoint?.automatic === false ? checkpointItems(checkpoint) : (sessions[0]?.state ?? []);
  const question = request.question?.trim();
  const { continuing } = request;
  const queries = question ? [question] : continuing ? [] : queriesFrom(state, sessions[0]);
  const isFocused = Boolean(question);
  const history = await search(
    queries.filter((query) => query.trim()),
    isFocused,
  );
  const { claims, title } = claimsOf(db, { work, state, sessions, history, isFocused, continuing, projectRules });
  // The tokenizer is slow to load, and most commands count nothing.
  const { countTokens } = await import('../../text/tokens.ts');
  return fitBrief(claims, { session: work.sessions[0], checkpoint, title, continuing }, request, countTokens);
}
