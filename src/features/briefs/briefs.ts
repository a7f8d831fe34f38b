import { isLongToAnalyse } from '../../archive/session-size.ts';
import { requireSession, type SessionAddress } from '../../store/store.ts';
import { presentCheckpoint } from '../checkpoints/checkpoints.ts';
import { rulesForBrief } from '../rules/rules.ts';
import type { Rule } from '../rules/schemas.ts';
import type { SearchDeps } from '../search/query-models.ts';
import type { Filters } from '../search/schemas.ts';
import { composeBrief } from './compose-brief.ts';
import { findWork, type Work, workInSession } from './find-work.ts';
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
export async function resume(deps: SearchDeps, space: string, request: ResumeRequest): Promise<Brief> {
  const work = findWork(deps, space, request);
  const rules = work.project ? await rulesForBrief(deps, work.spaceKey, work.project) : [];
  return briefOn(deps, space, work, request, { project: work.project ?? undefined }, rules);
}

/** The same of one session alone. */
export function sessionBrief(deps: SearchDeps, address: SessionAddress, request: BriefRequest): Promise<Brief> {
  const work = workInSession(deps, requireSession(deps, address));
  return briefOn(deps, address.space, work, request, { sessionId: address.id });
}
