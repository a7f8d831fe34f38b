import { existsSync, lstatSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DataFolder, FolderInUse } from '../data-folder.ts';

const PREFIX = 'threadkeep-reader-';

/** A node that was killed leaves its copy, which no erasure would ever reach. */
function removeAbandoned(): void {
  for (const name of readdirSync(tmpdir()).filter((each) => each.startsWith(PREFIX))) {
    const path = join(tmpdir(), name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    const isOurs = stats?.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid);
    // The archive comes after the lock, so a node that is just starting is left alone.
    if (!isOurs || !existsSync(join(path, 'archive.sqlite'))) continue;
    try {
      new DataFolder(path).release();
      rmSync(path, { recursive: true, force: true });
    } catch (error) {
      if (!(error instanceof FolderInUse) && existsSync(path)) throw error;
    }
  }
}

/** A private folder for a read-only node's copy of the archive. */
export function makeReaderFolder(): string {
  removeAbandoned();
  return mkdtempSync(join(tmpdir(), PREFIX));
}
