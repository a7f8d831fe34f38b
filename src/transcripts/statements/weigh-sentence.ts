import { ASKING, PASSING } from './passing-cues.ts';
import { clausesOf, type Span, stretch } from './sentences.ts';
import { type Cue, PERSISTENCE, PROHIBITION, STANDING } from './standing-cues.ts';
import { plain, spokenLength } from './words.ts';

export interface Weighed extends Span {
  /** In log-odds. */
  evidence: number;
}

/** A plain statement with no cue either way is a little less likely than not to matter later. */
const PRIOR = -1;
const QUESTION = -3.5;
/** A part of a sentence is mostly background to the rest of it. */
const FRAGMENT = -1;
/** Up to this length a sentence is quoted whole, so that no condition is cut from its rule. */
const SHORT = 200;

function sum(cues: Cue[], text: string): number {
  return cues.reduce((total, [weight, pattern]) => (pattern.test(text) ? total + weight : total), 0);
}

function evidenceOf(text: string, isQuestion: boolean): number {
  const words = plain(text);
  // "Could you stop using emojis?" only looks like a question.
  const isPoliteRule = /\b(?:can|could|would|will) (?:you|we)\b/.test(words) && isRuleLike(words);
  // Cues pile up by chance in a long text.
  const dilution = Math.min(1, Math.sqrt(120 / spokenLength(text)));
  const mood = isQuestion && !isPoliteRule ? QUESTION : 0;
  return PRIOR + mood + sum(STANDING, words) * dilution + sum(PASSING, words);
}

function isRuleLike(words: string): boolean {
  return (
    PROHIBITION.test(words) ||
    PERSISTENCE.test(words) ||
    /\b(?:you|we) (?:please )?(?:keep|stick|call me)\b/.test(words)
  );
}

export function isQuestion(sentence: string): boolean {
  return /[?？][!"'”)*]{0,3}$/.test(sentence) || (!/[.。!！]$/.test(sentence) && ASKING.test(plain(sentence)));
}

/** The stretches of a sentence that neither ask nor narrate. */
function statingRuns(text: string, sentence: Span): Span[] {
  const clauses = clausesOf(sentence);
  const runs: Span[] = [];
  let first: Span | undefined;
  let isAsking = false;
  for (const [index, clause] of clauses.entries()) {
    const words = plain(clause.text);
    // A question runs on over its commas, unless a rule breaks in.
    isAsking = ASKING.test(words) || words.endsWith('?') || (isAsking && sum(STANDING, words) < 1.5);
    if (isAsking || sum(PASSING, words) < 0) first = undefined;
    else {
      if (first) runs.pop();
      first ??= clause;
      runs.push(stretch(text, first, clauses[index] ?? clause));
    }
  }
  return runs.filter((run) => run.text !== sentence.text);
}

/** What may be quoted of one sentence of `text`: all of it, or the clauses that stand out of a long one. */
export function weighSentence(text: string, sentence: Span): { whole: Weighed; parts: Weighed[] } {
  const evidence = evidenceOf(sentence.text, isQuestion(sentence.text));
  const parts = statingRuns(text, sentence)
    .map((run) => ({ ...run, evidence: evidenceOf(run.text, false) + FRAGMENT }))
    .filter((run) => run.evidence > evidence);
  return { whole: { text: sentence.text, start: sentence.start, evidence }, parts };
}

export function isShort(sentence: Span): boolean {
  return spokenLength(sentence.text) <= SHORT;
}
