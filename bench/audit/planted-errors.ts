import { checkClaims } from '../../dist/audit/claims/check-claims.js';
import type { AuditTools, CheckedClaims, Claim } from '../../dist/audit/types.js';
import { plantErrors } from './plant.ts';
import type { RealSummary } from './real-summaries.ts';

export interface Trial {
  kind: string;
  line: string;
  isCaught: boolean;
  isCalledUnfaithful?: boolean;
}

const flaggedAt = (claims: Claim[], start: number, end: number): boolean =>
  claims.some((claim) => claim.verdict !== 'supported' && claim.start <= end && claim.end > start);

/** Audits the summary once for each error. One in a claim that was flagged anyway would prove nothing, and is skipped. */
export async function plantedTrials(
  { text: summary, messages }: RealSummary,
  untouched: CheckedClaims,
  tools: AuditTools,
  { seed, plants }: { seed: number; plants: number },
): Promise<Trial[]> {
  const trials: Trial[] = [];
  for (const { kind, start, end, text } of plantErrors(summary, seed, plants)) {
    if (flaggedAt(untouched.claims, start, end) && start < end) continue;
    const changed = summary.slice(0, start) + text + summary.slice(end);
    const { claims, faithful } = await checkClaims(messages, changed, tools);
    const last = start + text.length;
    const line = changed
      .slice(changed.lastIndexOf('\n', last - 1) + 1)
      .split('\n', 1)
      .join();
    const isCaught = flaggedAt(claims, start, last);
    trials.push({ kind, line, isCaught, isCalledUnfaithful: untouched.faithful ? !faithful : undefined });
  }
  return trials;
}
