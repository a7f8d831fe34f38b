import type { Database } from '../../archive/database.ts';
import { decodeMessage } from '../../archive/encode-message.ts';
import type { MessagePage as StoredPage } from '../../archive/messages.ts';
import { findSession } from '../../archive/sessions.ts';
import type { StoredSummary } from '../../archive/summaries.ts';
import type { SessionRow } from '../../archive/tables.ts';
import { encodeCursor } from '../../http/cursor.ts';
import { isoTime } from '../../store/times.ts';
import type { MessagePage, SessionInfo, Summary } from './schemas.ts';

export function presentSession(session: SessionRow): SessionInfo {
  const { id, source, title, project, gitBranch, parentId, messageCount } = session;
  const times = { createdAt: isoTime(session.createdAt), updatedAt: isoTime(session.updatedAt) };
  return { id, source, title, project, gitBranch, parentId, ...times, messageCount };
}

export function presentPage({ messages, lastKey }: StoredPage): MessagePage {
  return { messages: messages.map(decodeMessage), nextCursor: lastKey ? encodeCursor([lastKey]) : null };
}

export function presentSummary(summary: StoredSummary): Summary {
  const { id, content, firstMessageId, lastMessageId, createdAt } = summary;
  const correctedAt = summary.correctedAt === undefined ? undefined : isoTime(summary.correctedAt);
  return { id, text: JSON.parse(content), firstMessageId, lastMessageId, createdAt: isoTime(createdAt), correctedAt };
}

export function isParentMissing(db: Database, { spaceKey, parentId }: SessionRow): true | undefined {
  return (parentId !== null && !findSession(db, spaceKey, parentId)) || undefined;
}
