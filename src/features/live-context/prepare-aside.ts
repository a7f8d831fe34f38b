import type { FittingInput } from '../../context/fitting.ts';
import { windowOf } from '../../context/models/catalogue.ts';
import type { Overflow } from '../../context/overflow.ts';
import { prepare, recover } from '../../context/prepare.ts';
import type { ContextResult } from '../../context/types.ts';
import { masked, type SessionAddress } from '../../store/store.ts';
import { customModelsOf } from '../models/models.ts';
import { type Remind, withReminders } from './added-reminders.ts';
import { loadRecord, settingsOf } from './context-record.ts';
import type { ContextDeps } from './live-contexts.ts';
import type { ContextInput } from './schemas.ts';
import { sentHistory } from './sent-history.ts';
import { summarise } from './summary-job.ts';

const silence: Remind = async () => ({ text: '', sources: [] });

/**
 * Fits a request that is made beside a session, such as for a title or by a subagent. Nothing is stored.
 * One that repeats the session's history is shown it as the session is, so it shares the prompt cache.
 */
export async function prepareAside(
  deps: ContextDeps,
  address: SessionAddress,
  input: ContextInput,
  options: { subagent?: string; signal: AbortSignal; overflow?: Overflow } & Pick<FittingInput, 'windowGuess'>,
): Promise<ContextResult> {
  const { subagent, signal, overflow, windowGuess } = options;
  const sent = await sentHistory(input);
  const { history } = deps.settings.proxyRemind ? await withReminders(deps, address, sent, silence) : { history: sent };
  const record = loadRecord(deps, address);
  const key = JSON.stringify([address.space, subagent, history.body[0]?.originals[0]?.hash]);
  const hasDeleted = deps.contexts.watchDeletions(address.space);
  const fitting: FittingInput = {
    history,
    request: { ...input, pins: subagent ? [] : record.pins, reportedUsage: undefined, signal },
    state: deps.contexts.asides.get(key) ?? record.state,
    settings: settingsOf(deps, record),
    model: input.model,
    window: windowOf(input, customModelsOf(deps, address.space)),
    windowGuess,
    neverRefuses: true,
    summariser: deps.summariser,
    write: (request, encoding) => summarise(deps, 'compaction', request, encoding),
    redact: (value) => masked(deps, value),
    now: Date.now(),
  };
  const { result, state } = await (overflow ? recover(fitting, overflow) : prepare(fitting));
  if (subagent && !hasDeleted()) deps.contexts.asides.set(key, state);
  return result;
}
