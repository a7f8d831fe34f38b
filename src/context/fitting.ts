import { hashJson } from '../support/hash.ts';
import { mapInSlices, timeSlicer } from '../support/time-slices.ts';
import { type Budget, budgetFor } from './budget.ts';
import { type Calibration, calibrationFor } from './calibration.ts';
import type { TextKind } from './formats/format.ts';
import { type History, originalsOf, type Turn } from './history.ts';
import { prefixHashes } from './identity.ts';
import { cutPoints, type Plan, planCompaction } from './plan.ts';
import { projectRuleTokens } from './project-rules.ts';
import type { ContextSettings } from './settings.ts';
import type { ApplicableCompaction } from './state.ts';
import { applicableCompactions, type ContextState, type StoredCompaction } from './state.ts';
import { editOf, type SummaryEdit } from './summary/summary-edits.ts';
import type { Checker, Facts, Original, Summariser, SummaryRequest, WrittenSummary } from './summary/types.ts';
import { writeSummary } from './summary/write-summary.ts';
import { trimKey, trimToFit } from './trims.ts';
import type { Compaction, ContextRequest, ContextUsage } from './types.ts';
import { type FixedTokens, fixedTokens, usageOf } from './usage.ts';
import { type View, viewOf } from './view.ts';

export interface FittingInput {
  history: History;
  request: Omit<ContextRequest, 'messages'>;
  state: ContextState;
  settings: ContextSettings;
  model?: string;
  window: number;
  /** Where the window is only a guess, the notice that says so. No message is cut short on a guess. */
  windowGuess?: string;
  /** A list that seems too long is given with a notice, for the provider to judge. */
  neverRefuses?: boolean;
  /** Stands in for the request's system prompt and tools when those are not at hand. */
  fixed?: FixedTokens;
  summariser?: Summariser;
  checker?: Checker;
  /** Called only when there is a summary to write or to keep current. */
  facts?: () => Facts;
  /** By a compaction's id, the text that a person put in its summary's place. */
  corrections?: ReadonlyMap<string, string>;
  /** Runs on all text that goes into a summary. */
  redact?: <Value>(value: Value) => Promise<Value>;
  /** Stands in for `writeSummary`, to run it elsewhere. */
  write?: (request: SummaryRequest, encoding: History['counter']['encoding']) => Promise<WrittenSummary>;
  now: number;
}

type SummaryInputs = Pick<SummaryRequest, 'pins' | 'facts' | 'memoryId'> & { hash: string };

/** What shapes the summary of the turns before `cut`, apart from those turns. When `hash` changes, it is out of date. */
function summaryInputs(input: FittingInput, standing: ApplicableCompaction[], cut: number): SummaryInputs {
  const { history, request, corrections } = input;
  const { body } = history;
  // A pinned message or a memory block that is still shown needs no copy.
  const covered = new Set(
    request.pins?.length ? body.slice(0, cut).flatMap(({ originals }) => originals.map(({ id }) => id)) : [],
  );
  const pins = request.pins?.filter((pin) => 'text' in pin || covered.has(pin.messageId)) ?? [];
  const memory = body.findIndex(({ memoryBlocks, oldBlocks = 0 }) => memoryBlocks > oldBlocks);
  const memoryId = memory < cut ? body[memory]?.originals[0]?.id : undefined;
  const facts = input.facts?.();
  const corrected = standing.flatMap((each) => (each.cut < cut && corrections?.get(each.compaction.shown.id)) || []);
  return { pins, facts, memoryId, hash: hashJson([pins, facts?.revision ?? '', memoryId ?? '', corrected]) };
}

/** What people changed in the summaries so far. A summary that was written again has handed its edits on. */
function editsSoFar(standing: ApplicableCompaction[], corrections: FittingInput['corrections']): SummaryEdit[] {
  const edits = new Map(standing.at(-1)?.compaction.recipe.edits?.map((edit) => [edit.summaryId, edit]));
  for (const { compaction } of standing) {
    const { id, coveredMessages, summary } = compaction.shown;
    const corrected = corrections?.get(id);
    if (corrected !== undefined) edits.set(id, editOf(id, coveredMessages, summary, corrected));
  }
  return [...edits.values()].sort((a, b) => a.covers - b.covers);
}

/** Fits one history into a window. Each method is a step that shrinks it, and `view` is what would be sent now. */
export class Fitting {
  readonly input: FittingInput;
  readonly fixed: FixedTokens;
  readonly calibration: Calibration;
  readonly budget: Budget;
  state!: ContextState;
  standing: ApplicableCompaction[] = [];
  inForce?: ApplicableCompaction;
  view!: View;

  /** With `limit`, it plans as if the window were that small. */
  constructor(input: FittingInput, limit = input.window) {
    const { history, request, state, settings, model } = input;
    this.input = input;
    this.fixed = input.fixed ?? fixedTokens(history, request);
    this.calibration = calibrationFor(state, model, input.window);
    this.budget = budgetFor({
      window: limit,
      settings,
      maxOutputTokens: request.maxOutputTokens,
      fixed: this.fixed.system + this.fixed.tools + history.counter.perRequest,
      ruleTokens: projectRuleTokens(history),
      calibration: this.calibration,
    });
    this.update(state);
  }

