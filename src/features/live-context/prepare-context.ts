import type { SessionRow } from '../../archive/tables.ts';
import { promptUsage } from '../../context/calibration.ts';
import { ContextOverflowError } from '../../context/errors.ts';
import type { FittingInput } from '../../context/fitting.ts';
import { countOriginals } from '../../context/history.ts';
import { windowOf } from '../../context/models/catalogue.ts';
import type { Overflow } from '../../context/overflow.ts';
import { compactNow, type Prepared, prepare, recover, undo } from '../../context/prepare.ts';
import { mergeChanges } from '../../context/settings.ts';
import type { ContextResult } from '../../context/types.ts';
import { fixedTokens } from '../../context/usage.ts';
import { masked, type SessionAddress } from '../../store/store.ts';
import { inWritingTurn } from '../../store/write-session.ts';
import { Problem } from '../../support/problem.ts';
import { usageOf } from '../../transcripts/provider-message.ts';
import type { Usage } from '../../transcripts/types.ts';
import { customModelsOf } from '../models/models.ts';
import { type Remind, withReminders } from './added-reminders.ts';
import { type Agent, archiveAgentHistory, deletedForAgent, readSent } from './agent-history.ts';
import { archiveHistory } from './archive-history.ts';
import { compactionTools, saveCheckpoint } from './compaction-tools.ts';
import {
  type ContextRecord,
  changeSpaceDefaults,
  type Gap,
  type LastStored,
  lastWindow,
  loadRecord,
  saveRecord,
  settingsOf,
} from './context-record.ts';
import { deletedInHistory, withoutDeleted, withoutDeletedPins } from './deleted-in-history.ts';
import type { ContextDeps } from './live-contexts.ts';
import type { ContextInput } from './schemas.ts';
import { sentHistory } from './sent-history.ts';

type PrepareOptions = { signal?: AbortSignal; overflow?: Overflow; agent?: Agent; remind?: Remind } & Pick<
  FittingInput,
  'windowGuess' | 'neverRefuses'
>;

function readUsage({ reportedUsage }: ContextInput): Usage | undefined {
  const usage = reportedUsage ? usageOf(reportedUsage) : undefined;
  if (reportedUsage && !usage) {
    throw new Problem(422, "reportedUsage: expected the provider's usage object, with its input and output tokens.");
  }
  return usage;
}

/** What was asked may no longer be possible. The request then goes on without it. */
async function prepareAsAsked(fitting: FittingInput, asked: ContextRecord['asked']): Promise<Prepared> {
  if (!asked) return prepare(fitting);
  try {
    if (asked.compact) return await compactNow(fitting, asked.instructions);
    return await prepare({ ...fitting, state: undo(fitting.state, fitting.history.body, asked.undoId) });
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const prepared = await prepare(fitting);
    prepared.result.notices.push(error.message);
    return prepared;
  }
}

/** Archives the history, and gives the list to send. With `overflow`, a shorter one than the provider refused. */
export async function prepareContext(
  deps: ContextDeps,
  address: SessionAddress,
  input: ContextInput,
  { signal, overflow, agent, remind, ...leeway }: PrepareOptions = {},
): Promise<ContextResult> {
  const reportedUsage = readUsage(input);
  return deps.contexts.inTurn(address, async () => {
    const hasDeleted = deps.contexts.watchDeletions(address.space);
    const record = loadRecord(deps, address);
    record.settings = mergeChanges(record.settings, input.settings);
    if (input.pins) record.pins = await masked(deps, withoutDeletedPins(deps, address, input.pins));
    const isUnnamed = input.model === undefined && input.contextWindow === undefined;
    const model = isUnnamed ? record.last?.model : input.model;
    const history = await sentHistory({ ...input, model });
    const { head, body } = history;
    const window =
      (isUnnamed && lastWindow(deps, address.space, record)) || windowOf(input, customModelsOf(deps, address.space));
    const isListed = input.contextWindow === undefined || leeway.windowGuess !== undefined;
    const windowIs = isUnnamed ? record.last?.windowIs : isListed ? ('listed' as const) : undefined;
    const call = { format: input.format, headOriginals: countOriginals(head), model, window, windowIs };
    const { sent } = record.state;
    const answer = body.slice(sent?.length).find(({ role, originals }) => role !== 'assistant' || originals.length > 0);
    const reply = reportedUsage && sent && answer?.role === 'assistant' && answer.originals[0];
    const since = sent ? body.slice(sent.length).map(({ raw }) => raw) : [];
    const report = input.reportedUsage ? promptUsage(input.reportedUsage, since) : undefined;
    record.agent = agent?.source;
    const said = agent && (await readSent(deps, agent.source, history));
    const deleted = said ? deletedForAgent(deps, address, said) : deletedInHistory(deps, address, body);
    const reminded = remind && (await withReminders(deps, address, history, remind));
    let isNewCompaction = false;
    try {
      const fitting = {
        history: reminded?.history ?? history,
        request: { ...input, pins: record.pins, reportedUsage: report, signal },
        ...leeway,
        state: record.state,
        settings: settingsOf(deps, record),
        model,
        window,
        ...compactionTools(deps, address, record),
        redact: <Value>(value: Value): Promise<Value> => masked(deps, withoutDeleted(value, deleted)),
        now: Date.now(),
      };
      const { result, state, fixed } = await (overflow
        ? recover(fitting, overflow)
        : prepareAsAsked(fitting, record.asked));
      record.asked = undefined;
      if (reminded?.notice) result.notices.push(reminded.notice);
      // A summary that is written again replaces no more messages than before.
      isNewCompaction = result.compacted && state.compactions.length > record.state.compactions.length;
      Object.assign(record, { state, last: { ...call, fixed, usage: result.usage } });
      return result;
    } catch (error) {
      // Otherwise the status would go on showing the last call that fitted.
      const usage = error instanceof ContextOverflowError ? error.usage : undefined;
      if (usage)
        record.last = {
          ...call,
          fixed: fixedTokens(history, { system: input.system, tools: input.tools }),
          usage,
          wasRefused: true,
        };
      throw error;
    } finally {
      const save = (session: SessionRow, gaps: Gap[], lastStored?: LastStored): void => {
        if (input.settings && body.length === 0) changeSpaceDefaults(deps, session.spaceKey, input.settings);
        // What this call has read or summarised may be what was deleted, so the next one does the work again.
        const { settings, sentHashes } = record;
        const current = hasDeleted()
          ? { ...loadRecord(deps, address), settings, sentHashes, agent: record.agent }
          : record;
        isNewCompaction &&= current === record;
        saveRecord(deps, session, { ...current, gaps }, body, lastStored);
      };
      // A history that does not fit is archived too, so that it can be compacted by hand.
      await inWritingTurn(deps, address, () => {
        if (agent && said) {
          return archiveAgentHistory(deps, address, agent, said, (session, lastStored) =>
            save(session, [], lastStored),
          );
        }
        return archiveHistory(deps, address, {
          format: history.format,
          turns: [...head, ...body],
          sentHashes: record.sentHashes,
          details: reply ? new Map([[reply.id, { model: sent.model, usage: reportedUsage }]]) : undefined,
          alongside: save,
        });
      });
      if (isNewCompaction) await saveCheckpoint(deps, address);
    }
  });
}
