import type { Turn } from './history.ts';
import { prefixHashes } from './identity.ts';
import type { SummaryEdit } from './summary/summary-edits.ts';
import type { Segment } from './summary/types.ts';
import type { Trim } from './trims.ts';
import type { Compaction } from './types.ts';

export interface StoredCompaction {
  shown: Compaction;
  /** Of the originals that it covers. It applies only to a history that starts with them. */
  hash: string;
  segments: Segment[];
  /** What it was written with, so that it can be written again when pins, facts or corrections change. */
  recipe: { tokens: number; ruleTokens?: number; inputsHash: string; instructions?: string; edits?: SummaryEdit[] };
}

/** All that a conversation's context remembers between calls. It is plain JSON. */
export interface ContextState {
  version: 1;
  /** Oldest first. Those of another branch stay, since the caller may go back to it. */
  compactions: StoredCompaction[];
  /** By `trimKey`. */
  trims: Record<string, Trim>;
  /** When the history reached each length. Kept only for pruning. */
  arrivals: { length: number; at: number }[];
  /** The list that was returned last. */
  sent?: {
    /** Changes whenever that list changes anywhere but at its end. */
    edits: string;
    /** Thinking in the turns before this one was made under another prefix. */
    staleBefore: number;
    /** Stands for the reminders in it. A new one is no edit, but the loss of one is. */
    reminders?: string;
    length: number;
    estimate: number;
    /** The tools' part of `estimate`. */
    tools?: number;
    model?: string;
    at: number;
  };
  /** The provider's count of a list, beside ours. */
  reported?: { estimate: number; tokens: number; model?: string; refused?: true };
  /** A window that the provider named in an overflow error. It lapses when the caller names another. */
  learnedWindow?: { tokens: number; inPlaceOf: number; model?: string; replacesGuess?: true };
  /** How many originals there were when the user undid a compaction. */
  undoneAt?: number;
}

export function emptyState(): ContextState {
  return { version: 1, compactions: [], trims: {}, arrivals: [] };
}

/** With the text that a person put in its summary's place, if any. */
export function withCorrection(shown: Compaction, corrections: ReadonlyMap<string, string> | undefined): Compaction {
  const summary = corrections?.get(shown.id);
  return summary === undefined ? shown : { ...shown, summary, corrected: true };
}

/** A compaction that matches the history, and the index of the first turn after it. */
export interface ApplicableCompaction {
  compaction: StoredCompaction;
  cut: number;
}

/** One call asks several times, and each answer hashes the history. Neither list is ever changed in place. */
const lastMatch = new WeakMap<Turn[], { compactions: StoredCompaction[]; applicable: ApplicableCompaction[] }>();

/** The compactions whose messages are still the start of the history. The last is in force. */
export function applicableCompactions({ compactions }: ContextState, body: Turn[]): ApplicableCompaction[] {
  if (compactions.length === 0) return [];
  const known = lastMatch.get(body);
  const applicable = known?.compactions === compactions ? known.applicable : matchCompactions(compactions, body);
  lastMatch.set(body, { compactions, applicable });
  return [...applicable];
}

function matchCompactions(compactions: StoredCompaction[], body: Turn[]): ApplicableCompaction[] {
  const originals = body.flatMap((turn) => turn.originals);
  const hashes = prefixHashes(
    originals,
    compactions.map(({ shown }) => shown.coveredMessages),
  );
  const cuts = new Map<number, number>();
  let before = 0;
  for (const [index, turn] of body.entries()) {
    // A result whose call is covered would be an orphan.
    if (turn.role !== 'tool' && !turn.isJoined) cuts.set(before, index);
    before += turn.originals.length;
  }
  return compactions.flatMap((compaction) => {
    const { coveredMessages } = compaction.shown;
    const cut = cuts.get(coveredMessages);
    return cut !== undefined && hashes.get(coveredMessages) === compaction.hash ? { compaction, cut } : [];
  });
}
