import { isLongToAnalyse } from '../../archive/session-size.ts';
import { requireSession, type SessionAddress } from '../../store/store.ts';
import { presentCheckpoint } from '../checkpoints/checkpoints.ts';
import { rulesForBrief } from '../rules/rules.ts';
import type { Rule } from '../rules/schemas.ts';
import type { SearchDeps } from '../search/query-models.ts';
import type { Filters } from '../search/schemas.ts';
import { composeBrief } from './compose-brief.ts';
import { findWork, type Work, workInSession } from './find-work.ts';
import { briefRecorder } from './given-briefs.ts';
import { relevantHistory } from './relevant-history.ts';
import type { Brief, BriefRequest, ResumeRequest } from './schemas.ts';

const MANY_RULES = 200;

async function briefOn(
  deps: SearchDeps,
  space: string,
  work: Work,
  request: ResumeRequest,
  filters: Filters,
  projectRules: Rule[] = [],
): Promise<Brief> {
  const checkpoint = work.checkpoint ? presentCheckpoint(deps, work.checkpoint) : null;
  const warnings = new Set<string>();
  const { text, tokens, ...rest } = await deps.jobs.run(
    composeBrief,
    { isLarge: projectRules.length > MANY_RULES || work.sessions.some((session) => isLongToAnalyse(deps.db, session)) },
    { work, checkpoint, request, projectRules },
    (queries, isFocused) =>
      relevantHistory(deps, { space, spaceKey: work.spaceKey, queries, filters, isFocused }, warnings),
  );
  return {
    text,
    tokens,
    sessionId: work.sessions[0]?.id ?? null,
    checkpoint,
    ...rest,
    warnings: warnings.size > 0 ? [...warnings] : undefined,
  };
}

/** What an agent needs to carry on. All but the relevant history comes from the archive, and never waits for the index. */
export async function resume(
  deps: SearchDeps,
  space: string,
  request: ResumeRequest,
  shouldRecord: () => boolean,
): Promise<Brief> {
  const work = findWork(deps, space, request);
  const reader = request.continuing ? request.sessionId : request.forSession;
  const record = reader && work.spaceKey ? briefRecorder(deps.db, { spaceKey: work.spaceKey, id: reader }) : undefined;
  const rules = work.project ? await rulesForBrief(deps, work.spaceKey, work.project) : [];
  const brief = await briefOn(deps, space, work, request, { project: work.project ?? undefined }, rules);
  // A session that finds itself to be the latest work asks again, as continuing.
  const isUsed = request.continuing !== undefined || brief.sessionId !== reader;
  const { text, tokens } = brief;
  if (text && isUsed && shouldRecord()) record?.({ text, tokens, checkpointKey: work.checkpoint?.key ?? null });
  return brief;
}

/** The same of one session alone. */
export function sessionBrief(deps: SearchDeps, address: SessionAddress, request: BriefRequest): Promise<Brief> {
  const work = workInSession(deps, requireSession(deps, address));
  return briefOn(deps, address.space, work, request, { sessionId: address.id });
}
