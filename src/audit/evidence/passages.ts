import { safeCut } from '../../support/text.ts';
import { joinText, messageText } from '../../transcripts/message-text.ts';
import type { SourceMessage } from '../types.ts';

/** A few sentences or lines of one speaker. */
export interface Passage {
  message: SourceMessage;
  /** All of the message's text, of which `text` is the part at `start`. */
  whole: string;
  start: number;
  text: string;
  /** A name where there is one, and otherwise the role. */
  speaker: string;
  /** It is part of a tool call or its result. */
  isTool: boolean;
}

const SIZE = 260;
/** Places to cut, best first. */
const BREAKS = [/\n|[.!?]["')\]]?\s|[。！？]/g, /[,;]\s|[，；、]/g, /\s/g];
const LABEL =
  /(?<=^|\n|[.!?] )(?:\*\*)?(\p{Lu}[\p{L}'-]{0,20}(?: [\p{Lu}\d][\p{L}\d]{0,20}){0,2}|\p{sc=Han}{1,5})(?:\*\*)?(?::(?:\*\*)?\s|：)/gu;

interface Turn {
  start: number;
  speaker: string;
}

/** A whole dialogue may come as one message, with a name before each turn. Then some name comes back. */
function turnsOf(speech: string, speaker: string): Turn[] {
  const turns = Array.from(speech.matchAll(LABEL), (match) => ({ start: match.index, speaker: String(match[1]) }));
  const names = new Set(turns.map((turn) => turn.speaker)).size;
  const isDialogue = names > 1 && (turns.length > names || turns[0]?.start === 0) && Number(turns[0]?.start) < SIZE;
  return [{ start: 0, speaker }, ...(isDialogue ? turns : [])];
}

function nextCut(whole: string, start: number, end: number): number {
  if (end - start <= SIZE) return end;
  const from = start + SIZE / 4;
  const window = whole.slice(from, start + SIZE);
  for (const pattern of BREAKS) {
    const last = [...window.matchAll(pattern)].at(-1);
    if (last) return from + last.index + last[0].length;
  }
  return safeCut(whole, start + SIZE);
}

export function* passagesOf(message: SourceMessage): Generator<Passage> {
  const parts = messageText(message);
  const whole = joinText(parts);
  const turns = turnsOf(parts.speech, message.name ?? message.role);
  turns.push({ start: parts.speech.length, speaker: message.role });
  for (const [index, { start: first, speaker }] of turns.entries()) {
    const end = turns[index + 1]?.start ?? whole.length;
    for (let start = first, cut = first; start < end; start = cut) {
      cut = nextCut(whole, start, end);
      const piece = whole.slice(start, cut);
      const text = piece.trim();
      const isTool = index === turns.length - 1;
      if (text) yield { message, whole, start: cut - piece.trimStart().length, text, speaker, isTool };
    }
  }
}
