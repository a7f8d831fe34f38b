import { existsSync, renameSync, rmSync } from 'node:fs';

/** Builds a file or folder unless it is there. An interrupted build never passes for a whole one. */
export async function buildOnce(path: string, build: (partial: string) => void | Promise<void>): Promise<void> {
  if (existsSync(path)) return;
  const partial = `${path}.part`;
  rmSync(partial, { force: true, recursive: true });
  await build(partial);
  renameSync(partial, path);
}
