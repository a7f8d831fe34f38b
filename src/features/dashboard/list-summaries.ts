import { spaceForReading } from '../../archive/spaces.ts';
import { decodeCursor, encodeCursor } from '../../http/cursor.ts';
import type { Store } from '../../store/store.ts';
import { isoTime } from '../../store/times.ts';
import { obstacleTo, summaryAt } from '../audits/audit-stored-summary.ts';
import { fromRow } from '../audits/present-audit.ts';
import { findAudit } from '../audits/queries.ts';
import type { AuditRow } from '../audits/tables.ts';
import { titleOf } from '../digests/read-digests.ts';
import type { PageQuery } from '../sessions/schemas.ts';
import type { SummaryList } from './schemas.ts';
import { spaceSummaries } from './space-summaries.ts';

function gapsOf(audit: AuditRow): { unchecked: number; isIncomplete: boolean } {
  const { report } = fromRow('', audit);
  return { unchecked: report.unchecked.length, isIncomplete: report.originalsIncomplete !== undefined };
}

/** Every summary of a space, audited or not. */
export function getSummaries(store: Store, space: string, { limit, cursor }: PageQuery): SummaryList {
  const { db } = store;
  const places = spaceSummaries(db, spaceForReading(db, space), { limit: limit + 1, after: decodeCursor(cursor, 2) });
  const last = places.length > limit ? places[limit - 1] : undefined;
  return {
    summaries: places.slice(0, limit).map(({ id: summaryId, sessionId, createdAt }) => {
      const { session, summary } = summaryAt(store, { space, id: sessionId, summaryId });
      const audit = findAudit(db, summary.key);
      return {
        ...{ sessionId, sessionTitle: titleOf(db, session), summaryId, createdAt: isoTime(createdAt) },
        obstacle: obstacleTo(store, session, summary),
        audit: audit && { faithful: audit.faithful, counts: JSON.parse(audit.counts), ...gapsOf(audit) },
      };
    }),
    nextCursor: last ? encodeCursor([last.createdAt, last.key]) : null,
  };
}
