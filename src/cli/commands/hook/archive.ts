import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findFiles } from '../../import/find-files.ts';
import { uploadFile } from '../../import/upload-file.ts';
import type { Connection } from '../../service/connection.ts';

/** A session that was closed before its first message has no transcript. */
export async function archive(connection: Connection, path: string): Promise<void> {
  if (!existsSync(path)) return;
  for (const file of await findFiles([path])) {
    if (file.bytes > 0) await uploadFile(connection, { ...file, isNamed: false }, () => {});
  }
}

export function subagentsOf(transcript: string): string {
  return join(transcript.replace(/\.jsonl$/, ''), 'subagents');
}
