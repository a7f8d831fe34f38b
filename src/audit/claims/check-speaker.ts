import { findWording } from '../evidence/find-wording.ts';
import type { Inquiry } from './inquiry.ts';
import type { Objection } from './objection.ts';

const REPORT =
  /^\W{0,4}(?:the )?(\p{L}+(?: \p{L}+)??) (?:then |also |explicitly )?(?:said|says|wrote|suggest(?:ed|s)|propose[ds]|recommend(?:ed|s)|promise[ds]|offer(?:ed|s)|asked|asks)\b|^(\p{sc=Han}{2,4}?)(?:说|建议|提出|要求)/iu;
const ROLES: Record<string, string> = { 用户: 'user', 助手: 'assistant' };
const THEIR_WORDS = 0.85;
const NOT_THEIR_WORDS = 0.25;
const MIN_TERMS = 3;

/** "Ann said …", where only someone else said it. */
export function checkSpeaker(inquiry: Inquiry): Objection[] {
  const { originals, claim, ranked, details } = inquiry;
  const [report = '', english, chinese] = REPORT.exec(claim.text) ?? [];
  const name = (english ?? chinese ?? '').toLowerCase();
  const speaker = [...originals.speakers].find((each) => each.toLowerCase() === (ROLES[name] ?? name));
  if (!speaker || originals.speakers.size < 2) return [];
  const isTheirs = (place: number): boolean => originals.at(place).speaker === speaker;
  const objection = (place: number, doubt: number): Objection[] => {
    const reason = `These are the words of ${originals.at(place).speaker}, not of ${speaker}.`;
    return [{ verdict: 'contradicted', doubt, reason, place }];
  };
  const quotation = details.find(({ kind, text }) => kind === 'quotation' && text.includes(' '));
  const quoted = quotation ? findWording(originals, quotation.text).map(({ place }) => place) : [];
  // An answer to a tool's question comes back as its result.
  if (quoted.some((place) => isTheirs(place) || originals.at(place).isTool)) return [];
  if (quoted[0] !== undefined) return objection(quoted[0], 0.85);
  const rest = inquiry.termsBesides(report);
  const place = ranked.find((at) => !originals.at(at).isTool && inquiry.cover([at], 0, rest) >= THEIR_WORDS);
  if (place === undefined || rest.length < MIN_TERMS) return [];
  const theirs = rest.flatMap((term) => originals.placesOf(term).filter(isTheirs));
  return theirs.some((at) => inquiry.cover([at], 0, rest) > NOT_THEIR_WORDS) ? [] : objection(place, 0.8);
}
