import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { type ImportResult, ThreadkeepError } from '../../client/index.ts';
import { kindOf } from '../../ingest/import/open-transcripts.ts';
import { markedProjectOf } from '../../ingest/import/project-marker.ts';
import { openStore, sessionFiles } from '../../ingest/import/session-stores.ts';
import { isMemoryNoteName } from '../../transcripts/read-transcript.ts';
import type { Connection } from '../service/connection.ts';
import type { FoundFile } from './find-files.ts';

export function addResult(total: ImportResult, { warnings, ...counts }: ImportResult): void {
  for (const count of ['sessions', 'messages', 'summaries'] as const) total[count] += counts[count];
  if (counts.superseded) total.superseded = (total.superseded ?? 0) + counts.superseded;
  total.warnings.push(...warnings);
}

/** An agent's SQLite store is sent session by session. The file itself may hold keys, and lack the newest rows. */
async function uploadStore(
  connection: Connection,
  { path, sessionId }: FoundFile,
  onProgress: (share: number) => void,
): Promise<ImportResult> {
  const { timeZone } = connection.settings;
  const total: ImportResult = { sessions: 0, messages: 0, summaries: 0, warnings: [] };
  const db = openStore(path, (opened) => opened);
  try {
    for (const { name, open } of sessionFiles(db, { path, name: path, timeZone, onProgress }, sessionId)) {
      try {
        addResult(
          total,
          await connection.call((client) => client.importFile(open(), { name, timeZone, explain: true })),
        );
      } catch (error) {
        if (!(error instanceof ThreadkeepError) || error.status !== 422) throw error;
        total.warnings.push(`${name}: ${error.message}`);
      }
    }
    return total;
  } finally {
    db.close();
  }
}

export async function uploadFile(
  connection: Connection,
  file: FoundFile,
  onProgress: (share: number) => void,
): Promise<ImportResult> {
  if ((await kindOf(file.path)) === 'store') return uploadStore(connection, file, onProgress);
  const options = {
    name: file.path,
    explain: true,
    modifiedAt: (await stat(file.path)).mtime.toISOString(),
    project: await markedProjectOf(file.path),
    // A folder's READMEs are not memories.
    notes: file.isNamed || isMemoryNoteName(file.path),
    timeZone: connection.settings.timeZone,
    onProgress,
  };
  return connection.call((client) => client.importFile(createReadStream(file.path), options));
}
