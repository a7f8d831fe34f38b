import { transaction } from '../../archive/database.ts';
import { entryHead } from '../../archive/entries.ts';
import { lastMessages } from '../../archive/messages.ts';
import { sessionsByKey } from '../../archive/sessions.ts';
import { spaceForReading } from '../../archive/spaces.ts';
import { decodeCursor, pageByKey } from '../../http/cursor.ts';
import { requestErasure } from '../../lifecycle/forget/erasures.ts';
import type { ForgetDeps } from '../../lifecycle/forget/run-deletion.ts';
import { requireUnchanged } from '../../store/require-unchanged.ts';
import { masked, requireSession, type Store, spaceForWriting } from '../../store/store.ts';
import { isoTime } from '../../store/times.ts';
import { Problem } from '../../support/problem.ts';
import { tidy } from './markdown-lines.ts';
import { addCheckpoint, type CheckpointFilter, deleteCheckpoints, findCheckpoints } from './queries.ts';
import { readMarkdown } from './read-markdown.ts';
import {
  type Checkpoint,
  type CheckpointHistoryQuery,
  type CheckpointInput,
  type CheckpointList,
  type CheckpointListQuery,
  MAX_CHECKPOINT_LENGTH,
} from './schemas.ts';
import type { CheckpointRow } from './tables.ts';
import { writeMarkdown } from './write-markdown.ts';

export interface CheckpointAddress {
  space: string;
  name: string;
}

export function presentCheckpoint({ db }: Store, row: CheckpointRow): Checkpoint {
  const { name, markdown, project, automatic } = row;
  const sessionId = sessionsByKey(db, [row.sessionKey ?? 0])[0]?.id ?? null;
  const messageId = entryHead(db, row.afterKey)?.id ?? null;
  return {
    name,
    ...readMarkdown(markdown),
    markdown,
    sessionId,
    messageId,
    project,
    automatic,
    createdAt: isoTime(row.createdAt),
  };
}

function markdownOf({ markdown, doing, next, constraints, openCalls, done, notes }: CheckpointInput): string {
  const written = writeMarkdown({ doing, next, constraints, openCalls, done, notes });
  if (markdown !== undefined && written) throw new Problem(422, 'Give either markdown or the fields, not both.');
  const text = tidy(markdown ?? written);
  if (!text) throw new Problem(422, 'The checkpoint is empty. Say at least what you are doing.');
  if (text.length > MAX_CHECKPOINT_LENGTH) {
    throw new Problem(413, `A checkpoint may hold ${MAX_CHECKPOINT_LENGTH.toLocaleString('en')} characters.`);
  }
  return `${text}\n`;
}

export async function saveCheckpoint(
  store: Store,
  { space, name }: CheckpointAddress,
  given: CheckpointInput,
): Promise<Checkpoint> {
  const { db } = store;
  const input = await masked(store, given);
  const markdown = markdownOf(input);
  const session = given.sessionId ? requireSession(store, { space, id: given.sessionId }) : undefined;
  const spaceKey = spaceForWriting(store, space);
  const current = currentCheckpoint(store, { space, name });
  if (current && given.onlyIfNew)
    throw new Problem(409, 'name: another checkpoint has it. Choose another, or edit that one.');
  if (current?.markdown !== markdown) requireUnchanged('checkpoint', current?.createdAt, given.basedOn);
  const { project = session?.project ?? findCheckpoints(db, spaceKey, { name })[0]?.project ?? null } = input;
  const place = { sessionKey: session?.key ?? null, afterKey: lastMessages(db, session?.key ?? 0, 1)[0]?.key ?? null };
  return presentCheckpoint(store, addCheckpoint(db, { spaceKey, name, ...place, project, automatic: false, markdown }));
}

function currentCheckpoint({ db }: Store, { space, name }: CheckpointAddress): CheckpointRow | undefined {
  const latest = (automatic: boolean): CheckpointRow | undefined =>
    findCheckpoints(db, spaceForReading(db, space), { name, automatic })[0];
  return latest(false) ?? latest(true);
}

export function requireCheckpoint(store: Store, { space, name }: CheckpointAddress): CheckpointRow {
  const row = currentCheckpoint(store, { space, name });
  if (!row) throw new Problem(404, `Space "${space}" has no checkpoint "${name}".`);
  return row;
}

function page(
  store: Store,
  space: string,
  filter: CheckpointFilter,
  { limit, cursor }: CheckpointHistoryQuery,
): CheckpointList {
  const before = decodeCursor(cursor, 1)?.[0];
  const found = findCheckpoints(store.db, spaceForReading(store.db, space), { ...filter, before }, limit + 1);
  const { rows, nextCursor } = pageByKey(found, limit);
  return { checkpoints: rows.map((row) => presentCheckpoint(store, row)), nextCursor };
}

export function getCheckpoints(store: Store, space: string, query: CheckpointListQuery): CheckpointList {
  const sessionKey = query.sessionId ? requireSession(store, { space, id: query.sessionId }).key : undefined;
  return page(store, space, { sessionKey, project: query.project, isCurrent: true }, query);
}

export function getCheckpointHistory(
  store: Store,
  address: CheckpointAddress,
  query: CheckpointHistoryQuery,
): CheckpointList {
  return page(store, address.space, { name: requireCheckpoint(store, address).name }, query);
}

export async function removeCheckpoint(deps: ForgetDeps, address: CheckpointAddress, erase: boolean): Promise<void> {
  const { spaceKey } = requireCheckpoint(deps, address);
  transaction(deps.db, () => {
    deleteCheckpoints(deps.db, spaceKey, address.name);
    requestErasure(deps.db, spaceKey);
  });
  deps.eraser.schedule();
  // Checkpoints are not indexed, so the archive is all that a caller needs to wait for.
  if (erase) await deps.eraser.scrubArchive();
}
