import { Problem } from '../support/problem.ts';
import { timeSlicer } from '../support/time-slices.ts';
import { calibrationFor, withReport } from './calibration.ts';
import { ContextOverflowError } from './errors.ts';
import { Fitting, type FittingInput } from './fitting.ts';
import { awaitsAnswer } from './formats/pairing.ts';
import { countOriginals, sumTokens, type Turn } from './history.ts';
import type { Overflow } from './overflow.ts';
import { prune } from './prune.ts';
import { applicableCompactions, type ContextState, withCorrection } from './state.ts';
import { trimKey } from './trims.ts';
import type { ContextResult } from './types.ts';
import { describeUsage, type FixedTokens } from './usage.ts';

export interface Prepared {
  result: ContextResult;
  state: ContextState;
  fixed: FixedTokens;
}

/** An automatic compaction must free this share of the history shown, unless the list would not fit without it. */
const MIN_GAIN = 0.2;
/** After an overflow error, the list must become at least this much shorter, whatever our counts say. */
const SHRINK_AFTER_OVERFLOW = 0.9;
/** A shorter request that is refused without figures says nothing of the window. */
const SMALLEST_GUESS = 2048;
/** "Compact now" keeps at most this share of what is shown, unless the user has set how much. */
const MANUAL_KEEP_SHARE = 0.3;
/** A summary of less would hold little but its own preamble. */
const MANUAL_MIN_TOKENS = 250;

/** Applies the token usage that the provider reported, and a window learned from an overflow error. */
function withProviderFeedback(input: FittingInput): FittingInput {
  const { request, model, window } = input;
  const state = request.reportedUsage ? withReport(input.state, request.reportedUsage) : input.state;
  const learned = state.learnedWindow;
  const applies = learned?.inPlaceOf === window && learned.model === model;
  if (!applies) return { ...input, state };
  const tokens = learned.replacesGuess ? learned.tokens : Math.min(window, learned.tokens);
  return { ...input, state, window: tokens, windowGuess: undefined };
}

function finish(fitting: Fitting): Prepared {
  const { input, view, inForce, budget, usage, fixed } = fitting;
  const { history, request, settings, model, now } = input;
  const compaction = inForce ? withCorrection(inForce.compaction.shown, input.corrections) : null;
  const compacted = inForce !== undefined && !input.state.compactions.includes(inForce.compaction);
  const isShortened = history.body.some((turn) => {
    const trim = fitting.state.trims[trimKey(turn)];
    return trim && trim !== input.state.trims[trimKey(turn)] && (trim.result !== 0 || trim.text !== undefined);
  });
  const { interrupted } = history;
  const notices = [
    input.windowGuess,
    ...budget.notices,
    interrupted && interrupted.index >= history.head.length + (inForce?.cut ?? 0) && interrupted.notice,
    isShortened && 'A message was too long for the window. Its start and end are shown, with a pointer to the whole.',
    compacted && view.rules?.isCut && "The project's rules in the first message were too long to be kept whole.",
    compacted && compaction?.failure && `The built-in summariser was used. ${compaction.failure}`,
    compacted && compaction?.dropped.length && 'Some things had no room in the summary. See compaction.dropped.',
    compacted &&
      compaction?.audit.removed.length &&
      'Claims that the originals contradict were removed. See compaction.audit.',
    fitting.tokens > budget.ceiling && `Less than the reserve is free for the reply. ${describeUsage(usage)}`,
    ...usage.injectedFiles.map(({ label, tokens }) => tokens === 0 && `The text of "${label}" is not in the request.`),
  ].filter((notice) => typeof notice === 'string');
  const messages = [...history.head, ...view.summary, ...view.tail].flatMap((message) => message?.raw ?? []);
  const { edits, staleBefore } = view;
  return {
    result: { messages, system: request.system, usage, compaction, compacted, settings, notices },
    state: {
      ...fitting.state,
      sent: {
        edits,
        staleBefore,
        reminders: view.reminders?.hash,
        length: history.body.length,
        estimate: fitting.tokens,
        tools: fixed.tools,
        model,
        at: now,
      },
    },
    fixed,
  };
}

async function shrink(fitting: Fitting, trigger: 'auto' | 'overflow'): Promise<void> {
  const { budget } = fitting;
  if (budget.fixed >= budget.window) return;
  const mayShorten = trigger === 'overflow' || !fitting.input.windowGuess;
  // Large tool results are shortened first, or they would crowd out the summary.
  if (mayShorten && fitting.tokens > budget.ceiling) fitting.shortenLast(['result'], budget.maxTail);
  const plan = fitting.tokens > budget.trigger ? fitting.plan() : undefined;
  const neededGain = fitting.tokens > budget.ceiling ? 1 : fitting.view.tokens * MIN_GAIN;
  if (plan && fitting.view.tokens - plan.tokensAfter >= neededGain) await fitting.compact(plan, trigger);
  if (!mayShorten) return;
  if (fitting.tokens > budget.ceiling) fitting.shortenShown(['result', 'input'], budget.ceiling);
  // What was said is cut only if it cannot be sent at all.
  if (fitting.tokens > budget.window) fitting.shortenShown(['result', 'input', 'text'], budget.ceiling);
}

