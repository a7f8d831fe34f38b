import { and, count, eq } from 'drizzle-orm';
import { type Database, inJson, transaction } from '../../archive/database.ts';
import { enqueueEntry } from '../../archive/index-queue.ts';
import { entryContent } from '../../archive/ranking-reads.ts';
import { listSpaces } from '../../archive/spaces.ts';
import { entries, sessions, spaces } from '../../archive/tables.ts';
import { knownCredentialMasker } from '../../masking/known-credentials.ts';
import { maskSecrets, rewriteStrings } from '../../masking/mask-secrets.ts';
import { requestErasure } from '../forget/erasures.ts';
import type { ForgetPolicy } from '../forget/plan.ts';
import type { ForgetDeps } from '../forget/run-deletion.ts';
import type { MaskPolicy } from './policy.ts';
import { type MaskInput, type MaskReport, MOST_SESSIONS } from './schemas.ts';
import { StoredTexts } from './stored-texts.ts';

export interface MaskDeps extends ForgetDeps {
  tables: (ForgetPolicy & MaskPolicy)[];
}

/** The rows of each table that hold a credential, and what takes it out of them. */
interface MaskPlan {
  kinds: Map<string, string>;
  rows: Map<StoredTexts, number[]>;
  entryKeys: number[];
  rewrite(value: unknown): unknown;
}

async function planMasking({ db, tables }: MaskDeps): Promise<MaskPlan> {
  const kinds = new Map<string, string>();
  const note = (credential: string, kind: string): void => void kinds.set(credential, kinds.get(credential) ?? kind);
  const rows = new Map<StoredTexts, number[]>();
  for (const texts of tables.map((declaration) => new StoredTexts(db, declaration))) {
    rows.set(texts, await texts.find((value) => maskSecrets(value, note)));
  }
  const maskKnown = knownCredentialMasker(kinds);
  const maskRepeats = (value: unknown): unknown => rewriteStrings(value, maskKnown);
  for (const [texts, found] of kinds.size > 0 ? rows : []) {
    rows.set(texts, [...new Set([...found, ...(await texts.find(maskRepeats))])]);
  }
  const entryKeys = [...rows].find(([{ name }]) => name === 'entries')?.[1] ?? [];
  return { kinds, rows, entryKeys, rewrite: (value) => maskRepeats(maskSecrets(value)) };
}

function reportOf(db: Database, { kinds, rows, entryKeys }: MaskPlan): MaskReport {
  const credentials: Record<string, number> = {};
  for (const kind of kinds.values()) credentials[kind] = (credentials[kind] ?? 0) + 1;
  return {
    credentials,
    rows: Object.fromEntries([...rows].flatMap(([{ name }, { length }]) => (length > 0 ? [[name, length]] : []))),
    sessions: db
      .select({ space: spaces.name, id: sessions.id, entries: count() })
      .from(entries)
      .innerJoin(sessions, eq(sessions.key, entries.sessionKey))
      .innerJoin(spaces, eq(spaces.key, sessions.spaceKey))
      .where(and(inJson(entries.key, entryKeys), eq(sessions.holdsFacts, false)))
      .groupBy(sessions.key)
      .limit(MOST_SESSIONS)
      .all(),
  };
}

/** Hashes and ids stay, so that a file or a client that brings the same messages again adds nothing. */
function applyMasking({ db, tables, onDeleted }: MaskDeps, { rows, entryKeys, rewrite }: MaskPlan): void {
  const old = db
    .select({ before: entries, spaceKey: sessions.spaceKey })
    .from(entries)
    .innerJoin(sessions, eq(sessions.key, entries.sessionKey))
    .where(inJson(entries.key, entryKeys))
    .all();
  const sessionKeys = old.map(({ before }) => before.sessionKey);
  for (const { table, forget } of tables) {
    if (forget === 'with-any-entry') db.delete(table).where(inJson(table.sessionKey, sessionKeys)).run();
  }
  for (const [texts, rowids] of rows) texts.update(rowids, rewrite);
  for (const { before, spaceKey } of old) enqueueEntry(db, spaceKey, before, 'changed');
  const masked = old.map(({ before }) => ({ before, content: entryContent(db, before.key) }));
  for (const { mask } of tables) if (mask !== 'never') mask?.afterMask?.(db, masked);
  // Every space, since an index may also hold rows of entries that were edited away.
  for (const { key, name } of listSpaces(db)) {
    requestErasure(db, key);
    onDeleted(name);
  }
}

/** Masks the credentials that every space already holds, and resolves when they are erased from disk. */
export async function maskArchive(deps: MaskDeps, { dryRun }: MaskInput): Promise<MaskReport> {
  const { db, index, eraser } = deps;
  // Erasing by a VACUUM may renumber the rows of a table without a key of its own, so it waits.
  const report = await eraser.holdDuring(async () => {
    const plan = await planMasking(deps);
    const found = reportOf(db, plan);
    if (!dryRun && plan.kinds.size > 0) transaction(db, () => applyMasking(deps, plan));
    return found;
  });
  if (dryRun) return report;
  for (const { key } of listSpaces(db)) index.wake(key);
  await eraser.follow(true);
  // Erasing takes the masked entries out of the index. A lane that is stuck tells of it in the status.
  await Promise.allSettled(listSpaces(db).map(({ key }) => index.lanes.keywords.settled(key)));
  return report;
}
