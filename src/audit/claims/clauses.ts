import { clausesOf } from '../../transcripts/statements/sentences.ts';

const MIN_CLAUSE = 45;
const MAX_CLAUSE = 110;
const JOINT = / (?=(?:and|but|while|because|which|although|whereas|plus|so that|as well as) )/;

/** A long sentence in parts that can be checked one by one. A model overlooks one wrong word among forty right ones. */
export function partsOf(sentence: string): string[] {
  const pieces = clausesOf({ text: sentence, start: 0 }).flatMap(({ text }) =>
    text.length > MAX_CLAUSE ? text.split(JOINT) : [text],
  );
  const parts: string[] = [];
  for (const piece of pieces) {
    const last = parts.at(-1);
    if (last && (last.length < MIN_CLAUSE || piece.length < MIN_CLAUSE / 2)) parts[parts.length - 1] = `${last} ${piece}`;
    else parts.push(piece);
  }
  return parts.map((part) => part.replace(/^(?:and|but|while|plus) /, '').replace(/[,;:.]?$/, '.'));
}
