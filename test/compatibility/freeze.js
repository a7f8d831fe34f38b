// Freezes this version for the compatibility tests: a data folder, its backup and export, its answers, and the public
// names. Run it once for a release, after a build, and never change what it wrote for an earlier one.
import {
  createWriteStream,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { createClient } from 'threadkeep/client';
import { ZipFile } from 'yazl';
import { startService } from '../../scripts/soak-service.js';
import { fill, history, readBack } from './every-feature.js';
import { fillLater, readLater } from './later-features.js';
import { publicNames } from './public-names.js';

const here = fileURLToPath(new URL('.', import.meta.url));
const { version } = JSON.parse(readFileSync(join(here, '../../package.json'), 'utf8'));
const root = mkdtempSync(join(tmpdir(), 'threadkeep-freeze-'));
const service = startService(root);
try {
  const url = await service.listening;
  const client = createClient({ url });
  await fill(client);
  await client.auditSummary('trip', 's1');
  await client.putSession('rolled', { messages: history.slice(0, 4) });
  await client.setRollingSummaries('rolled', { everyTurns: 2 });
  while ((await client.getRollingSummaries('rolled')).pending) await sleep(100);
  await client.resumeIndexing({ wait: true });
  const names = await publicNames(url);
  const answers = await readBack(client);
  const download = async (path) => Buffer.from(await (await fetch(url + path)).arrayBuffer());
  const later = createClient({ url, space: 'later' });
  await fillLater(later, String(await download('/v1/spaces/default/export')));
  const laterAnswers = await readLater(later);
  const files = {
    'export.jsonl': await download('/v1/spaces/default/export'),
    'backup.gz': await download('/v1/backup'),
  };
  const { secret } = await client.createKey({ name: 'frozen' });
  files['answers.json'] = Buffer.from(JSON.stringify({ answers, laterAnswers, secret }));
  process.kill(service.pid, 'SIGTERM');
  await service.exited;

  for (const name of readdirSync(join(root, 'data'), { recursive: true })) {
    const path = join(root, 'data', name);
    if (statSync(path).isFile() && name !== 'threadkeep.key') files[`data/${name}`] = readFileSync(path);
  }
  const zip = new ZipFile();
  for (const [name, bytes] of Object.entries(files)) {
    const leaked = [root, join(here, '../..'), `${homedir()}/`].find((path) => bytes.includes(path));
    if (leaked) throw new Error(`${name} holds the path ${leaked}`);
    zip.addBuffer(bytes, name, { mtime: new Date(2026, 0) });
  }
  zip.end();
  const folder = join(here, 'versions', version);
  mkdirSync(folder, { recursive: true });
  await pipeline(zip.outputStream, createWriteStream(join(folder, 'memory.zip')));
  writeFileSync(
    join(folder, 'names.txt'),
    Object.entries(names)
      .map(([group, list]) => `${[group, ...list].join('\t')}\n`)
      .join(''),
  );
} finally {
  await service.kill('group');
  rmSync(root, { recursive: true });
}
