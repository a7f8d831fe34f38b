import { type Mark, marksOfFacts } from '../../archive/outdated.ts';
import { spaceForReading } from '../../archive/spaces.ts';
import { correctedSummaryId } from '../../archive/summary-corrections.ts';
import { decodeCursor, pageByKey } from '../../http/cursor.ts';
import { requireSession, type Store } from '../../store/store.ts';
import { isoTime } from '../../store/times.ts';
import { Problem } from '../../support/problem.ts';
import { type FactVersion, findFacts, type StoredFact } from './read-queries.ts';
import type { Fact, FactList, FactListQuery } from './schemas.ts';

export interface FactAddress {
  space: string;
  factId: string;
}

function presentVersion({ text, reason, sessionId, messageId, createdAt }: FactVersion): Fact['versions'][number] {
  return { text, reason, sessionId, messageId, createdAt: isoTime(createdAt) };
}

function presentMark({ db }: Store, { kind, id, entryKey, sessionId, quote }: Mark): Fact['outdates'] {
  if (quote === null || kind === 'fact') return [];
  return [
    { kind: kind === 'summary' ? kind : 'message', sessionId, id: correctedSummaryId(db, entryKey) ?? id, quote },
  ];
}

function presentFact(store: Store, fact: StoredFact): Fact {
  const { key, id, kind, sessionKey, project, pinned, retiredAt, current, versions } = fact;
  const outdates = marksOfFacts(store.db, [key]).flatMap((mark) => presentMark(store, mark));
  return {
    id,
    kind,
    ...presentVersion(current),
    scope: sessionKey ? 'session' : project ? 'project' : 'space',
    project,
    pinned,
    retiredAt: retiredAt === null ? null : isoTime(retiredAt),
    versions: versions.map(presentVersion),
    // Several versions of a text may carry the same mark.
    outdates: [...new Map(outdates.map((mark) => [JSON.stringify(mark), mark])).values()],
  };
}

export function requireFact({ db }: Store, { space, factId }: FactAddress): StoredFact {
  const [fact] = findFacts(db, spaceForReading(db, space), { id: factId });
  if (!fact) throw new Problem(404, `Space "${space}" has no fact "${factId}".`);
  return fact;
}

export function getFact(store: Store, address: FactAddress): Fact {
  return presentFact(store, requireFact(store, address));
}

export function getFacts(store: Store, space: string, query: FactListQuery): FactList {
  const { kind, pinned, retired = false, limit, sessionId } = query;
  const session = sessionId ? requireSession(store, { space, id: sessionId }) : undefined;
  const project = query.project ?? session?.project ?? null;
  const appliesTo = session && { sessionKeys: [session.key], project };
  const ofProject = session ? undefined : query.project;
  const filter = { kind, pinned, retired, appliesTo, ofProject, before: decodeCursor(query.cursor, 1)?.[0] };
  const { rows, nextCursor } = pageByKey(
    findFacts(store.db, spaceForReading(store.db, space), filter, limit + 1),
    limit,
  );
  return { facts: rows.map((fact) => presentFact(store, fact)), nextCursor };
}
