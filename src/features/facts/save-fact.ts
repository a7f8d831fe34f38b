import { randomBytes } from 'node:crypto';
import { addMark, marksOfFacts } from '../../archive/outdated.ts';
import { Repositories } from '../../archive/repositories.ts';
import { spreadMarks } from '../../archive/summary-corrections.ts';
import type { SessionRow } from '../../archive/tables.ts';
import { masked, type Store, spaceForWriting } from '../../store/store.ts';
import { Problem } from '../../support/problem.ts';
import { maskWording, writeFact } from './change-fact.ts';
import { readSource, readTarget } from './fact-source.ts';
import { findFacts, type StoredFact } from './read-queries.ts';
import type { Fact, FactInput } from './schemas.ts';
import type { FactRow } from './tables.ts';
import { addVersion, createFact, factHolder, type Wording, wordingHash } from './write-queries.ts';

type Scope = Pick<FactRow, 'sessionKey' | 'project'>;

function scopeOf(input: FactInput, session: SessionRow | undefined): Scope {
  const { scope = input.project ? 'project' : input.corrects ? 'session' : 'space' } = input;
  const project = input.project ?? session?.project;
  if (scope === 'session' && !session) throw new Problem(422, 'scope: name the session, as sessionId.');
  if (scope === 'project' && !project) throw new Problem(422, 'scope: name the project, or a session that has one.');
  if (scope !== 'project' && input.project) throw new Problem(422, `project: leave it out when the scope is ${scope}.`);
  return {
    sessionKey: (scope === 'session' && session?.key) || null,
    project: (scope === 'project' && project) || null,
  };
}

/** The fact in this scope that says the same, or once did. */
function findSame({ db }: Store, spaceKey: number, scope: Scope, wording: string): StoredFact | undefined {
  const repositories = new Repositories(db, spaceKey);
  const repositoryOf = ({ project }: Scope): string | null => project && repositories.of(project);
  const same = findFacts(db, spaceKey, { wording }).filter(
    (fact) => fact.sessionKey === scope.sessionKey && repositoryOf(fact) === repositoryOf(scope),
  );
  return same.find(({ current }) => current.wording === wording) ?? same[0];
}

/** The same words from the same message, as when a log is read again. That must not undo a later change. */
function isReplay({ versions }: StoredFact, { text, sourceKey }: Wording): boolean {
  return sourceKey !== null && versions.some((old) => old.sourceKey === sourceKey && old.wording === wordingHash(text));
}

export async function saveFact(store: Store, space: string, given: FactInput): Promise<Fact> {
  const { db } = store;
  const quote = await masked(store, given.corrects?.quote);
  const corrects = given.corrects && { ...given.corrects, quote };
  const input = { ...(await maskWording(store, given)), project: await masked(store, given.project), corrects };
  const { session: source, wording } = readSource(store, space, input);
  const target = readTarget(store, space, input);
  const session = source ?? target?.session;
  const scope = scopeOf(input, session);
  const spaceKey = spaceForWriting(store, space);
  const hash = wordingHash(input.text);
  const same = findSame(store, spaceKey, scope, hash);
  const address = { space, factId: same?.id ?? randomBytes(6).toString('hex') };
  const isPast = same && (same.current.wording !== hash || same.retiredAt !== null);
  if (isPast && isReplay(same, wording)) return writeFact(store, address, () => ({}));
  if (same?.current.wording === hash && input.onlyIfNew) {
    const state = same.retiredAt === null ? `of the kind ${same.kind}` : 'which is retired';
    throw new Problem(409, `These words are a fact already, ${state}. Change that one instead.`);
  }
  if (isPast && same.current.wording !== hash) {
    throw new Problem(409, `Fact ${same.id} said this, and was corrected since. To go back, correct it again.`);
  }

  return writeFact(store, address, () => {
    const fact = same ?? createFact(db, { spaceKey, id: address.factId, kind: 'general', ...scope });
    const addsSomething =
      (wording.reason && wording.reason !== same?.current.reason) || (source && !same?.current.sessionId);
    if (!same || addsSomething) {
      const reason = wording.reason ?? same?.current.reason ?? null;
      addVersion(db, fact, session?.key ?? same?.current.sessionKey ?? factHolder(db, spaceKey, scope.project), {
        ...wording,
        reason,
      });
    }
    const marks = marksOfFacts(db, [fact.key]);
    if (target && !marks.some(({ entryKey, quote }) => entryKey === target.entryKey && quote === target.quote)) {
      addMark(db, {
        spaceKey,
        entryKey: target.entryKey,
        quote: target.quote,
        factKey: fact.key,
        replacedBy: null,
        isNamed: true,
      });
    }
    if (target && corrects?.summaryId) spreadMarks(db, target.session.key, corrects.summaryId);
    const { pinned = fact.pinned } = input;
    const kind = input.kind === undefined || input.kind === 'general' ? fact.kind : input.kind;
    return { kind, pinned, retiredAt: null, isCorrection: fact.isCorrection || target !== undefined };
  });
}
