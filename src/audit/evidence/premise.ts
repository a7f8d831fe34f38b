import type { Originals } from './originals.ts';

const ROLES: Record<string, string> = { user: 'User', assistant: 'Assistant', system: 'System', tool: 'Tool' };
/** A passage shorter than this, such as "Yes, do that", means little without its neighbours. */
const SHORT = 80;

/** The best of the ranked passages that fit in `size` characters, as a dialogue in the order it was said. */
export function premiseOf(originals: Originals, ranked: number[], size: number, claim: string): string {
  const chosen = new Set<number>();
  let left = size;
  const take = (place: number): void => {
    const length = originals.passages[place]?.text.length;
    if (length === undefined || chosen.has(place) || length > left) return;
    chosen.add(place);
    left -= length;
  };
  const takeBeside = (place: number): void => [place + 1, place - 1].forEach(take);
  if (originals.length <= size) for (const place of originals.passages.keys()) take(place);
  for (const place of ranked) {
    take(place);
    if (chosen.has(place) && originals.at(place).text.length < SHORT) takeBeside(place);
  }
  [...chosen].forEach(takeBeside);
  // A lone speaker may be a document, which has no voice. It is named when the claim is about what they said.
  const [first = ''] = originals.speakers;
  const isVoiceless = originals.speakers.size === 1 && !claim.toLowerCase().includes(first.toLowerCase());
  let last: string | undefined;
  const lines = [...chosen]
    .sort((a, b) => a - b)
    .map((place) => {
      const { speaker, text } = originals.at(place);
      const isNamed = speaker === last || text.startsWith(speaker) || isVoiceless;
      last = speaker;
      return isNamed ? text : `${ROLES[speaker] ?? speaker}: ${text}`;
    });
  return lines.join(' ').replace(/[*`]+/g, '').replace(/\s+/g, ' ');
}
