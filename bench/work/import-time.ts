import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { packagePath } from '../../src/support/package-path.ts';
import { cpuSecondsOf } from '../cpu-seconds.ts';
import { printTable } from '../print.ts';
import { scratchFolder } from '../scratch-folder.ts';

/** The least that any importer must do. */
function secondsToParse(folder: string): number {
  const start = process.cpuUsage();
  for (const name of readdirSync(folder)) {
    const lines = gunzipSync(readFileSync(join(folder, name)))
      .toString()
      .split('\n');
    for (const line of lines) {
      try {
        JSON.parse(line);
      } catch {
        // An import skips a blank or damaged line too.
      }
    }
  }
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

function secondsToImport(main: string, folder: string): number {
  return cpuSecondsOf([process.execPath, main, 'import', folder, '--no-wait', '--data', scratchFolder()]);
}

export function runImportTime({ data, beside }: { data: string; beside?: string }): void {
  const folder = join(data, 'sessions');
  const parsing = secondsToParse(folder);
  const measured: [string, number][] = [
    ['Unzipping and parsing', parsing],
    ['Import to keyword search', secondsToImport(packagePath('dist/cli/main.js'), folder)],
  ];
  if (beside) measured.push(['The other build', secondsToImport(beside, folder)]);
  printTable(
    'Import',
    ['', 'CPU seconds', 'Against parsing'],
    measured.map(([name, seconds]) => [name, seconds.toFixed(1), `${(seconds / parsing).toFixed(1)}×`]),
  );
}
