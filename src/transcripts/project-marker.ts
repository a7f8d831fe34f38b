import { asObject } from './input/json.ts';

/** The path in an editor's URI, whichever system wrote it. A plain path stays as it is. */
export function pathOfUri(uri: unknown): string | undefined {
  if (typeof uri !== 'string' || uri === '') return undefined;
  const path = /^[\w+.-]{2,}:\/\/[^/]*(\/.*)$/.exec(uri)?.[1];
  if (path === undefined) return uri;
  // Unlike `decodeURIComponent`, this leaves a stray percent sign as it is.
  const unescaped = new URLSearchParams(`=${path.replace(/[+&]/g, encodeURIComponent)}`).get('');
  return unescaped?.replace(/^\/(?=[a-z]:)/i, '');
}

/**
 * The sessions of Gemini CLI, Copilot Chat and Cline's CLI name no project. A file near them does.
 * `readText` takes a path with forward slashes, and may throw.
 */
export async function projectNear(
  path: string,
  readText: (path: string) => Promise<string>,
): Promise<string | undefined> {
  const folders = path.split(/[\\/]/).slice(0, -1);
  const read = (levelsUp: number, name: string): Promise<string> =>
    readText([...folders.slice(0, folders.length - levelsUp), name].join('/'));
  const folderIn = (text: Promise<string>, field: string): Promise<string | undefined> =>
    text.then((json) => pathOfUri(asObject(JSON.parse(json))[field])).catch(() => undefined);
  if (folders.at(-1) === 'chatSessions') return folderIn(read(1, 'workspace.json'), 'folder');
  if (path.endsWith('.messages.json')) return folderIn(read(0, `${folders.at(-1)}.json`), 'cwd');
  // Gemini CLI's subagents lie one folder deeper.
  const levelsUp = [1, 2].find((level) => folders.at(-level) === 'chats');
  if (levelsUp === undefined) return undefined;
  return (await read(levelsUp, '.project_root').catch(() => '')).trim() || undefined;
}
