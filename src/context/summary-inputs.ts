import { hashJson } from '../support/hash.ts';
import type { FittingInput } from './fitting.ts';
import type { Standing } from './state.ts';
import { editOf, type SummaryEdit } from './summary/summary-edits.ts';
import type { SummaryRequest } from './summary/types.ts';

export type SummaryInputs = Pick<SummaryRequest, 'pins' | 'facts' | 'memoryId'> & { hash: string };

/** What shapes the summary of the turns before `cut`, apart from those turns. When `hash` changes, it is out of date. */
export function summaryInputs(input: FittingInput, standing: Standing[], cut: number): SummaryInputs {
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
export function editsSoFar(standing: Standing[], corrections: FittingInput['corrections']): SummaryEdit[] {
  const edits = new Map(standing.at(-1)?.compaction.recipe.edits?.map((edit) => [edit.summaryId, edit]));
  for (const { compaction } of standing) {
    const { id, coveredMessages, summary } = compaction.shown;
    const corrected = corrections?.get(id);
    if (corrected !== undefined) edits.set(id, editOf(id, coveredMessages, summary, corrected));
  }
  return [...edits.values()].sort((a, b) => a.covers - b.covers);
}
