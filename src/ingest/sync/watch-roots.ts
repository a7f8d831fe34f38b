import { readdir, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join, relative, sep } from 'node:path';
import type { Settings } from '../../store/settings.ts';
import { isAgentSideFile, mayBeTranscript, SKIPPED_FOLDERS } from '../../transcripts/file-names.ts';
import { fitsPlace, placesOf } from '../import/discover.ts';

/** A folder or file to watch. It need not exist yet. */
export interface WatchRoot {
  path: string;
  /** Set for an agent's usual folder. */
  agent?: string;
  /** Whether a path below it is a file to read, or a folder that may hold one. */
  wants(path: string, isFolder: boolean): boolean;
}

export function watchRoots({ watch, data }: Settings): WatchRoot[] {
  if (watch === true) {
    return placesOf(process.env, homedir()).map((place) => ({
      path: place.folder,
      agent: place.agent,
      wants: (path, isFolder) =>
        fitsPlace(place, relative(place.folder, path).split(sep), isFolder) && (isFolder || !isAgentSideFile(path)),
    }));
  }
  const wants = (path: string, isFolder: boolean): boolean => {
    // Reading our own archive would change it, without end.
    if (path.startsWith(data + sep)) return false;
    return isFolder ? !SKIPPED_FOLDERS.has(basename(path)) : mayBeTranscript(path);
  };
  return [...new Set(watch || [])].map((path) => ({ path, wants }));
}

export interface RootFiles {
  files: string[];
  unreadable: Map<string, unknown>;
}

/** The files that a root wants. `visited` holds real paths, so that a link leads to no folder twice. */
export async function listRoot(root: WatchRoot, visited: Set<string>): Promise<RootFiles> {
  const found: RootFiles = { files: [], unreadable: new Map() };
  const visit = async (path: string, isFolder: boolean): Promise<void> => {
    if (path !== root.path && !root.wants(path, isFolder)) return;
    if (!isFolder) return void found.files.push(path);
    try {
      if (visited.size === visited.add(await realpath(path)).size) return;
      for (const entry of await readdir(path, { withFileTypes: true })) {
        const child = join(path, entry.name);
        const target = entry.isSymbolicLink() ? await stat(child).catch(() => undefined) : entry;
        if (target) await visit(child, target.isDirectory());
      }
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') found.unreadable.set(path, error);
    }
  };
  const info = await stat(root.path).catch(() => undefined);
  if (info) await visit(root.path, info.isDirectory());
  return found;
}
