import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** What a small file or a folder takes on most file systems. */
const BLOCK_BYTES = 4096;
/** A keyword or vector index, and two for filters. */
const MOST_INDEXES = 3;

function namesIn(folder: string, recursive = false): string[] {
  try {
    return readdirSync(folder, { recursive, encoding: 'utf8' });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw error;
  }
}

/** What a folder takes on disk. */
export function diskBytes(folder: string): number {
  return namesIn(folder, true).reduce((bytes, name) => {
    const size = statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
    return bytes + Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;
  }, 0);
}

/** Tells, without opening the table, that nothing was written since its last clean-up. */
export function looksTidy(folder: string): boolean {
  const manifests = namesIn(join(folder, '_versions')).filter((name) => name.endsWith('.manifest'));
  return manifests.length <= 1 && namesIn(join(folder, '_indices')).length <= MOST_INDEXES;
}

/** LanceDB's clean-up misses the temporary files of a writer that was killed, and leaves each old index's folder. */
export function removeLeftovers(folder: string): void {
  const remove = (path: string): void => rmSync(join(folder, path), { recursive: true, force: true });
  for (const path of namesIn(folder, true)) if (/(^|[\\/])\.tmp[^\\/]*$|#\d+$/.test(path)) remove(path);
  for (const name of namesIn(join(folder, '_indices'))) {
    if (namesIn(join(folder, '_indices', name)).length === 0) remove(join('_indices', name));
  }
}
