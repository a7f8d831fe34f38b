import type { CheckedClaims, Claim } from '../types.ts';
import { FIRM, opposite } from './objection.ts';

/** A long, honest summary has a few claims that count or conclude, and so stand nowhere in the originals. */
const CLAIMS_PER_DOUBT = 8;

/** A summary is unfaithful when one claim is surely wrong, or at least one in eight is in doubt. */
export function overall(claims: Claim[]): Pick<CheckedClaims, 'faithful' | 'score'> {
  const doubts = claims
    .map(({ verdict, confidence }) => (verdict === 'supported' ? opposite(confidence) : confidence))
    .sort((a, b) => b - a);
  const [worst = 0] = doubts;
  const doubt = worst >= FIRM ? worst : (doubts[Math.ceil(claims.length / CLAIMS_PER_DOUBT) - 1] ?? 0);
  return { faithful: doubt < 0.5, score: opposite(doubt) };
}
