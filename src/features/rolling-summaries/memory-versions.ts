import { entryHeads, entryVersions, isLive, liveEntries } from '../../archive/entries.ts';
import type { EntryRow } from '../../archive/tables.ts';
import { auditSummary } from '../../audit/audit-summary.ts';
import { listOmissions } from '../../audit/omissions/list-omissions.ts';
import type { SourceMessage } from '../../audit/types.ts';
import { decodeCursor, encodeCursor } from '../../http/cursor.ts';
import { requireSession, type SessionAddress, type Store } from '../../store/store.ts';
import { isoTime } from '../../store/times.ts';
import { Problem } from '../../support/problem.ts';
import { compareBlocks } from '../../transcripts/memory-blocks/compare-blocks.ts';
import { memoryBlockOf, withoutMemoryBlocks } from '../../transcripts/memory-blocks/message-blocks.ts';
import { withinLimits } from '../audits/audit-limits.ts';
import type { AuditDeps } from '../audits/audit-tools.ts';
import { type AuditOptions, auditTools } from '../audits/audit-tools.ts';
import { presentAudit } from '../audits/present-audit.ts';
import { archivedOriginals, toOriginal } from '../live-context/archived-history.ts';
import { repliesWithDetails } from './replies.ts';
import type { MemoryAudit, MemoryComparison, MemoryList, MemoryListQuery, MemoryVersion } from './schemas.ts';

// Versions are read from the replies themselves, so an edit, an import or a delete needs no upkeep here.

export type MemoryAddress = SessionAddress & { messageId: string };

interface Found {
  reply: EntryRow;
  version: MemoryVersion;
}

function* versionsIn(replies: Iterable<EntryRow>): Generator<Found> {
  for (const reply of replies) {
    const block = memoryBlockOf(toOriginal(reply));
    if (!block) continue;
    const { text, shortTerm, longTerm } = block;
    yield { reply, version: { messageId: reply.id, createdAt: isoTime(reply.createdAt), text, shortTerm, longTerm } };
  }
}

function versionAt(store: Store, address: MemoryAddress): Found {
  const heads = entryVersions(store.db, requireSession(store, address).key, address.messageId, 'message');
  const [found] = versionsIn(
    liveEntries(
      store.db,
      heads.filter(isLive).map(({ key }) => key),
    ),
  );
  if (!found)
    throw new Problem(404, `Session "${address.id}" has no reply "${address.messageId}" with a memory block.`);
  return found;
}

export function listMemory(store: Store, address: SessionAddress, { limit, cursor }: MemoryListQuery): MemoryList {
  const { key } = requireSession(store, address);
  const [last] = entryHeads(store.db, decodeCursor(cursor, 1) ?? []).filter(({ sessionKey }) => sessionKey === key);
  if (cursor && !last) throw new Problem(422, 'The cursor is not one that this list gave out. Start again without it.');
  const page: Found[] = [];
  const replies = repliesWithDetails(store.db, key, last?.position ?? Number.MAX_SAFE_INTEGER);
  for (const found of versionsIn(replies)) if (page.push(found) > limit) break;
  return {
    versions: page.slice(0, limit).map(({ version }) => version),
    nextCursor: page.length > limit ? encodeCursor([Number(page[limit - 1]?.reply.key)]) : null,
  };
}

/** What changed since the version in the reply `from`, or else since the one before. */
export function compareMemory(store: Store, address: MemoryAddress, from?: string): MemoryComparison {
  const { reply, version } = versionAt(store, address);
  const [earlier] = from
    ? [versionAt(store, { ...address, messageId: from })]
    : versionsIn(repliesWithDetails(store.db, reply.sessionKey, Number(reply.position)));
  const changes = compareBlocks(earlier?.version ?? { shortTerm: [], longTerm: [] }, version);
  return { from: earlier?.version.messageId ?? null, to: version.messageId, ...changes };
}

/** An earlier block is no evidence: an error that was copied forward would vouch for itself. */
function* originalsUpTo(store: Store, reply: EntryRow): Generator<SourceMessage> {
  for (const original of archivedOriginals(store, reply.sessionKey)) {
    yield withoutMemoryBlocks(original);
    if (original.id === reply.id) return;
  }
}

/** Holds a version's entries against the conversation up to and including its reply. Nothing is stored. */
export async function auditMemory(
  deps: AuditDeps,
  address: MemoryAddress,
  options: AuditOptions,
): Promise<MemoryAudit> {
  const { reply, version } = versionAt(deps, address);
  const text = [...version.longTerm, ...version.shortTerm].map((entry) => `- ${entry}`).join('\n');
  if (text === '') throw new Problem(422, `The memory block of "${reply.id}" has no entries to audit.`);
  const tools = auditTools(deps, options);
  const originals = await withinLimits(originalsUpTo(deps, reply), text);
  const report = await deps.auditQueue.run(options.signal, () => auditSummary(originals, text, tools));
  // The system prompt is sent with every turn, so a block loses nothing by leaving it out.
  const system = new Set(originals.flatMap(({ role, id }) => (role === 'system' ? id : [])));
  const omitted = listOmissions(report.points.filter(({ messageId }) => !system.has(messageId)));
  return { messageId: reply.id, text, ...presentAudit({ ...report, ...omitted }) };
}
