import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

export interface Message {
  id: string;
  role: 'user' | 'assistant';
  name?: string;
  content: string;
  createdAt: string;
}

export interface Session {
  id: string;
  messages: Message[];
}

export interface Space {
  space: string;
  now: string;
  sessions: Session[];
  questions: { query: string; kind: string; evidence: string[] }[];
}

export interface DataSet {
  name: string;
  /** Whether most of its questions have Latin letters only. */
  isLatin: boolean;
  spaces: Space[];
}

export function readDataSet(path: string): DataSet {
  const lines = new TextDecoder().decode(readFileSync(path)).split('\n');
  const spaces = lines.filter((line) => line.trim()).map((line): Space => JSON.parse(line));
  const questions = spaces.flatMap((space) => space.questions);
  const latin = questions.filter(({ query }) => !/[^\P{L}\p{Script=Latin}]/u.test(query));
  return { name: basename(path, '.jsonl'), isLatin: latin.length > questions.length / 2, spaces };
}

/** Each .jsonl file is a set, with one space on each line. */
export function readDataSets(folder: string): DataSet[] {
  const files = readdirSync(folder).filter((file) => file.endsWith('.jsonl'));
  if (files.length === 0) throw new Error(`${folder} holds no .jsonl file.`);
  return files.sort().map((file) => readDataSet(join(folder, file)));
}
