import { randomInt, randomLcg } from 'd3-random';
import type { Message } from '../data-sets.ts';
import type { RealPassage } from './workload.ts';

export interface MadeMessage extends Message {
  /** Its place in the corpus, from 0. */
  number: number;
  /** The real passages that its sentences came from, and how many characters each gave. */
  sources: { passage: number; weight: number }[];
}

export const SPACE = 'bench';
export const NOW = '2025-01-01T00:00:00Z';

const HISTORY_MINUTES = 3 * 365 * 24 * 60;
const MAX_CHARACTERS = 480;
/** A session draws on passages that lie this close together, so that it has a topic. */
const TOPIC_WIDTH = 400;
const MAX_ATTEMPTS = 1000;

/**
 * Sessions of `size` distinct messages in all. Each message joins sentences from two or three real passages.
 * A seed always gives the same ones, and a smaller corpus is the start of a larger one.
 */
export function* makeSessions(
  passages: RealPassage[],
  size: number,
  seed = 1,
): Generator<{ id: string; messages: MadeMessage[] }> {
  const randomBelow = randomInt.source(randomLcg(seed));
  const below = (limit: number): number => randomBelow(limit)();
  const seen = new Set<string>();
  const compose = (topic: number): Pick<MadeMessage, 'content' | 'name' | 'sources'> => {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const parts = Array.from({ length: 2 + below(2) }, () => {
        const passage = (topic + below(TOPIC_WIDTH)) % passages.length;
        const { sentences, name } = passages[passage] as RealPassage;
        return { passage, name, sentence: sentences[below(sentences.length)] as string };
      });
      const content = parts.map(({ sentence }) => sentence).join(' ');
      if (content.length > MAX_CHARACTERS || seen.has(content)) continue;
      seen.add(content);
      const sources = parts.map(({ passage, sentence }) => ({ passage, weight: sentence.length }));
      return { content, name: parts[0]?.name, sources };
    }
    throw new Error(`The sets hold too little text for ${size} distinct messages.`);
  };
  for (let first = 0; first < size; ) {
    const topic = below(passages.length);
    const start = Date.parse(NOW) - (60 + below(HISTORY_MINUTES)) * 60_000;
    const messages = Array.from(
      { length: Math.min(20 + below(41), size - first) },
      (_, turn): MadeMessage => ({
        id: String(first + turn),
        number: first + turn,
        role: turn % 2 ? 'assistant' : 'user',
        createdAt: new Date(start + turn * 60_000).toISOString(),
        ...compose(topic),
      }),
    );
    yield { id: `generated-session-${seed}-${first}`, messages };
    first += messages.length;
  }
}

export function* makeMessages(passages: RealPassage[], size: number, seed = 1): Generator<MadeMessage> {
  for (const session of makeSessions(passages, size, seed)) yield* session.messages;
}

/** The fields that the service takes. */
export function plainMessage({ id, role, name, content, createdAt }: Message): Message {
  return { id, role, name, content, createdAt };
}
