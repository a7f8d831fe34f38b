import type { UseQueryResult } from '@tanstack/react-query';
import type { SummaryAudit } from '../../features/audits/schemas.ts';
import { hasStatus } from '../service/connection.tsx';
import { useRead } from '../service/queries.ts';
import { type LongRun, useLongRun } from './use-long-run.ts';

export interface AuditState extends LongRun<{ judge?: boolean }> {
  /** Null when there is none yet. */
  stored: UseQueryResult<SummaryAudit | null>;
}

export function useAudit(id: string, summaryId: string): AuditState {
  const stored = useRead(['audit', id, summaryId], ({ client }) =>
    client.getSummaryAudit(id, summaryId).catch((error) => (hasStatus(error, 404) ? null : Promise.reject(error))),
  );
  const refresh = !!stored.data;
  return {
    stored,
    ...useLongRun(({ client }, options, input: { judge?: boolean }) =>
      client.auditSummary(id, summaryId, { refresh, ...input, ...options }),
    ),
  };
}
