import { exec } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { assistant, scratchFolder, user } from '../support/service.ts';
import { browserPath } from './browser.ts';
import { button, link, page, see, useDashboard } from './dashboard.ts';
import { sample } from './sample.ts';

describe.skipIf(!browserPath)('starting out in the dashboard', () => {
  const { service, home, clientOf, open, withSample } = useDashboard();

  async function signIn(limits: object) {
    const { secret } = await clientOf('default').createKey({ name: 'limited', ...limits });
    await page.goto(service.url);
    await page.getByLabel('API key').fill(secret);
    await button('Unlock').click();
  }

  /** Through the browser's own drag and drop, which gives a folder's files their paths. */
  async function drop(files: Record<string, string>) {
    const folder = scratchFolder();
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    const paths = [...new Set(Object.keys(files).map((name) => join(folder, name.split('/')[0])))];
    const { x, y } = await page.getByText('Drop files').boundingBox();
    const browser = await page.context().newCDPSession(page);
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await browser.send('Input.dispatchDragEvent', { type, x: x + 5, y: y + 5, data });
    return paths;
  }

  const chatOf = (text: string) => JSON.stringify([user(text), assistant('Noted.')]);
  const titlesIn = async (space: string) =>
    (await clientOf(space).listSessions()).sessions.map(({ title }) => title).sort();

  test.skipIf(process.platform === 'win32')(
    'the welcome card’s commands run, and status then shows the agent',
    async () => {
      mkdirSync(join(home, '.codex'));
      await open('status?space=mine');
      const agents = page.getByRole('region', { name: 'Agents' });
      await agents.getByText('Not connected').waitFor();
      await link('Search').click();
      await promisify(exec)(`${await page.getByText(/ setup /).textContent()} codex --yes`, { cwd: home });
      await open('status?space=mine');
      await agents.getByText('Connected', { exact: true }).waitFor();
      await open('status');
      await agents.getByText('Connected to the space “mine”').waitFor();
    },
  );

  test('a key for a space without data opens that space, and can sign out', async () => {
    await signIn({ spaces: ['fresh'] });
    await see('Your space is “fresh”.');
    await open('facts?space=default');
    await link('Open “fresh”').waitFor();
    await button('Sign out').click();
    await page.getByLabel('API key').waitFor();
  });

  test('a reading key is offered nothing that writes', async () => {
    const client = await withSample('read');
    await client.saveFact({ text: 'Tabs, not spaces.' });
    await client.saveCheckpoint('work', { doing: 'Rounding' });
    await client.putSession('untitled', { messages: [user('Rename the ledger table.')] });
    await client.auditSummary('export', 'first');
    await signIn({ spaces: ['read'], readOnly: true });
    await see('Rename the ledger table');
    for (const [address, text] of [
      ['facts?', 'Tabs, not spaces.'],
      ['checkpoints?', 'Rounding'],
      ['models?q=gpt-4o', '128,000'],
      ['session?id=export', 'Breakdown and cost'],
      ['audit?id=export&summary=first&claim=0', 'confidence'],
      ['project?id=ledger&tab=rules', 'Never write'],
      ['import?', 'use one that may write'],
      ['status?', 'embedding with'],
    ]) {
      await open(`${address}&space=read`);
      await see(text);
      const writing = /^(New|Add|Edit|Delete|Pin|Retire|Compact|Run|Audit again|Write|Correct|Accept|Dismiss)\b/;
      expect(await page.getByRole('button', { name: writing }).allTextContents(), address).toEqual([]);
      expect(await page.getByRole('alert').count(), address).toBe(0);
    }
    await link('Sessions').click();
    await see(sample.title);
  });

  test('a dropped folder gives what the command gives', async () => {
    await open('import?space=dropped');
    const [folder] = await drop({
      'work/chat.json': chatOf('Book an aisle seat.'),
      'work/memory/style.md': '# Style\n\nUse tabs.',
      'work/README.md': '# Shop\n\nIt sells things.',
      'work/package.json': '{"name": "shop"}',
      'work/agent-1.meta.json': '{}',
      'work/main.ts': 'export {};',
      'work/node_modules/left/MEMORY.md': '# Not ours',
    });
    await see('2 of 2 files imported');
    expect(await page.getByRole('alert').count()).toBe(0);
    const command = ['dist/cli/main.js', 'import', folder, '--data', service.data, '--space', 'typed'];
    await promisify(exec)([process.execPath, ...command].map((word) => JSON.stringify(word)).join(' '));
    expect(await titlesIn('dropped')).toEqual(await titlesIn('typed'));
  });

  test('an interrupted drop is counted and retried, and a second MEMORY.md asks first', async () => {
    await open('import?space=again');
    await page.route('**/imports*', (route) => route.abort());
    await drop({ 'a.json': chatOf('One.'), 'MEMORY.md': '# Shop\n\nUse tabs.' });
    await see('0 of 2 files imported, 2 failed');
    await see('The service does not answer.');
    await page.unrouteAll();
    await button('Retry 2 files').click();
    await see('2 of 2 files imported');
    await drop({ 'MEMORY.md': '# Blog\n\nUse spaces.' });
    await button('Keep both').click();
    await see('3 of 3 files imported');
    await drop({ 'MEMORY.md': '# Blog\n\nUse spaces.' });
    await see('4 of 4 files imported');
    expect(await titlesIn('again')).toEqual(expect.arrayContaining(['Blog', 'Shop']));
  });
});
