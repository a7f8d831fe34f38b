import { asObject, asString } from '../../dist/transcripts/input/json.js';
import type { Message } from '../../dist/transcripts/types.js';
import { partsOf } from './plant.ts';

export interface NamedPath {
  path: string;
  isChanged: boolean;
}

/** Whether a list, as JSON, has this text word for word. */
export function holds(list: string, text: string): boolean {
  return list.includes(JSON.stringify(text).slice(1, -1));
}

/** The files that calls name in a path argument or a patch header. It does not use the product's finder. */
export function namedPaths(messages: Message[]): NamedPath[] {
  const paths = new Map<string, boolean>();
  for (const part of messages.flatMap(partsOf)) {
    if (part.type !== 'tool-call') continue;
    const { file_path, path } = asObject(part.input);
    const named = asString(file_path ?? path);
    if (named && /\.\w+$/.test(named)) paths.set(named, paths.get(named) || /edit|write/i.test(part.toolName));
    for (const [, patched = ''] of JSON.stringify(part.input).matchAll(/\*\*\* (?:Add|Update) File: ([^\\"]+)/g)) {
      paths.set(patched, true);
    }
  }
  return Array.from(paths, ([path, isChanged]) => ({ path, isChanged }));
}
