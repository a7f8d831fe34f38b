import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isAgentSideFile } from '../../transcripts/file-names.ts';
import { formatOf } from '../../transcripts/formats.ts';
import { type Layout, type UsualFolder, userFolders } from '../../transcripts/readers/usual-folders.ts';
import { sources } from '../../transcripts/types.ts';

export interface DiscoveredSource {
  agent: string;
  folder: string;
  files: string[];
  bytes: number;
}

export interface Place extends UsualFolder {
  agent: string;
}

export function placesOf(env: NodeJS.ProcessEnv, home: string): Place[] {
  const user = userFolders(env, home);
  return sources.flatMap((agent) => (formatOf(agent)?.folders?.(user) ?? []).map((usual) => ({ agent, ...usual })));
}

/** Whether a path below a place, given level by level, is one of its files or a folder on the way to one. */
export function fitsPlace({ layouts }: Place, levels: string[], isFolder: boolean): boolean {
  return layouts.some(
    (layout) =>
      (isFolder ? levels.length < layout.length : levels.length === layout.length) &&
      levels.every((name, depth) => layout[depth]?.test(name)),
  );
}

/** `seen` holds the files found so far: OpenClaw leaves its old folder behind as a link to the new one. */
async function collect(source: DiscoveredSource, folder: string, layouts: Layout[], seen: Set<string>): Promise<void> {
  for (const name of (await readdir(folder).catch(() => [])).sort()) {
    const rests = layouts.filter(([level]) => level?.test(name)).map((layout) => layout.slice(1));
    if (rests.length === 0) continue;
    const path = join(folder, name);
    const stats = await stat(path, { bigint: true }).catch(() => undefined);
    if (stats?.isDirectory()) await collect(source, path, rests, seen);
    if (!stats?.isFile() || !rests.some((rest) => rest.length === 0) || isAgentSideFile(path)) continue;
    const identity = `${stats.dev} ${stats.ino}`;
    if (seen.has(identity)) continue;
    seen.add(identity);
    source.files.push(path);
    source.bytes += Number(stats.size);
  }
}

/** Lists the transcripts and memory notes in each agent's usual folders. A missing folder has no files. */
export async function discoverSources(env: NodeJS.ProcessEnv, home: string): Promise<DiscoveredSource[]> {
  const seen = new Set<string>();
  const found: DiscoveredSource[] = [];
  for (const { agent, folder, layouts } of placesOf(env, home)) {
    const source: DiscoveredSource = { agent, folder, files: [], bytes: 0 };
    await collect(source, folder, layouts, seen);
    found.push(source);
  }
  return found;
}
