import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder, user } from '../support/service.ts';
import { open } from './open-app.ts';

const query = 'prune pear trees';
const rule = user('Never prune the pear trees in winter.', { id: 'rule' });

async function openNew() {
  const app = await open(scratchFolder());
  onTestFinished(() => app.close());
  return app;
}

test('a search right after the first write finds it, though the index worker has yet to start', async () => {
  const app = await openNew();
  await app.call('PUT', 'sessions/orchard', { messages: [rule] });
  expect(await app.call('POST', 'recall', { query, minScore: 0.3 })).toMatchObject({ hits: [{ messageId: 'rule' }] });
});

test.skipIf(process.platform === 'win32').each([
  ['a few messages', 1],
  ['an import', 1000],
])('a search that finds nothing behind %s says that indexing is under way', async (_name, length) => {
  const app = await openNew();
  await app.call('PUT', 'sessions/first?wait=true', { messages: [user('The ferry leaves at noon.')] });
  const pid = Number(execFileSync('pgrep', ['-n', '-P', `${process.pid}`, '-f', 'index-worker']));
  process.kill(pid, 'SIGSTOP');
  onTestFinished(() => void process.kill(pid, 'SIGCONT'));
  const messages = Array.from({ length }, (_, row) => user(`Prune the pear trees in row ${row}.`));
  await app.call('PUT', 'sessions/orchard', { messages });
  expect(await app.call('POST', 'recall', { query, minScore: 0.3 })).toEqual({
    hits: [],
    warnings: [expect.stringContaining('Indexing is under way')],
  });
  expect(await app.call('POST', 'recall', { query: 'ferry' })).not.toHaveProperty('warnings');
});

test("an agent's own search is no hit for the next one", async () => {
  const app = await openNew();
  const search = {
    type: 'tool-call',
    toolCallId: 'a',
    toolName: 'mcp__threadkeep__memory_search',
    input: { query, limit: 3 },
  };
  await app.call('PUT', 'sessions/orchard', { messages: [rule] });
  await app.call('PUT', 'sessions/later?wait=true', { messages: [{ role: 'assistant', content: [search] }] });
  const { hits } = await app.call('POST', 'recall', { query });
  expect(hits.map(({ messageId }) => messageId)).toEqual(['rule']);
});
