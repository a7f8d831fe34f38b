import { accessSync, constants } from 'node:fs';
import { type ImportResult, ThreadkeepError } from '../../client/index.ts';
import { messageOf, Problem } from '../../support/problem.ts';
import type { CommonFlags } from '../flags.ts';
import { type FoundFile, findFiles } from '../import/find-files.ts';
import { addResult, uploadFile } from '../import/upload-file.ts';
import type { Connection } from '../service/connection.ts';
import { waitForIndex } from '../service/wait-for-index.ts';
import { withConnection } from '../service/with-connection.ts';
import { formatBytes, formatCount } from '../terminal/format.ts';
import { fail, print, printJson, tell, warn } from '../terminal/output.ts';
import { plainLine } from '../terminal/plain-text.ts';
import { Progress } from '../terminal/progress.ts';

interface ImportFlags extends CommonFlags {
  dryRun?: boolean;
  wait?: boolean;
}

/** Whether the error concerns this file alone, so that the import can go on with the next. */
function isAboutFile(error: unknown): boolean {
  if (error instanceof ThreadkeepError) return [409, 413, 422].includes(error.status);
  return !(error instanceof Problem);
}

async function importFiles(connection: Connection, files: FoundFile[]): Promise<ImportResult> {
  const total: ImportResult = { sessions: 0, messages: 0, summaries: 0, warnings: [] };
  const allBytes = files.reduce((sum, file) => sum + file.bytes, 0);
  const progress = new Progress('Importing', formatBytes);
  let doneBytes = 0;
  let readFiles = 0;
  for (const file of files) {
    progress.update(doneBytes, allBytes);
    try {
      accessSync(file.path, constants.R_OK);
      const result = await uploadFile(connection, file, (share) =>
        progress.update(doneBytes + share * file.bytes, allBytes),
      );
      addResult(total, result);
      result.warnings.forEach(warn);
      readFiles++;
    } catch (error) {
      if (!isAboutFile(error)) throw error;
      const warning = `${file.path}: ${messageOf(error)}`;
      total.warnings.push(warning);
      (file.isNamed ? fail : warn)(warning);
    }
    doneBytes += file.bytes;
  }
  progress.end();
  if (readFiles === 0 && !process.exitCode) fail('None of these files is a transcript.');
  return total;
}

async function finishIndexing(connection: Connection, flags: ImportFlags): Promise<void> {
  let heldUp = await waitForIndex(connection, 'keywords');
  // A running service embeds by itself. Without one, nobody else would.
  if (!heldUp && (flags.wait ?? !connection.serviceUrl)) {
    heldUp = await waitForIndex(connection, 'vectors', () =>
      tell('All is findable by keyword. Embedding follows, newest first; Ctrl-C is safe, and the next run goes on.'),
    );
  }
  if (heldUp) warn(heldUp);
}

function describe({ sessions, messages, summaries, superseded }: ImportResult): string {
  if (sessions + messages + summaries === 0) return 'Nothing new.';
  const counts = [formatCount(sessions, 'session'), formatCount(messages, 'message')];
  const aside = superseded
    ? ` Lists count ${superseded} fewer, since they leave out what was edited, regenerated or rewound.`
    : '';
  return `New: ${counts.join(', ')} and ${formatCount(summaries, 'summary', 'summaries')}.${aside}`;
}

export async function importPaths(paths: string[], flags: ImportFlags): Promise<void> {
  const files = await findFiles(paths);
  if (flags.dryRun) {
    if (flags.json) return printJson({ files: files.map(({ path, bytes }) => ({ path, bytes })) });
    for (const { path } of files) print(plainLine(path));
    return;
  }
  if (files.length === 0) {
    const warning = 'Found nothing to import. Name a transcript, an export or a folder of them.';
    if (!process.exitCode) (paths.length > 0 ? fail : tell)(warning);
    if (flags.json) printJson({ sessions: 0, messages: 0, summaries: 0, warnings: [warning] });
    return;
  }
  const work = async (connection: Connection): Promise<void> => {
    const result = await importFiles(connection, files);
    if (flags.json) printJson({ ...result, superseded: undefined });
    else print(describe(result));
    await finishIndexing(connection, flags);
  };
  await withConnection(flags, work, { create: true });
}
