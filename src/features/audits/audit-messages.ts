import { type AuditReport, auditSummary } from '../../audit/audit-summary.ts';
import type { SourceMessage } from '../../audit/types.ts';
import { Problem } from '../../support/problem.ts';
import { uniqueIds } from '../../transcripts/readers/unique-ids.ts';
import { toMessage } from '../sessions/write-sessions.ts';
import { withinLimits } from './audit-limits.ts';
import type { AuditDeps } from './audit-tools.ts';
import { type AuditOptions, auditTools } from './audit-tools.ts';
import { gapAtStart } from './originals/log-originals.ts';
import { presentAudit } from './present-audit.ts';
import type { Audit, AuditInput } from './schemas.ts';

/** A message without an id is known by its index, which the caller can look up. */
function identified(inputs: AuditInput['messages']): SourceMessage[] {
  const unique = uniqueIds();
  for (const [index, { id }] of inputs.entries()) {
    if (id !== undefined && unique(id) !== id) throw new Problem(422, `messages.${index}.id: "${id}" is used twice.`);
  }
  return inputs.map((input, index) => ({ ...toMessage(input), id: input.id ?? unique(String(index)) }));
}

/** Audits a summary against the messages that come with it. Nothing is stored. */
export async function auditMessages(deps: AuditDeps, input: AuditInput, options: AuditOptions): Promise<Audit> {
  const tools = auditTools(deps, { ...options, judge: input.judge });
  const messages = await withinLimits(identified(input.messages), input.summary);
  const originalsIncomplete = gapAtStart(messages);
  const run = (): Promise<AuditReport> => auditSummary(messages, input.summary, { ...tools, originalsIncomplete });
  return presentAudit(await deps.auditQueue.run(options.signal, run));
}
