import { transaction } from '../../archive/database.ts';
import { liveHeads } from '../../archive/entries.ts';
import { adjacentMessages, iterateMessages, lastModel } from '../../archive/messages.ts';
import type { SessionRow } from '../../archive/tables.ts';
import { Fitting, type FittingInput } from '../../context/fitting.ts';
import { findModel, windowOf } from '../../context/models/catalogue.ts';
import { compactNow, undo } from '../../context/prepare.ts';
import { mergeChanges, type SettingChanges } from '../../context/settings.ts';
import { withCorrection } from '../../context/state.ts';
import type { Pin } from '../../context/summary/types.ts';
import { percentOf } from '../../context/usage.ts';
import { masked, requireSession, type SessionAddress, sessionForWriting, spaceForWriting } from '../../store/store.ts';
import { Problem } from '../../support/problem.ts';
import { letOthersIn } from '../../support/time-slices.ts';
import { providerParts } from '../../transcripts/provider-parts.ts';
import { customModelsOf, sessionCost } from '../models/models.ts';
import { archivedHistory } from './archived-history.ts';
import { compactionTools, correctedSummaries, saveCheckpoint } from './compaction-tools.ts';
import {
  type ContextRecord,
  changeSpaceDefaults,
  lastWindow,
  loadRecord,
  saveRecord,
  settingsOf,
} from './context-record.ts';
import type { ContextDeps } from './live-contexts.ts';
import type { CompactInput, ContextStatus } from './schemas.ts';

const BUSY = {
  responding: 'A response is running. Compact when it has ended.',
  'awaiting-approval': 'A tool call awaits its approval or its result. Compact when it has been answered.',
};

function activityOf(deps: ContextDeps, address: SessionAddress, session: SessionRow): ContextStatus['activity'] {
  const declared = deps.contexts.activityOf(address);
  const [last] = adjacentMessages(deps.db, { sessionKey: session.key, position: Number.MAX_SAFE_INTEGER }, 'before', 1);
  const endsInCall = last && providerParts(JSON.parse(last.content)).at(-1)?.type === 'tool-call';
  return declared === 'idle' && endsInCall ? 'awaiting-approval' : declared;
}

/** Settings that are made before the first message also become the space's defaults. */
function isEmpty({ db }: ContextDeps, session: SessionRow): boolean {
  for (const { role } of iterateMessages(db, session.key, 8)) if (role !== 'system') return false;
  return true;
}

function usageNow(deps: ContextDeps, { space }: SessionAddress, record: ContextRecord): ContextStatus['usage'] {
  const [usage, window] = [record.last?.usage, lastWindow(deps, space, record)];
  if (!usage || !window || window === record.last?.window) return usage ?? null;
  return { ...usage, window, percent: percentOf(usage.tokens, window) };
}

export async function getContext(deps: ContextDeps, address: SessionAddress): Promise<ContextStatus> {
  const session = requireSession(deps, address);
  const record = loadRecord(deps, address);
  const corrections = correctedSummaries(deps, session.key);
  const compactions = record.state.compactions
    .map(({ shown }) => withCorrection(shown, corrections))
    .filter(({ id }) => record.standing.includes(id));
  return {
    agent: record.agent,
    model: record.last?.model ?? null,
    usage: usageNow(deps, address, record),
    wasRefused: record.last?.wasRefused,
    isManaged: record.last?.format !== undefined || record.agent !== undefined,
    setsDefaults: isEmpty(deps, session) || undefined,
    cost: await sessionCost(deps, session),
    settings: settingsOf(deps, record),
    pins: record.pins,
    activity: activityOf(deps, address, session),
    compaction: compactions.at(-1) ?? null,
    compactions,
  };
}

function changeRecord(
  deps: ContextDeps,
  address: SessionAddress,
  change: (record: ContextRecord, session: SessionRow) => void,
): Promise<ContextStatus> {
  return deps.contexts.inTurn(address, async () => {
    const spaceKey = spaceForWriting(deps, address.space);
    transaction(deps.db, () => {
      const session = sessionForWriting(deps, spaceKey, address.id);
      const record = loadRecord(deps, address);
      change(record, session);
      saveRecord(deps, session, record);
    });
    return getContext(deps, address);
  });
}

export function changeSettings(
  deps: ContextDeps,
  address: SessionAddress,
  changes: SettingChanges,
): Promise<ContextStatus> {
  return changeRecord(deps, address, (record, session) => {
    record.settings = mergeChanges(record.settings, changes);
    if (isEmpty(deps, session)) changeSpaceDefaults(deps, session.spaceKey, changes);
  });
}

