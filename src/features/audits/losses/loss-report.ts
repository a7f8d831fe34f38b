import { setImmediate } from 'node:timers/promises';
import type { EntryRow, SessionRow } from '../../../archive/tables.ts';
import { followChain } from '../../../audit/follow-chain.ts';
import type { Tallies } from '../../../audit/omissions/count-kept.ts';
import { byImportance } from '../../../audit/omissions/list-omissions.ts';
import type { Store } from '../../../store/store.ts';
import { groupBy } from '../../../support/group-by.ts';
import { Problem } from '../../../support/problem.ts';
import { titleOf } from '../../digests/read-digests.ts';
import { auditVersion, obstacleTo } from '../audit-stored-summary.ts';
import type { AuditDeps, AuditOptions } from '../audit-tools.ts';
import { type AuditedSummary, fromRow } from '../present-audit.ts';
import { findAudit } from '../queries.ts';
import { modelBefore, ownCompactions, summarisedSessions } from './queries.ts';
import type { LossReport, LossReportInput, LossReportQuery } from './schemas.ts';

const LISTED = 20;

type Group = LossReport['groups'][number];
type Counted = Pick<Group, 'agent' | 'model'> & { kept: Tallies; isIncomplete: boolean };

function figuresOf(counted: Counted[]): Omit<Group, 'agent' | 'model'> {
  const sum = (name: keyof Tallies): Group['changedFiles'] => {
    const kept = counted.reduce((all, each) => all + each.kept[name].kept, 0);
    const total = counted.reduce((all, each) => all + each.kept[name].total, 0);
    return { kept, total, share: total === 0 ? null : kept / total };
  };
  return {
    summaries: counted.length,
    incomplete: counted.filter(({ isIncomplete }) => isIncomplete).length,
    rulesAndDecisions: sum('rulesAndDecisions'),
    changedFiles: sum('changedFiles'),
  };
}

/** An audit by an earlier release did not count what was kept, and so is still to be made. */
function storedAudit({ db }: Store, summary: EntryRow): AuditedSummary | undefined {
  const row = findAudit(db, summary.key);
  const audit = row && fromRow(summary.id, row);
  return audit?.report.kept ? audit : undefined;
}

function lossesOf(
  { db }: Store,
  session: SessionRow,
  audits: AuditedSummary[],
): { listed: LossReport['losses']; more: number } {
  const { chain, more } = followChain(audits.map(({ summaryId, report }) => ({ summaryId, points: report.points })));
  const { id, title } = session;
  const derivedTitle = title || chain.length === 0 ? undefined : titleOf(db, session);
  return { listed: chain.map((loss) => ({ sessionId: id, sessionTitle: title, derivedTitle, ...loss })), more };
}

/** What the stored audits say that a space's summaries lost. `refused` has the reason for each that is too large. */
export async function getLossReport(
  store: Store,
  space: string,
  { project, limit = LISTED }: LossReportQuery,
  refused = new Map<number, string>(),
): Promise<LossReport> {
  const counted: Counted[] = [];
  const obstacles: string[] = [];
  const losses: LossReport['losses'] = [];
  let pending = 0;
  let unlisted = 0;
  for (const session of summarisedSessions(store.db, space, project)) {
    const audits: AuditedSummary[] = [];
    for (const summary of ownCompactions(store, session)) {
      const audit = storedAudit(store, summary);
      if (audit) {
        audits.push(audit);
        const { kept, originalsIncomplete } = audit.report;
        const writer = { agent: session.source, model: modelBefore(store.db, summary) };
        counted.push({ ...writer, kept, isIncomplete: originalsIncomplete !== undefined });
        continue;
      }
      const obstacle = refused.get(summary.key) ?? obstacleTo(store, session, summary);
      if (obstacle) obstacles.push(obstacle);
      else pending++;
    }
    const { listed, more } = lossesOf(store, session, audits);
    losses.push(...listed);
    unlisted += more;
    await setImmediate();
  }
  const groups = [...groupBy(counted, ({ agent, model }) => `${agent} ${model}`).values()].map((some): Group => {
    const { agent, model } = some[0] as Counted;
    return { agent, model, ...figuresOf(some) };
  });
  return {
    ...figuresOf(counted),
    pending,
    skipped: Array.from(groupBy(obstacles, String), ([reason, all]) => ({ reason, summaries: all.length })),
    groups: groups.sort((a, b) => b.summaries - a.summaries),
    losses: losses.sort(byImportance).slice(0, limit),
    moreLosses: unlisted + Math.max(0, losses.length - limit),
  };
}

/** Audits every summary that needs it, and reports. Each audit is stored as it ends, so a stopped run loses only one. */
export async function auditLosses(
  deps: AuditDeps,
  space: string,
  { project, limit, onProgress, ...options }: LossReportInput & AuditOptions,
): Promise<LossReport> {
  const sessions = summarisedSessions(deps.db, space, project);
  const refused = new Map<number, string>();
  for (const [at, session] of sessions.entries()) {
    const summaries = ownCompactions(deps, session).filter((summary) => !obstacleTo(deps, session, summary));
    for (const [index, summary] of summaries.entries()) {
      await setImmediate(undefined, { signal: options.signal });
      const advance: AuditOptions['onProgress'] = ({ done, total }) =>
        onProgress?.({ done: at + (index + done / (total || 1)) / summaries.length, total: sessions.length });
      try {
        await auditVersion(deps, session, summary, { ...options, onProgress: advance });
      } catch (error) {
        // One that was deleted or corrected meanwhile (409) is gone from the report, or pending in it.
        if (!(error instanceof Problem) || ![409, 413].includes(error.status)) throw error;
        if (error.status === 413) refused.set(summary.key, error.message);
      }
      advance({ done: 1, total: 1 });
    }
  }
  return getLossReport(deps, space, { project, limit }, refused);
}
