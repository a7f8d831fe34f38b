// Kills an agent and its memory service mid-task, starts both again, and shows the finished work.
import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const project = mkdtempSync(join(tmpdir(), 'threadkeep-example-'));
const running = new Set();

function track(child) {
  running.add(child);
  return child.once('exit', () => running.delete(child));
}

function killAll(signal) {
  return Promise.all([...running].map((child) => child.kill(signal) && once(child, 'exit')));
}

function startService() {
  const flags = ['serve', '--host', '127.0.0.1', '--port', '0', '--data', join(project, 'memory')];
  const env = { ...process.env, THREADKEEP_API_KEY: undefined };
  const service = track(spawn(process.execPath, [beside('../../dist/cli/main.js'), ...flags], { env }));
  return new Promise((resolve, reject) => {
    let output = '';
    const read = (text) => {
      output += text;
      const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(output) ?? [];
      if (url) resolve(url);
    };
    for (const stream of [service.stdout, service.stderr]) stream.on('data', read);
    service.once('exit', () => reject(new Error(`The service did not start. ${output}`)));
  });
}

/** Plays the user, who says one thing or nothing before each step. Resolves when the turns run out or the agent ends. */
async function runAgent(sessionId, turns) {
  const agent = track(fork(beside('agent.js'), [await startService(), project, sessionId]));
  await new Promise((resolve, reject) => {
    agent.on('message', () => (turns.length > 0 ? agent.send(turns.shift()) : resolve()));
    agent.once('exit', (code) => (code ? reject(new Error('The agent failed.')) : resolve()));
  });
}

try {
  mkdirSync(join(project, 'chapters'));
  for (const [index, topic] of ['welcome', 'holidays', 'expenses', 'travel', 'salaries', 'security'].entries()) {
    writeFileSync(join(project, 'chapters', `${index + 1}-${topic}.md`), `# ${topic}\n`);
  }
  await runAgent('first-agent', ['Never publish 5-salaries.md, because it is confidential.', '', '']);
  await killAll('SIGKILL');
  console.log('\nThe agent and the service were killed with SIGKILL. A new agent starts, and is told nothing.\n');
  await runAgent('second-agent', Array(6).fill(''));
  console.log(`\nhandbook.md:\n${readFileSync(join(project, 'handbook.md'), 'utf8')}`);
} finally {
  // On SIGTERM the service waits for its workers, so nothing writes to the folder while it is removed.
  await killAll('SIGTERM');
  rmSync(project, { recursive: true, force: true });
}
