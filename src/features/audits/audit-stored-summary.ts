import { entryHeads } from '../../archive/entries.ts';
import { listSummaries } from '../../archive/summaries.ts';
import { currentCorrection } from '../../archive/summary-corrections.ts';
import type { EntryRow, SessionRow } from '../../archive/tables.ts';
import { type AuditReport, auditSummary } from '../../audit/audit-summary.ts';
import type { Verdict } from '../../audit/types.ts';
import { masked, requireSession, type Store } from '../../store/store.ts';
import { hashJson } from '../../support/hash.ts';
import { version } from '../../support/package-path.ts';
import { Problem } from '../../support/problem.ts';
import type { SummaryAddress } from '../sessions/read-sessions.ts';
import { requireSummary } from '../sessions/read-sessions.ts';
import { whyNotAuditable } from './audit-limits.ts';
import type { AuditDeps } from './audit-tools.ts';
import { type AuditOptions, auditTools } from './audit-tools.ts';
import { storedOriginals } from './originals/stored-originals.ts';
import { type AuditedSummary, fromRow, presentSummaryAudit } from './present-audit.ts';
import { findAudit, saveAudit } from './queries.ts';
import type { AuditInfo, StoredAuditInput, SummaryAudit } from './schemas.ts';

export type StoredAuditOptions = AuditOptions & StoredAuditInput;

/** Raise it when the checks change, so that a stored audit is made again when it is next asked for. */
const RULES_REVISION = 3;

function countsOf({ claims, omissions, moreOmissions }: AuditReport): AuditInfo['counts'] {
  const count = (verdict: Verdict): number => claims.filter((claim) => claim.verdict === verdict).length;
  const ofClaims = { supported: count('supported'), contradicted: count('contradicted') };
  return { ...ofClaims, unsupported: count('unsupported'), omissions: omissions.length + moreOmissions };
}

export function obstacleTo({ db }: Store, session: SessionRow, summary: EntryRow): string | undefined {
  return whyNotAuditable(JSON.parse(summary.content), !storedOriginals(db, session, summary).isEmpty);
}

export function summaryAt(store: Store, address: SummaryAddress): { session: SessionRow; summary: EntryRow } {
  return { session: requireSession(store, address), summary: requireSummary(store, address) };
}

/** By the last message that each covers. A corrected summary is stored last, but keeps its place. */
export function summariesInOrder({ db }: Store, session: SessionRow): EntryRow[] {
  return listSummaries(db, session.key)
    .map((summary) => ({ summary, end: entryHeads(db, [summary.coversTo ?? 0])[0]?.position ?? 0 }))
    .sort((a, b) => a.end - b.end)
    .map(({ summary }) => summary);
}

/** The stored audit of this version of a summary, if the same rules and models made it. Else it makes and stores one. */
export async function auditVersion(
  deps: AuditDeps,
  session: SessionRow,
  summary: EntryRow,
  { refresh, ...options }: StoredAuditOptions,
): Promise<AuditedSummary> {
  const { db, embedder, entailer, settings } = deps;
  const tools = auditTools(deps, options);
  const models = [embedder.manifest, entailer?.manifest, tools.judge && settings.summariserModel];
  const originals = storedOriginals(db, session, summary);
  const method = hashJson([version, RULES_REVISION, ...models, originals.fingerprint]);
  const stored = (): AuditedSummary | undefined => {
    const row = refresh ? undefined : findAudit(db, summary.key, method);
    return row && fromRow(summary.id, row);
  };
  const run = async (): Promise<AuditedSummary> => {
    const text = JSON.parse(summary.content);
    const { messages, incomplete } = await originals.read();
    const report = await masked(
      deps,
      await auditSummary(messages, text, { ...tools, originalsIncomplete: incomplete }),
    );
    if (entryHeads(db, [summary.key]).length === 0) {
      throw new Problem(409, `The summary "${summary.id}" was deleted while it was being audited.`);
    }
    if (storedOriginals(db, session, summary).fingerprint !== originals.fingerprint) {
      throw new Problem(409, `The originals of "${summary.id}" changed while it was being audited. Audit it again.`);
    }
    const corrected = currentCorrection(db, summary.sessionKey, summary.id);
    if (corrected && corrected.entry.content !== summary.content) {
      throw new Problem(409, `The summary "${summary.id}" was corrected while it was being audited. Audit it again.`);
    }
    const row = saveAudit(db, {
      ...{ spaceKey: session.spaceKey, summaryKey: summary.key },
      ...{ createdAt: Date.now(), faithful: report.faithful, score: report.score },
      method: report.isComplete ? method : '',
      counts: JSON.stringify(countsOf(report)),
      report: JSON.stringify(report),
    });
    return fromRow(summary.id, row);
  };
  // The audit whose turn came first may have been this very one.
  return stored() ?? deps.auditQueue.run(options.signal, async () => stored() ?? run());
}

/** Audits a stored summary against the messages that it covers, and stores the result. */
export async function auditStoredSummary(
  deps: AuditDeps,
  address: SummaryAddress,
  options: StoredAuditOptions = {},
): Promise<SummaryAudit> {
  const { session, summary } = summaryAt(deps, address);
  const obstacle = obstacleTo(deps, session, summary);
  if (obstacle) throw new Problem(422, `The summary "${summary.id}" cannot be audited. ${obstacle}`);
  return presentSummaryAudit(session.id, await auditVersion(deps, session, summary, options));
}