  /** Our count of the whole request. */
  get tokens(): number {
    return this.budget.fixed + this.view.tokens;
  }

  get usage(): ContextUsage {
    const { history, request, window } = this.input;
    return usageOf(history, this.view, request, { fixed: this.fixed, window, calibration: this.calibration });
  }

  update(state: ContextState): void {
    this.state = state;
    const { history, corrections } = this.input;
    this.standing = applicableCompactions(state, history.body);
    this.inForce = this.standing.at(-1);
    this.view = viewOf(history, state, this.inForce, corrections?.get(this.inForce?.compaction.shown.id ?? ''));
  }

  plan(budget = this.budget): Plan | undefined {
    return planCompaction(this.input.history, this.view, this.inForce?.cut ?? 0, budget);
  }

  /** Shortens texts in the turns that no compaction can take, until those fit in `tokens`. */
  shortenLast(kinds: TextKind[], tokens: number): void {
    const { history } = this.input;
    const last = history.body.slice(cutPoints(history.body).at(-1) ?? 0);
    this.update({ ...this.state, trims: trimToFit(history, last, this.state.trims, kinds, tokens) });
  }

  /** Shortens texts in any turn that is shown, until the whole request fits in `tokens`. */
  shortenShown(kinds: TextKind[], tokens: number): void {
    const { history } = this.input;
    const shown = history.body.slice(this.inForce?.cut ?? 0);
    const free = tokens - this.budget.fixed - this.view.summary.reduce((sum, message) => sum + message.tokens, 0);
    this.update({ ...this.state, trims: trimToFit(history, shown, this.state.trims, kinds, free) });
  }

  /** Writes the summary in force again if it was written with other pins, facts or corrections. */
  async followInputs(): Promise<void> {
    if (!this.inForce) return;
    const { compaction, cut } = this.inForce;
    const { tokens, inputsHash, instructions } = compaction.recipe;
    if (inputsHash === summaryInputs(this.input, this.standing, cut).hash) return;
    await this.compact({ cut, summaryTokens: tokens }, compaction.shown.trigger, instructions);
  }

  async compact(
    { cut, summaryTokens }: Omit<Plan, 'tokensAfter'>,
    trigger: Compaction['trigger'],
    instructions?: string,
  ): Promise<void> {
    const { history, request, summariser, checker, corrections, redact = async (value) => value, now } = this.input;
    const previous = this.inForce?.compaction;
    const isRewrite = this.inForce?.cut === cut;
    const coveredTurns = history.body.slice(0, cut);
    const identities = coveredTurns.flatMap(({ originals }) => originals);
    const { pins, facts, memoryId, hash: inputsHash } = summaryInputs(this.input, this.standing, cut);
    const edits = editsSoFar(this.standing, corrections);
    const redacted = async (turns: Turn[]): Promise<Original[]> =>
      (await mapInSlices(turns, (turn) => redact({ said: originalsOf(history.format, [turn]) }))).flatMap(
        ({ said }) => said,
      );
    const summaryRequest: SummaryRequest = {
      covered: await redacted(coveredTurns),
      later: await redacted(history.body.slice(cut)),
      ...(await redact({ pins })),
      segments: !previous || (instructions && instructions !== previous.recipe.instructions) ? [] : previous.segments,
      instructions,
      tokens: summaryTokens,
      count: history.counter.text,
      ...{ facts, edits, memoryId, summariser, checker },
      signal: request.signal,
    };
    const { text, segments, ...outcome } = await (this.input.write?.(summaryRequest, history.counter.encoding) ??
      writeSummary(summaryRequest));
    const pause = timeSlicer();
    const hash = String(prefixHashes(identities, [identities.length]).get(identities.length));
    await pause();
    const tokensBefore = isRewrite && previous ? previous.shown.tokensBefore : this.calibration.toProvider(this.tokens);
    const shown: Compaction = {
      id: hashJson([hash, text]).slice(0, 16),
      summary: text,
      coveredMessages: identities.length,
      firstMessageId: String(identities[0]?.id),
      lastMessageId: String(identities.at(-1)?.id),
      trigger,
      ...outcome,
      tokensBefore,
      tokensAfter: 0,
      createdAt: new Date(now).toISOString(),
    };
    const recipe = {
      tokens: summaryTokens,
      ruleTokens: projectRuleTokens(history) > 0 ? this.budget.rules : undefined,
      inputsHash,
      instructions,
      edits,
    };
    const made: StoredCompaction = { shown, hash, segments, recipe };
    const stillShown = new Set(history.body.slice(cut).map(trimKey));
    const compactions = [...this.state.compactions.filter((earlier) => earlier.hash !== hash), made];
    // Its result is kept, so this splits the update's work in two.
    applicableCompactions({ ...this.state, compactions }, history.body);
    await pause();
    this.update({
      ...this.state,
      compactions,
      trims: Object.fromEntries(Object.entries(this.state.trims).filter(([key]) => stillShown.has(key))),
      undoneAt: undefined,
    });
    shown.tokensAfter = this.calibration.toProvider(this.tokens);
  }
}
