import { transaction } from '../../archive/database.ts';
import type { EntryHead } from '../../archive/entries.ts';
import { entryVersions } from '../../archive/entries.ts';
import { liesIn, projectTest, storedProjects } from '../../archive/in-project.ts';
import { Repositories } from '../../archive/repositories.ts';
import { sessionsByKey } from '../../archive/sessions.ts';
import { findSpace } from '../../archive/spaces.ts';
import { type DeletionKind, sessions } from '../../archive/tables.ts';
import { addTombstones } from '../../archive/tombstones.ts';
import { requireSession, type Store } from '../../store/store.ts';
import { readTimeRange } from '../../store/times.ts';
import { groupBy } from '../../support/group-by.ts';
import { Problem } from '../../support/problem.ts';
import { atOnce, inSlices, letOthersIn } from '../../support/time-slices.ts';
import { addDeletion, deletionTurns, recordItems, tombstonesOfPart } from './deletions.ts';
import { conversationsOf, type ForgetRules, isMessage, messagesOf, type Plan, type Target } from './plan.ts';
import { planDeletion } from './plan-deletion.ts';
import { deleteSpace, type ForgetDeps, runDeletion } from './run-deletion.ts';
import type { ForgetInput, ForgetResult } from './schemas.ts';
import { ENTRIES_AT_ONCE, trimSessions } from './trim-sessions.ts';

const MOST_LISTED = 1000;

const isSummary = ({ kind }: EntryHead): boolean => kind === 'summary';

function kindOf({
  sessionId,
  messageId,
  project,
  wholeRepository,
  since,
  until,
  everything,
}: ForgetInput): DeletionKind {
  const isRange = Boolean(since || until);
  if (messageId && !sessionId) throw new Problem(422, 'A message is named together with its session.');
  if (messageId && isRange) throw new Problem(422, 'Name a message or a date range, not both.');
  if (sessionId && project) throw new Problem(422, 'Name a session or a project, not both.');
  if (wholeRepository && !project) throw new Problem(422, 'A whole repository is named by one of its projects.');
  if (Boolean(everything) === Boolean(sessionId || project || isRange)) {
    throw new Problem(422, 'Name one thing to delete: a message, a session, a project, a date range or everything.');
  }
  if (isRange) return 'range';
  if (sessionId) return messageId ? 'message' : 'session';
  return project ? 'project' : 'space';
}

function readTarget(store: Store, space: string, input: ForgetInput): Target {
  const { sessionId, messageId, project, wholeRepository, copies, timeZone } = input;
  const { since, until } = readTimeRange(input, timeZone ?? store.settings.timeZone);
  const sessionKey = sessionId ? requireSession(store, { space, id: sessionId }).key : undefined;
  if (sessionKey && messageId && entryVersions(store.db, sessionKey, messageId, 'message').length === 0) {
    throw new Problem(404, `Session "${sessionId}" has no message "${messageId}".`);
  }
  return { sessionKey, messageId, project, wholeRepository, since, until, copies };
}

function countRows({ tables, rows }: Plan, name: ForgetRules['countAs']): number {
  const counted = tables.find(({ forget }) => typeof forget !== 'string' && forget.countAs === name);
  return [...rows].find(([table]) => table === counted?.table)?.[1].size ?? 0;
}

function otherFoldersOf({ db, spaceKey, target }: Plan): string[] | undefined {
  const project = target?.project;
  if (!project || target.wholeRepository) return undefined;
  const isInRepository = projectTest(new Repositories(db, spaceKey), project);
  const others = storedProjects(db, spaceKey, sessions).filter(
    (path) => isInRepository(path) && !liesIn(path, project),
  );
  return others.length > 0 ? others.sort().slice(0, MOST_LISTED) : undefined;
}

function describe(plan: Plan, copies: EntryHead[]): Omit<ForgetResult, 'id' | 'kind'> {
  const { entries } = plan;
  const parts = conversationsOf(plan);
  const copiesIn = groupBy(
    copies.filter((copy) => !plan.has(copy)),
    ({ sessionKey }) => sessionKey,
  );
  return {
    counts: {
      sessions: parts.filter(({ isGone }) => isGone).length,
      messages: entries.filter(isMessage).length,
      summaries: entries.filter(isSummary).length,
      facts: countRows(plan, 'facts'),
      checkpoints: countRows(plan, 'checkpoints'),
    },
    sessions: parts.slice(0, MOST_LISTED).map((part) => {
      const { id, project } = part.session;
      return { id, project, messages: messagesOf(part).length, whole: part.isGone };
    }),
    otherFolders: otherFoldersOf(plan),
    copies: sessionsByKey(plan.db, [...copiesIn.keys()].slice(0, MOST_LISTED)).map(({ key, id }) => ({
      sessionId: id,
      messages: Number(copiesIn.get(key)?.length),
    })),
  };
}

/** Plans without holding up other requests. A large plan is then deleted in steps, and the rest in one transaction. */
async function deleteTarget(
  deps: ForgetDeps,
  space: string,
  input: ForgetInput,
): Promise<{ spaceKey: number; result: ForgetResult }> {
  const { db } = deps;
  const kind = kindOf(input);
  const target = readTarget(deps, space, input);
  const spaceKey = findSpace(db, space);
  if (!spaceKey) throw new Problem(404, `There is no space "${space}".`);
  const preview = await inSlices(planDeletion(deps, spaceKey, target));
  let { copies } = preview;
  await letOthersIn();
  let result: ForgetResult = { id: null, kind, ...describe(preview.plan, copies) };
  if (input.dryRun) return { spaceKey, result };
  await letOthersIn();
  const isLarge = result.counts.messages > ENTRIES_AT_ONCE;
  if (isLarge) {
    result.id = addDeletion(db, space, kind, result.counts).key;
    const deletion = { space, key: result.id, plan: preview.plan, copies: target.copies ? copies : [] };
    await inSlices(trimSessions(deps, deletion), (slice) => transaction(db, slice));
    copies = [];
  }
  // Other requests have had their turn since the preview.
  const { plan } = atOnce(planDeletion(deps, spaceKey, target, copies));
  if (isLarge) plan.partOf = preview.plan;
  else result = { ...result, ...describe(plan, copies) };
  if (isLarge || kind === 'space' || plan.sessions.size > 0 || [...plan.rows.values()].some((keys) => keys.size > 0)) {
    transaction(db, () => {
      result.id ??= addDeletion(db, space, kind, result.counts).key;
      for (const part of conversationsOf(plan)) addTombstones(db, result.id, atOnce(tombstonesOfPart(db, space, part)));
      recordItems(plan, result.id, space);
      runDeletion(deps, space, plan);
      if (kind === 'space') deleteSpace(deps, spaceKey, space);
    });
  }
  if (result.id !== null && kind !== 'space') deps.index.wake(spaceKey);
  return { spaceKey, result };
}

/** Deletes from the archive and recall at once, and from disk soon after. With `wait`, it waits for the disk. */
export async function forget(
  deps: ForgetDeps,
  space: string,
  input: ForgetInput,
  wait: boolean,
): Promise<ForgetResult> {
  const { spaceKey, result } = await deletionTurns(deps.db)(space, () => deleteTarget(deps, space, input));
  if (!input.dryRun) await deps.eraser.follow(wait, spaceKey);
  return result;
}