export async function setPins(deps: ContextDeps, address: SessionAddress, pins: Pin[]): Promise<ContextStatus> {
  const safe = await masked(deps, pins);
  return changeRecord(deps, address, (record, session) => {
    const ids = new Set(liveHeads(deps.db, session.key).map(({ id }) => id));
    for (const [index, pin] of pins.entries()) {
      if ('text' in pin || ids.has(pin.messageId)) continue;
      throw new Problem(422, `pins.${index}: session "${session.id}" has no message "${pin.messageId}".`);
    }
    record.pins = safe;
  });
}

type OwnWindow = Partial<Pick<NonNullable<ContextRecord['last']>, 'model' | 'window' | 'windowIs'>>;

/** What the session's client last named or, without a client, what its transcript says. */
function ownWindow(deps: ContextDeps, space: string, sessionKey: number, record: ContextRecord): OwnWindow {
  const { last } = record;
  if (last && last.windowIs !== 'borrowed') {
    return { model: last.model, window: lastWindow(deps, space, record), windowIs: last.windowIs };
  }
  const model = lastModel(deps.db, sessionKey);
  const window = findModel(model ?? '', customModelsOf(deps, space))?.contextWindow ?? undefined;
  return { model, window, windowIs: 'listed' };
}

/** Runs a step on the history as it is archived. The client's next call finds the outcome. */
function refit(
  deps: ContextDeps,
  address: SessionAddress,
  given: Pick<CompactInput, 'model' | 'contextWindow'>,
  step: (input: FittingInput) => Promise<ContextRecord['state']>,
): Promise<ContextStatus> {
  return deps.contexts.inTurn(address, async () => {
    const { key } = requireSession(deps, address);
    const hasDeleted = deps.contexts.watchDeletions(address.space);
    const record = loadRecord(deps, address);
    const own = ownWindow(deps, address.space, key, record);
    const model = given.model ?? own.model;
    const known = given.contextWindow ?? (given.model ? undefined : (own.window ?? record.last?.window));
    const window = windowOf({ model, contextWindow: known }, customModelsOf(deps, address.space));
    const history = await archivedHistory(deps, key, { ...record, model });
    const input: FittingInput = {
      ...{ history, model, window, state: record.state, fixed: record.last?.fixed, now: Date.now() },
      ...compactionTools(deps, address, record),
      request: { pins: record.pins },
      settings: settingsOf(deps, record),
    };
    await letOthersIn();
    // The client has not been sent this list, so what it was sent last still stands.
    const state = { ...(await step(input)), sent: record.state.sent };
    // The model and the window that were given hold for this step alone.
    const kept = own.window ? { ...own, window: own.window } : { ...own, window, windowIs: 'borrowed' as const };
    const counted = model === own.model ? history : await archivedHistory(deps, key, { ...record, model: own.model });
    // Each of these steps goes over the whole history.
    await letOthersIn();
    const { usage, fixed, standing } = new Fitting({
      ...input,
      history: counted,
      model: own.model,
      window: kept.window,
      state,
    });
    const wasRefused = usage.tokens > usage.window ? record.last?.wasRefused : undefined;
    const isAsBefore = !own.window && !record.last?.format && standing.length === 0;
    const last = isAsBefore ? undefined : { ...record.last, ...kept, fixed, usage, wasRefused };
    await letOthersIn();
    const session = requireSession(deps, address);
    if (hasDeleted()) throw new Problem(409, 'Something was deleted meanwhile. Try again.');
    const changed = { ...record, state, last };
    const hasCompacted = state.compactions.some((made) => !record.state.compactions.includes(made));
    transaction(deps.db, () => saveRecord(deps, session, changed, history.body));
    deps.index.wake(session.spaceKey);
    if (hasCompacted) await saveCheckpoint(deps, address);
    return getContext(deps, address);
  });
}

function askOfAgent(deps: ContextDeps, address: SessionAddress, asked: ContextRecord['asked']): Promise<ContextStatus> {
  return changeRecord(deps, address, (record) => {
    record.asked = asked;
  });
}

export async function compactSession(
  deps: ContextDeps,
  address: SessionAddress,
  input: CompactInput,
): Promise<ContextStatus> {
  const activity = activityOf(deps, address, requireSession(deps, address));
  if (activity !== 'idle') throw new Problem(409, BUSY[activity]);
  const instructions = await masked(deps, input.instructions);
  if (loadRecord(deps, address).agent) return askOfAgent(deps, address, { compact: true, instructions });
  return refit(deps, address, input, async (fitting) => (await compactNow(fitting, instructions)).state);
}

export async function undoCompaction(deps: ContextDeps, address: SessionAddress, id?: string): Promise<ContextStatus> {
  if (!(await getContext(deps, address)).compaction) throw new Problem(404, 'No compaction is in force.');
  if (loadRecord(deps, address).agent) return askOfAgent(deps, address, { compact: false, undoId: id });
  return refit(deps, address, {}, async ({ state, history }) => undo(state, history.body, id));
}
