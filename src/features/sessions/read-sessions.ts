import { entryVersions, isLive } from '../../archive/entries.ts';
import { readMessages } from '../../archive/messages.ts';
import { listSummaries, readOriginals, type StoredSummary } from '../../archive/summaries.ts';
import { summaryVersions } from '../../archive/summary-corrections.ts';
import { decodeCursor } from '../../http/cursor.ts';
import { requireSession, type SessionAddress, type Store } from '../../store/store.ts';
import { isoTime } from '../../store/times.ts';
import { Problem } from '../../support/problem.ts';
import { titleOf } from '../digests/read-digests.ts';
import { sessionCost } from '../models/models.ts';
import { isParentMissing, presentPage, presentSession, presentSummary } from './present.ts';
import type { MessagePage, PageQuery, Session, SessionQuery, Summary } from './schemas.ts';

export interface SummaryAddress extends SessionAddress {
  summaryId: string;
}

export async function getSession(store: Store, address: SessionAddress, query: SessionQuery): Promise<Session> {
  const session = requireSession(store, address);
  const versions = query.from ? entryVersions(store.db, session.key, query.from, 'message') : [];
  const from = versions.find(isLive) ?? versions[0];
  if (query.from && !from) throw new Problem(404, `Session "${session.id}" has no message "${query.from}".`);
  const page = readMessages(store.db, session.key, {
    limit: query.limit,
    after: decodeCursor(query.cursor, 1)?.[0],
    fromKey: from?.key,
    includeSuperseded: query.superseded,
  });
  const summaries = listSummaries(store.db, session.key).map(presentSummary);
  const derivedTitle = session.title ? undefined : titleOf(store.db, session);
  const cost = query.cursor ? undefined : await sessionCost(store, session);
  return {
    ...presentSession(session),
    parentIsMissing: isParentMissing(store.db, session),
    derivedTitle,
    cost,
    summaries,
    ...presentPage(page),
  };
}

export function requireSummary(store: Store, address: SummaryAddress): StoredSummary {
  const [summary] = listSummaries(store.db, requireSession(store, address).key, address.summaryId);
  if (!summary) throw new Problem(404, `Session "${address.id}" has no summary "${address.summaryId}".`);
  return summary;
}

export function getSummary(store: Store, address: SummaryAddress): Summary {
  const summary = requireSummary(store, address);
  const versions = summaryVersions(store.db, summary.sessionKey, summary.id).map(({ entry, createdAt }) => ({
    text: JSON.parse(entry.content),
    createdAt: isoTime(createdAt),
  }));
  return { ...presentSummary(summary), versions: versions.length > 0 ? versions : undefined };
}

export function getOriginals(store: Store, address: SummaryAddress, { limit, cursor }: PageQuery): MessagePage {
  const paging = { limit, after: decodeCursor(cursor, 1)?.[0] };
  return presentPage(readOriginals(store.db, requireSummary(store, address), paging));
}
