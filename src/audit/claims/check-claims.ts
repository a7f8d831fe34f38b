import { evidenceAt, rankPassages } from '../evidence/find-evidence.ts';
import { Originals, termsOf } from '../evidence/originals.ts';
import type { AuditTools, CheckedClaims, Claim, SourceMessage } from '../types.ts';
import { detailsOf } from './details.ts';
import { splitClaims } from './split-claims.ts';

/** Holds each claim of a summary against the messages that it replaced. */
export async function checkClaims(
  messages: SourceMessage[],
  summary: string,
  tools: AuditTools,
): Promise<CheckedClaims> {
  const originals = await Originals.of(messages, tools.signal);
  const claims = splitClaims(summary).map((claim): Claim => {
    const { text, start } = claim;
    const evidence = rankPassages(originals, text, 3).map((place) => evidenceAt(originals, place));
    const isAbsent = (term: string): boolean => originals.placesOf(term).length === 0;
    const missing = detailsOf(claim).find((detail) => [...termsOf(detail.text)].some(isAbsent));
    const terms = [...termsOf(text)];
    const found = { text, start, end: start + text.length, confidence: 0.6, evidence };
    if (missing) return { ...found, verdict: 'unsupported', reason: `The originals do not have "${missing.text}".` };
    if (terms.filter(isAbsent).length <= terms.length / 2) return { ...found, verdict: 'supported' };
    return { ...found, verdict: 'unsupported', reason: 'Nothing in the originals speaks of this.' };
  });
  tools.onProgress?.({ done: claims.length, total: claims.length });
  const faithful = claims.every(({ verdict }) => verdict === 'supported');
  return { claims, faithful, score: faithful ? 0.6 : 0.4, checks: ['evidence', 'exact'] };
}
