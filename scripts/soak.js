// Kills a real service with SIGKILL again and again, and checks that it kept every promise. Build first.
//   node scripts/soak.js [--kills 200] [--seed 1] [--check-every 10]
// The seed fixes the moments and the victims. What is under way at such a moment depends on the machine.
import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { createClient } from '../dist/client/index.js';
import { Ledger } from './soak-ledger.js';
import { runningIn, startService } from './soak-service.js';

const defaults = { kills: '200', seed: '1', 'check-every': '10' };
const options = Object.entries(defaults).map(([name, value]) => [name, { type: 'string', default: value }]);
const { kills, seed, 'check-every': checkEvery } = parseArgs({ options: Object.fromEntries(options) }).values;

function seeded(name) {
  let count = 0;
  return () => hash('sha256', `${seed} ${name} ${count++}`, 'buffer').readUInt32BE() / 2 ** 32;
}

const random = seeded('kills');
const ledger = new Ledger(seeded('work'));
const KINDS = Object.keys(ledger.acknowledged);
const root = mkdtempSync(join(tmpdir(), 'threadkeep-soak-'));
const tally = { kills: 0, ofGroup: 0, withBacklog: 0, fullChecks: 0 };

function assertErased(words) {
  for (const entry of readdirSync(join(root, 'data'), { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const bytes = readFileSync(join(entry.parentPath, entry.name));
    for (const word of words) assert(!bytes.includes(word), `${word} was erased, but ${entry.name} holds it`);
  }
}

/** Gives the words that no file may hold. */
async function checkFully(client) {
  for (const { retry } of ledger.sessions.values()) await retry?.(client);
  await client.resumeIndexing({ wait: true });
  assert.deepEqual(await client.doctor({ dryRun: true }), { healthy: true, faults: [] });
  tally.fullChecks++;
  return ledger.verifyRecall(client);
}

/** Runs some kinds of work at once. Workers are slow to start, so some kills wait for a first reply. */
async function workAndKill(service, client) {
  const first = KINDS[Math.floor(random() * KINDS.length)];
  const kinds = KINDS.filter((kind) => random() < 0.3 || kind === first);
  const [waitsForReply, delay, whom] = [random() < 0.4, random() * 400, random() < 0.5 ? 'group' : 'service'];
  const open = new Set();
  let isKilled = false;
  let replied;
  const firstReply = new Promise((resolve) => (replied = resolve));
  const working = Promise.all(
    kinds.map(async (kind) => {
      // Or the others would pile up work for as long as that reply takes.
      if (waitsForReply && kind !== first) await firstReply;
      try {
        while (!isKilled) {
          open.add(kind);
          await ledger[kind](client);
          open.delete(kind);
          ledger.acknowledged[kind]++;
          if (kind === first) replied();
          await sleep(10);
        }
      } catch (error) {
        if (!isKilled || error.status !== 0) throw error;
      }
    }),
  );
  await Promise.race([working, (waitsForReply ? firstReply : Promise.resolve()).then(() => sleep(delay))]);
  isKilled = true;
  for (const kind of open) ledger.interrupted[kind]++;
  await service.kill(whom);
  await working;
  tally.kills++;
  if (whom === 'group') tally.ofGroup++;
}

let service;
process.once('SIGINT', () => service.kill('group').then(() => process.exit(130)));
try {
  for (let round = 0; round <= Number(kills); round++) {
    const previous = service;
    service = startService(root);
    const client = createClient({ url: await service.listening });
    if (previous) assert.equal(runningIn(previous.pid), 0, 'a worker has outlived its service');
    const backlog = (await client.status()).spaces[0]?.backlog;
    if (backlog?.keywords || backlog?.vectors) tally.withBacklog++;
    await ledger.verify(client);
    const isLast = round === Number(kills);
    const erased = isLast || (round > 0 && round % Number(checkEvery) === 0) ? await checkFully(client) : undefined;
    await (isLast ? service.kill('group') : workAndKill(service, client));
    if (erased) {
      assertErased(erased);
      console.error(`${round} kills: sound`);
    }
  }
  console.log(JSON.stringify({ ...tally, acknowledged: ledger.acknowledged, interrupted: ledger.interrupted }));
  rmSync(root, { recursive: true });
} catch (error) {
  await service.kill('group');
  console.error(`Failed after ${tally.kills} kills. The data is in ${root}.\n${service.log.slice(-2000)}`);
  throw error;
}
