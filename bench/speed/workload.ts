import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import { loadSettings } from '../../dist/store/settings.js';
import { hashJson } from '../../dist/support/hash.js';
import { type Message, readDataSets } from '../data-sets.ts';
import { spread } from '../statistics.ts';

export interface RealPassage {
  sentences: string[];
  name?: string;
}

/** What every step shares. It is plain JSON, so that a child process can be given it. */
export interface Workload {
  /** Holds all that is built from these passages with this model. */
  folder: string;
  model: string;
  passages: RealPassage[];
  /** No question is in two groups, so that no measurement finds its answers cached. */
  queries: { warmUp: string[]; idle: string[]; second: string[]; busy: string[] };
}

const POOL_SIZE = 6000;
const PASSAGE_CHARACTERS = 480;
const MIN_QUESTIONS = 40;

function passagesOf({ content, name }: Message): RealPassage[] {
  const passages: RealPassage[] = [];
  let length = Infinity;
  for (const piece of content.split(/(?<=[.!?])\s|\n/)) {
    const sentence = piece.trim();
    if (!/\p{L}{2}/u.test(sentence) || sentence.length > PASSAGE_CHARACTERS) continue;
    length += sentence.length + 1;
    if (length > PASSAGE_CHARACTERS) {
      passages.push({ sentences: [], name });
      length = sentence.length;
    }
    passages.at(-1)?.sentences.push(sentence);
  }
  return passages;
}

export function loadWorkload(data: string, root: string, chosenModel?: string): Workload {
  const spaces = readDataSets(data).flatMap((set) => (set.isLatin ? set.spaces : []));
  const messages = spaces.flatMap((space) => space.sessions).flatMap((session) => session.messages);
  const passages = spread(messages.flatMap(passagesOf), POOL_SIZE);
  const questions = [...new Set(spaces.flatMap((space) => space.questions).map(({ query }) => query))];
  if (questions.length < MIN_QUESTIONS) throw new Error(`${data} needs ${MIN_QUESTIONS} questions in Latin script.`);
  shuffler(randomLcg(1))(questions);
  const group = (quarter: number): string[] => questions.filter((_, index) => index % 4 === quarter).slice(0, 200);
  const queries = { warmUp: group(0), idle: group(1), second: group(2), busy: group(3) };
  const { model } = loadSettings({ model: chosenModel });
  const folder = resolve(root, `speed-${hashJson([model, passages, queries]).slice(0, 8)}`);
  mkdirSync(folder, { recursive: true });
  return { folder, model, passages, queries };
}

/** So many generated passages, or the real sessions. */
export type Corpus = number | 'sessions';

export function pathFor({ folder }: Workload, corpus: Corpus, part: 'data' | 'peer.sqlite' | 'exact.json'): string {
  return join(folder, `${corpus}-${part}`);
}
