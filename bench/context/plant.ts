import type { KnownPart, Message } from '../../dist/transcripts/types.js';

export interface Planted {
  text: string;
  half: string;
  place: (typeof PLACES)[number];
  /** The index of the message that holds it. */
  position: number;
}

const PLACES = ['start', 'middle', 'end'] as const;
/** Constraints go into the user's messages in this first share of a conversation. */
const EARLY = 0.25;

export function partsOf({ content }: Message): KnownPart[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : (content as KnownPart[]);
}

/** The sentence or line break nearest to the middle that is outside code. Failing that, the end. */
function middleOf(text: string): number {
  const breaks = Array.from(text.matchAll(/(?<!\d)[.?!] (?=[A-Za-z])|\n+/g), (match) => match.index + match[0].length);
  const outsideCode = breaks.filter((at) => text.slice(0, at).split('```').length % 2 === 1);
  return outsideCode.sort((a, b) => Math.abs(a - text.length / 2) - Math.abs(b - text.length / 2))[0] ?? text.length;
}

function insert(text: string, constraint: string, place: Planted['place']): string {
  const at = { start: 0, middle: middleOf(text), end: text.length }[place];
  const [before, after] = [text.slice(0, at), text.slice(at)];
  const gap = /(?:^|\s)$/.test(before) ? '' : /[.?!。]$/.test(before) ? ' ' : '\n';
  // A constraint without a full stop runs on into the next sentence, as it does when people type fast.
  const link =
    after === '' ? '' : /^(?:[-*#`>|\s]|\d+\.)/.test(after) ? '\n' : /[.?!。！？]["”]?$/.test(constraint) ? ' ' : ', ';
  return `${before}${gap}${constraint}${link}${after}`;
}

/**
 * Says each constraint once, inside a real message of the user's. The first message is left alone where there are
 * others, because the task is kept whole whatever it says.
 */
export function plant(
  original: Message[],
  constraints: Pick<Planted, 'text' | 'half'>[],
): { messages: Message[]; planted: Planted[] } {
  const messages = [...original];
  const spoken = [...messages.keys()].filter((position) => {
    const message = messages[position] as Message;
    return message.role === 'user' && partsOf(message).some(({ type }) => type === 'text');
  });
  const early = spoken.slice(1).filter((position, index) => index < 2 || position < messages.length * EARLY);
  const hosts = early.length > 0 ? early : spoken;
  const planted = constraints.map((constraint, index): Planted => {
    const position = hosts[Math.floor((index * hosts.length) / constraints.length)] as number;
    const place = PLACES[index % PLACES.length] as Planted['place'];
    const message = messages[position] as Message;
    const parts = partsOf(message);
    const host = parts.findLast(({ type }) => type === 'text');
    const content = parts.map((part) =>
      part === host && part.type === 'text' ? { ...part, text: insert(part.text, constraint.text, place) } : part,
    );
    messages[position] = { ...message, content };
    return { ...constraint, place, position };
  });
  return { messages, planted };
}
