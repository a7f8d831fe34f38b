import { findSession } from '../../archive/sessions.ts';
import { spaceForReading } from '../../archive/spaces.ts';
import { retireSummary, saveSummary } from '../../archive/summaries.ts';
import type { SessionRow } from '../../archive/tables.ts';
import type { FormatName } from '../../context/formats/format.ts';
import type { Turn } from '../../context/history.ts';
import { findModel } from '../../context/models/catalogue.ts';
import { type ContextSettings, mergeChanges, type SettingChanges, settingsFrom } from '../../context/settings.ts';
import { applicableCompactions, type ContextState, emptyState, type StoredCompaction } from '../../context/state.ts';
import type { Pin } from '../../context/summary/types.ts';
import type { ContextUsage } from '../../context/types.ts';
import type { FixedTokens } from '../../context/usage.ts';
import type { SessionAddress } from '../../store/store.ts';
import type { Role, Source } from '../../transcripts/types.ts';
import { customModelsOf } from '../models/models.ts';
import type { ContextDeps } from './live-contexts.ts';
import {
  addCompaction,
  compactionKeys,
  deleteCompactions,
  readCompaction,
  readContextRecord,
  readSpaceDefaults,
  writeContextRecord,
  writeSpaceDefaults,
} from './queries.ts';

/** A deleted message that the client still sends, and its place among all that it sends. */
export interface Gap {
  id: string;
  hash: string;
  role: Role;
  place: number;
}

export interface ContextRecord {
  state: ContextState;
  settings: SettingChanges;
  pins: Pin[];
  /** What the last call gave, so that the context can be shown and compacted without its client. */
  last?: {
    format?: FormatName;
    /** How many of the archive's messages were in the history's head. */
    headOriginals?: number;
    model?: string;
    window: number;
    /** `listed`: it follows the model list. `borrowed`: a manual compaction named it, and the session has none of its own. */
    windowIs?: 'listed' | 'borrowed';
    /** The call did not fit, and `usage` is what it needed. */
    wasRefused?: true;
    fixed: FixedTokens;
    usage: ContextUsage;
  };
  /** The compactions whose summaries are in the session now. */
  standing: string[];
  /** By message id, the hash as it was sent, where masking has changed it. */
  sentHashes: Record<string, string>;
  gaps?: Gap[];
  /** The coding agent that sends its history. The archive then holds other messages than those, so they are never refitted from it. */
  agent?: Source;
  /** What the user asked of an agent's context. It is done with the agent's next request. */
  asked?: { compact: true; instructions?: string } | { compact: false; undoId?: string };
}

function storedCompactions({ db, contexts }: ContextDeps, sessionKey: number): [number, StoredCompaction][] {
  return compactionKeys(db, sessionKey).map((key) => {
    const compaction = contexts.compactions.get(key) ?? readCompaction<StoredCompaction>(db, key);
    contexts.compactions.set(key, compaction);
    return [key, compaction];
  });
}

/** A session that has none yet starts with its space's defaults. */
export function loadRecord(deps: ContextDeps, { space, id }: SessionAddress): ContextRecord {
  const spaceKey = spaceForReading(deps.db, space);
  const session = findSession(deps.db, spaceKey, id);
  const record = session && readContextRecord<ContextRecord>(deps.db, session.key);
  if (!record) {
    const settings = readSpaceDefaults<SettingChanges>(deps.db, spaceKey) ?? {};
    return { state: emptyState(), settings, pins: [], standing: [], sentHashes: {} };
  }
  const compactions = storedCompactions(deps, session.key).map(([, compaction]) => compaction);
  return { ...record, state: { ...record.state, compactions } };
}

/** The window of the last call, as the model list has it now. */
export function lastWindow(deps: ContextDeps, space: string, { last }: ContextRecord): number | undefined {
  const listed = last?.windowIs === 'listed' ? findModel(last.model ?? '', customModelsOf(deps, space)) : undefined;
  return listed?.contextWindow ?? last?.window;
}

export function settingsOf({ settings }: ContextDeps, record: ContextRecord): ContextSettings {
  return settingsFrom(settings.agents?.defaults?.compaction, record.settings);
}

export function changeSpaceDefaults({ db }: ContextDeps, spaceKey: number, changes: SettingChanges): void {
  writeSpaceDefaults(db, spaceKey, mergeChanges(readSpaceDefaults(db, spaceKey), changes));
}

/** The id of the last stored message among so many of those that were sent, where the ids differ. */
export type LastStored = (count: number) => string | undefined;

/** Gives the session a summary for each compaction that applies to `body`, and takes the others out of recall. */
function syncSummaries(
  { db }: ContextDeps,
  session: SessionRow,
  record: ContextRecord,
  body: Turn[],
  lastStored?: LastStored,
): string[] {
  const standing = applicableCompactions(record.state, body).map(({ compaction }) => compaction.shown);
  const ids = standing.map(({ id }) => id);
  for (const id of record.standing) if (!ids.includes(id)) retireSummary(db, session, id);
  for (const { id, summary: text, createdAt, coveredMessages } of standing) {
    if (record.standing.includes(id)) continue;
    const deleted = new Set(record.gaps?.map((gap) => gap.id));
    const covered = body.flatMap((turn) => turn.originals).slice(0, coveredMessages);
    const stored = covered.filter((original) => !deleted.has(original.id));
    const range = lastStored
      ? { lastMessageId: lastStored(coveredMessages) }
      : { firstMessageId: stored[0]?.id, lastMessageId: stored.at(-1)?.id };
    saveSummary(db, session, { id, text, createdAt, ...range }, {});
  }
  return ids;
}

/** Call it in a transaction. `body` is the history as it is archived now, if that or the compactions have changed. */
export function saveRecord(
  deps: ContextDeps,
  session: SessionRow,
  record: ContextRecord,
  body?: Turn[],
  lastStored?: LastStored,
): void {
  const { compactions, ...state } = record.state;
  if (body) {
    const stored = storedCompactions(deps, session.key);
    const isSame = (a: StoredCompaction, b: StoredCompaction): boolean =>
      a.shown.id === b.shown.id && a.recipe.inputsHash === b.recipe.inputsHash;
    deleteCompactions(
      deps.db,
      stored.flatMap(([key, old]) => (compactions.some((kept) => isSame(kept, old)) ? [] : key)),
    );
    for (const made of compactions) {
      if (!stored.some(([, old]) => isSame(made, old))) addCompaction(deps.db, session.key, made);
    }
  }
  const standing = body ? syncSummaries(deps, session, record, body, lastStored) : record.standing;
  writeContextRecord(deps.db, session.key, { ...record, state, standing });
}
