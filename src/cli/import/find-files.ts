import { readdir, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { discoverSources } from '../../ingest/import/discover.ts';
import { messageOf } from '../../support/problem.ts';
import { mayBeTranscript, SKIPPED_FOLDERS } from '../../transcripts/file-names.ts';
import { formatBytes, formatCount } from '../terminal/format.ts';
import { table } from '../terminal/layout.ts';
import { fail, tell } from '../terminal/output.ts';

export interface FoundFile {
  path: string;
  bytes: number;
  modifiedAt: number;
  /** The user named it, rather than a folder that holds it. */
  isNamed: boolean;
  /** Of a store that holds many sessions, the only one to read. */
  sessionId?: string;
}

async function* walk(path: string, isNamed: boolean, visited: Set<string>): AsyncGenerator<FoundFile> {
  try {
    const info = await stat(path);
    if (!info.isFile() && !info.isDirectory()) {
      // A pipe cannot be sent twice, and one that nobody writes to would block for ever.
      if (isNamed) fail(`${path}: This is a pipe or a device. Save its content to a file, and import that.`);
      return;
    }
    const isWanted = info.isDirectory() || isNamed || mayBeTranscript(path);
    if (!isWanted || visited.size === visited.add(await realpath(path)).size) return;
    if (!info.isDirectory()) return yield { path, bytes: info.size, modifiedAt: info.mtimeMs, isNamed };
    for (const name of await readdir(path)) {
      if (!SKIPPED_FOLDERS.has(name)) yield* walk(join(path, name), false, visited);
    }
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    // In a folder, a missing file is a dangling link, or one that its agent has just cleaned up.
    if (isNamed || !isMissing) fail(`${path}: ${isMissing ? 'There is no such file or folder.' : messageOf(error)}`);
  }
}

async function discover(): Promise<string[]> {
  const sources = await discoverSources(process.env, homedir());
  const found = sources.filter(({ files }) => files.length > 0);
  const rows = (found.length > 0 ? found : sources).map(({ agent, files, bytes, folder }) => [
    agent,
    files.length > 0 ? `${formatCount(files.length, 'file')}, ${formatBytes(bytes)}` : 'nothing',
    folder,
  ]);
  tell(table(['AGENT', 'FOUND', 'IN'], rows));
  return found.flatMap(({ files }) => files);
}

/** The files under these paths or, with none, in the agents' usual folders. Newest first. */
export async function findFiles(paths: string[]): Promise<FoundFile[]> {
  const files: FoundFile[] = [];
  const visited = new Set<string>();
  for (const path of paths.length > 0 ? paths : await discover()) {
    for await (const file of walk(resolve(path), paths.length > 0, visited)) files.push(file);
  }
  return files.sort((a, b) => b.modifiedAt - a.modifiedAt);
}
