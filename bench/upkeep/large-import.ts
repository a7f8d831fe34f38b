import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { packagePath } from '../../dist/support/package-path.js';
import { printProgress, printTable } from '../print.ts';
import { residentMegabytes } from '../resident-memory.ts';
import { scratchFolder } from '../scratch-folder.ts';
import { type Service, withService } from '../service.ts';
import { SpaceApi } from '../space-api.ts';
import { conversation } from '../stalls/conversation.ts';

const MESSAGES_A_LOG = 10_000;
const PARTS = 4;

/** Claude Code logs. */
function writeLogs(count: number): string {
  const folder = scratchFolder();
  for (let start = 0; start < count; start += MESSAGES_A_LOG) {
    const lines = conversation(Math.min(MESSAGES_A_LOG, count - start), start + 1).map((message, index) => ({
      type: message.role,
      sessionId: `log-${start}`,
      uuid: `m${index}`,
      parentUuid: index > 0 ? `m${index - 1}` : null,
      timestamp: new Date(Date.UTC(2025, 0) + (start + index) * 10_000).toISOString(),
      message,
    }));
    writeFileSync(join(folder, `${start}.jsonl`), lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  }
  return folder;
}

/** Resolves when all messages can be found by keyword, with a row for each part of them. */
async function follow(service: Service, count: number): Promise<(string | number)[][]> {
  const api = new SpaceApi(service.url, 'default');
  const rows: (string | number)[][] = [];
  const start = performance.now();
  let mostMegabytes = 0;
  while (rows.length < PARTS) {
    await sleep(2000);
    mostMegabytes = Math.max(mostMegabytes, residentMegabytes(service));
    const { messages, backlog } = await api.status();
    const searchable = messages - backlog.keywords;
    if (searchable < (count * (rows.length + 1)) / PARTS) continue;
    rows.push([searchable, ((performance.now() - start) / 1000).toFixed(0), mostMegabytes.toFixed(0)]);
    printProgress(`${searchable} messages can be searched`);
  }
  return rows;
}

/** Imports with the ordinary command and the default limits, so back-pressure applies. */
export function runLargeImport({ messages, model }: { messages: number; model?: string }): Promise<void> {
  const folder = writeLogs(messages);
  return withService({ model }, async (service) => {
    const command = [packagePath('dist/cli/main.js'), 'import', folder, '--no-wait', '--url', service.url];
    const [rows] = await Promise.all([follow(service, messages), promisify(execFile)(process.execPath, command)]);
    printTable('Import', ['Searchable by keyword', 'Seconds', 'Most resident memory so far (MB)'], rows);
    const last = await new SpaceApi(service.url, 'default').recall({ query: `That was case ${MESSAGES_A_LOG - 1}` });
    if (last.hits.length === 0) throw new Error('What was imported is not found.');
  });
}
