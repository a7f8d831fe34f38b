import { auditSummary } from '../../audit/audit-summary.ts';
import { type AuditJob, auditEach } from './audit-each.ts';
import { whyNotAuditable, withinLimits } from './audit-limits.ts';
import { type AuditModels, type AuditOptions, auditTools } from './audit-tools.ts';
import { presentSessionAudit } from './present-audit.ts';
import type { Conversation } from './read-conversations.ts';
import type { SessionAudit } from './schemas.ts';

/** Audits the summaries of a conversation that is not in the archive, and their chain. */
export async function auditConversation(
  models: AuditModels,
  { id, summaries }: Conversation,
  options: AuditOptions,
): Promise<SessionAudit> {
  const jobs = summaries.map(
    ({ id: summaryId, text, originals }): AuditJob => ({
      summaryId,
      size: text.length,
      obstacle: whyNotAuditable(text, originals.messages.length > 0),
      async run(onProgress) {
        const tools = auditTools(models, { ...options, onProgress });
        return {
          summaryId,
          report: await auditSummary(await withinLimits(originals.messages, text), text, {
            ...tools,
            originalsIncomplete: originals.incomplete,
          }),
          auditedAt: Date.now(),
        };
      },
    }),
  );
  return presentSessionAudit(id, await auditEach(jobs, options.onProgress));
}
