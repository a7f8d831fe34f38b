import { marksOfFacts } from '../../archive/outdated.ts';
import { findSession } from '../../archive/sessions.ts';
import { spaceForReading } from '../../archive/spaces.ts';
import type { SessionAddress, Store } from '../../store/store.ts';
import { hashJson } from '../../support/hash.ts';
import { type FactVersion, type Place, standingAt } from './read-queries.ts';
import type { FactKind } from './tables.ts';
import { outdatedIn, wordingHash } from './write-queries.ts';

export interface StandingFacts {
  /** To carry word for word, oldest first. `messageId` is its source, when that is in this session. */
  keep: { text: string; kind: FactKind; messageId?: string }[];
  /** Never to carry. With `messageId`, these are that message's exact words; without, a fact's or a summary's. */
  outdated: { text: string; messageId?: string }[];
  /** Changes when either list does. Empty when both are. */
  revision: string;
}

export function withReason({ text, reason }: FactVersion): string {
  return reason ? `${text} (Reason: ${reason})` : text;
}

export function standingFactsAt({ db }: Pick<Store, 'db'>, place: Place): StandingFacts {
  const facts = standingAt(db, place);
  const isHere = ({ sessionKey }: { sessionKey: number }): boolean => place.sessionKeys.includes(sessionKey);
  const active = facts.filter(({ retiredAt }) => retiredAt === null);
  const keep = active.map(({ kind, current }) => ({
    text: withReason(current),
    kind,
    ...(current.messageId !== null && isHere(current) && { messageId: current.messageId }),
  }));
  const holding = new Set(active.map(({ current }) => current.wording));
  const wordings = facts
    .flatMap((fact) =>
      fact.versions.flatMap((version) => (holding.has(version.wording) ? [] : outdatedIn(version.text, version, fact))),
    )
    .filter((text) => !holding.has(wordingHash(text)));
  const quotes = marksOfFacts(
    db,
    facts.map(({ key }) => key),
  ).filter(isHere);
  const outdated = [
    ...quotes.flatMap(({ quote, kind, id }) =>
      quote && kind !== 'fact' ? { text: quote, ...(kind !== 'summary' && { messageId: id }) } : [],
    ),
    ...wordings.map((text) => ({ text })),
  ];
  return { keep, outdated, revision: keep.length + outdated.length === 0 ? '' : hashJson([keep, outdated]) };
}

/** What a compaction of a session must carry, and what it must not. It reads no fact that it has no use for. */
export function standingFacts(store: Store, { space, id }: SessionAddress): StandingFacts {
  const spaceKey = spaceForReading(store.db, space);
  const session = findSession(store.db, spaceKey, id);
  return standingFactsAt(store, {
    spaceKey,
    sessionKeys: session ? [session.key] : [],
    project: session?.project ?? null,
  });
}