function finishOrRefuse(fitting: Fitting): Prepared {
  const { usage, input } = fitting;
  // A report may have been wrong, and only a list that is sent brings a better one.
  const mayFit = !fitting.state.reported?.refused && fitting.tokens <= usage.window;
  if (usage.tokens <= usage.window || mayFit || input.neverRefuses) return finish(fitting);
  const advice = input.settings.autoCompact
    ? 'Nothing more can be left out. Shorten the largest part, or use a larger window.'
    : 'Auto-compact is off. Compact now, or turn it on.';
  throw new ContextOverflowError(`${describeUsage(usage)} ${advice}`, usage);
}

/** The list to send for this history. Between compactions and prunes it only grows at its end. */
export async function prepare(given: FittingInput): Promise<Prepared> {
  const fitting = new Fitting(withProviderFeedback(given));
  const { history, settings, window, now } = fitting.input;
  const { body } = history;
  await fitting.followInputs();
  if (settings.pruneToolResults) {
    const cut = fitting.inForce?.cut ?? 0;
    fitting.update(prune(fitting.state, { body, cut, afterMinutes: settings.pruneAfterMinutes, window, now }));
  }
  // An undo would be pointless if the next call compacted again, so that waits until it must.
  const { budget, state } = fitting;
  const held = countOriginals(body) <= (state.undoneAt ?? 0) ? budget.window : budget.ceiling;
  const trigger = state.undoneAt === undefined ? budget.trigger : held;
  if (settings.autoCompact && fitting.tokens > trigger) await shrink(fitting, 'auto');
  return finishOrRefuse(fitting);
}

/** A shorter list, after the provider refused the last one as too long. */
export async function recover(given: FittingInput, overflow: Overflow): Promise<Prepared> {
  const { model, settings } = given;
  const reported = overflow.tokens
    ? withReport(given.state, { inputTokens: overflow.tokens, refused: true })
    : given.state;
  const refused = calibrationFor(reported, model, given.window).toProvider(reported.sent?.estimate ?? Infinity);
  const replacesGuess = given.windowGuess ? true : undefined;
  // An error without a figure still shows that a guess was too high.
  const asked = refused + (given.request.maxOutputTokens ?? 0);
  const isBound = replacesGuess && asked >= SMALLEST_GUESS && asked < withProviderFeedback(given).window;
  const tokens = overflow.window ?? (isBound ? asked : undefined);
  const state: ContextState = tokens
    ? { ...reported, learnedWindow: { tokens, inPlaceOf: given.window, model, replacesGuess } }
    : reported;
  const input = withProviderFeedback({ ...given, request: { ...given.request, reportedUsage: undefined }, state });
  const fitting = new Fitting(input, Math.floor(Math.min(input.window, refused * SHRINK_AFTER_OVERFLOW)));
  if (settings.autoCompact) await shrink(fitting, 'overflow');
  return finishOrRefuse(fitting);
}

export async function compactNow(given: FittingInput, instructions?: string): Promise<Prepared> {
  const pause = timeSlicer();
  const fitting = new Fitting(withProviderFeedback(given));
  await pause();
  const { budget, view, inForce, input } = fitting;
  const { body } = input.history;
  if (awaitsAnswer(body)) {
    throw new Problem(409, 'A tool call awaits its approval or its result. Compact when it has been answered.');
  }
  const share = input.settings.keepRecentTokens === null ? view.tokens * MANUAL_KEEP_SHARE : Infinity;
  const plan = fitting.plan({ ...budget, keepRecent: Math.min(budget.keepRecent, share) });
  const isWorthIt =
    plan && sumTokens(body.slice(0, plan.cut)) >= MANUAL_MIN_TOKENS && (plan.cut !== inForce?.cut || instructions);
  await pause();
  if (isWorthIt) await fitting.compact(plan, 'manual', instructions);
  if (!isWorthIt || (fitting.view.tokens >= view.tokens && !instructions)) {
    throw new Problem(422, 'There is too little before the recent messages for a compaction to free any room.');
  }
  if (fitting.tokens > budget.ceiling) await shrink(fitting, 'auto');
  return finish(fitting);
}

/** Takes back the compaction in force, or the one with this id and all that came after it. */
export function undo(state: ContextState, body: Turn[], id?: string): ContextState {
  const applicable = applicableCompactions(state, body).map(({ compaction }) => compaction);
  const from = id === undefined ? applicable.length - 1 : applicable.findIndex(({ shown }) => shown.id === id);
  if (from < 0) throw new Problem(404, id ? `No compaction "${id}" is in force.` : 'No compaction is in force.');
  const undone = new Set(applicable.slice(from));
  return {
    ...state,
    compactions: state.compactions.filter((each) => !undone.has(each)),
    undoneAt: countOriginals(body),
  };
}
