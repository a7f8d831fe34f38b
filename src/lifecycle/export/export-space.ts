import { setImmediate } from 'node:timers/promises';
import { projectTest } from '../../archive/in-project.ts';
import { Repositories } from '../../archive/repositories.ts';
import { matchingSessionKeys, sessionsByKey } from '../../archive/sessions.ts';
import { findSpace } from '../../archive/spaces.ts';
import { requireSession, type Store } from '../../store/store.ts';
import { Problem } from '../../support/problem.ts';
import {
  type CoreRecord,
  EXPORT_TYPE,
  EXPORT_VERSION,
  type ExportPolicy,
  type ExportRecord,
  recordTypesOf,
  type Selection,
} from './records.ts';
import type { ExportQuery } from './schemas.ts';
import { sessionRecords } from './session-records.ts';

export interface ExportDeps extends Store {
  tables: ExportPolicy[];
}

/** Other requests get their turn after this much. */
const CHUNK_LENGTH = 64 * 1024;

function* spaceRecords(
  { db, tables }: ExportDeps,
  spaceKey: number,
  { sessionId, project }: ExportQuery,
): Generator<CoreRecord | ExportRecord> {
  const types = recordTypesOf(tables);
  const isWhole = !sessionId && !project;
  const filter = { ids: sessionId ? [sessionId] : undefined, projects: project ? [project] : undefined };
  const sessionKeys = new Set(matchingSessionKeys(db, spaceKey, filter).sort((a, b) => a - b));
  const isInProject = projectTest(new Repositories(db, spaceKey), project ?? '');
  const includes: Selection['includes'] = (path, keys) =>
    isWhole ||
    keys.some((key) => key !== null && sessionKeys.has(key)) ||
    (!sessionId && path !== null && isInProject(path));

  yield { type: EXPORT_TYPE, version: EXPORT_VERSION };
  if (isWhole) for (const type of types) yield* type.ofSpace?.(db, spaceKey) ?? [];
  for (const key of sessionKeys) {
    const [session] = sessionsByKey(db, [key]);
    if (!session || session.holdsFacts) continue;
    yield* sessionRecords(db, session);
    for (const type of types) yield* type.ofSession?.(db, session) ?? [];
  }
  const selection = { db, spaceKey, sessionKeys, sessionId, includes };
  for (const type of types) yield* type.ofSelection?.(selection) ?? [];
  for (const type of types) yield* type.atEnd?.(selection) ?? [];
  yield { type: 'end' };
}

async function* asLines(records: Iterable<ExportRecord>): AsyncGenerator<Buffer> {
  let chunk = '';
  for (const record of records) {
    chunk += `${JSON.stringify(record)}\n`;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield Buffer.from(chunk);
    chunk = '';
    await setImmediate();
  }
  yield Buffer.from(chunk);
}

/** A space, or a part of it, as JSONL. What is wrong with the request throws before the first byte. */
export function exportSpace(deps: ExportDeps, space: string, query: ExportQuery): AsyncIterable<Buffer> {
  const { db } = deps;
  const { sessionId, project } = query;
  const spaceKey = findSpace(db, space);
  if (!spaceKey) throw new Problem(404, `Space "${space}" holds nothing to export.`);
  if (sessionId) requireSession(deps, { space, id: sessionId });
  if (project && matchingSessionKeys(db, spaceKey, { projects: [project] }).length === 0) {
    throw new Problem(404, `Space "${space}" has no session in the project "${project}".`);
  }
  return asLines(spaceRecords(deps, spaceKey, query));
}
