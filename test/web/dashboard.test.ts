import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { assistant, scratchFolder, user } from '../support/service.ts';
import { browserPath } from './browser.ts';
import { button, eventually, inViewport, KEY, page, save, see, useDashboard } from './dashboard.ts';
import { sample } from './sample.ts';

describe.skipIf(!browserPath)('the dashboard', () => {
  const watched = scratchFolder();
  const { service, clientOf, open, withSample } = useDashboard({ watch: [watched], watchSpace: 'watched' });

  test('asks for the key, and then tells a newcomer what to do', async () => {
    const response = await page.goto(service.url);
    expect(response?.headers()['content-security-policy']).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    await page.getByLabel('API key').fill('wrong');
    await button('Unlock').click();
    await see('The service refused that key.');
    await page.getByLabel('API key').fill(` ${KEY} `);
    await page.keyboard.press('Enter');
    await see(/ import --data /);
    await page.reload();
    await see('Nothing is remembered here yet');
  });

  test('opens the space of a key that is not for the default one', async () => {
    const { secret } = await (await withSample('support')).createKey({ name: 'helpdesk', spaces: ['support'] });
    await page.goto(service.url);
    await page.getByLabel('API key').fill(secret);
    await button('Unlock').click();
    await see(sample.title);
    expect(page.url()).toContain('space=support');
    await open('status?space=support');
    await see('embedding with');
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  test('lists what is watched, and the files that could not be read', async () => {
    writeFileSync(join(watched, 'broken.jsonl'), 'No transcript.\n');
    await open('status?space=watched');
    const sync = page.getByRole('region', { name: 'Live sync' });
    await sync.getByRole('row', { name: watched }).getByText('Watching').waitFor();
    await sync.getByText(/broken.jsonl This file is not a transcript/).waitFor();
  });

  test('imports dropped files, and says why it refuses one', async () => {
    await open('import?space=dropped');
    const dataTransfer = await page.evaluateHandle(
      (chat) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([chat], 'chat.json'));
        transfer.items.add(new File(['{"name": "no chat"}'], 'package.json'));
        return transfer;
      },
      JSON.stringify([user('Book an aisle seat.'), assistant('Booked.')]),
    );
    await page.getByText('Drop files').dispatchEvent('drop', { dataTransfer });
    await see('1 new session, 2 messages');
    await page.getByRole('alert').waitFor();
    await page.getByRole('link', { name: 'See the sessions' }).click();
    await see('Book an aisle seat');
    await page.getByRole('combobox', { name: 'Space' }).fill('elsewhere');
    await page.getByRole('option', { name: 'elsewhere' }).click();
    await see(/ import .*--space elsewhere/);
    await see(/ setup .*--space elsewhere/);
  });

  test('searches, marks words and what is outdated, filters, and jumps to the message', async () => {
    const client = await withSample('found');
    const corrects = { sessionId: 'export', messageId: 'm4' };
    await client.saveFact({ text: 'Each batch should hold 250 invoices.', corrects }, { wait: true });
    await open('facts?space=found');
    await see('250 invoices');
    await page.keyboard.press('/');
    await page.getByLabel('Search the memory').fill('batches of invoices in March 2026');
    await page.keyboard.press('Enter');
    await see(/is Mar 1\s–\s31, 2026/);
    await see('Now: Each batch should hold 250 invoices.');
    await page.getByRole('figure').locator('.recharts-scatter-symbol').first().waitFor();
    await button('Filters').click();
    await page.getByRole('combobox', { name: 'Said by' }).click();
    await page.getByRole('option', { name: 'assistant' }).click();
    await page.reload();
    const best = page.getByRole('list', { name: 'Passages' }).getByRole('listitem').first();
    await eventually(() => best.locator('mark').allTextContents()).toEqual(['invoice', 'batches']);
    await best.getByRole('link').click();
    await eventually(() => page.locator('article[aria-current] mark').allTextContents()).toEqual([
      'invoice',
      'batches',
    ]);
    await page.getByRole('button', { name: 'Conversation compacted' }).click();
    await page.getByRole('dialog').getByText('Frankfurt').waitFor();
  });

  test('shows transcript text as text, folds tools, and loads nothing', async () => {
    const html = '<img src="/pixel" onerror="document.title=1"><script>document.title=1</script>';
    const text = `${html}\n\n**Bold** [run](javascript:alert(1)) ![chart](${service.url}/pixel) [docs](${service.url}/health)`;
    const call = { type: 'tool-call', toolName: 'Bash', input: { command: `${'x'.repeat(200)} the end` } };
    const id = 'a/b?c#d %20é';
    await clientOf('inert').putSession(id, { title: html, messages: [user(text), assistant([call])] });
    await open('sessions?space=inert');
    await page.getByRole('link', { name: html }).click();
    const conversation = page.getByRole('region', { name: 'Conversation' });
    await conversation.getByText(html).waitFor();
    expect(await conversation.locator('strong').textContent()).toBe('Bold');
    expect(await page.locator('main img, main script').count()).toBe(0);
    expect(await conversation.locator('.prose a').allTextContents()).toEqual(['docs']);
    expect(await page.getByText('the end').count()).toBe(0);
    await page.getByRole('button', { name: 'Bash' }).click();
    await see('the end');
  });

  test('audits a summary, leads to the evidence, pins and corrects', async () => {
    const client = await withSample('audited');
    await open('audits?space=audited');
    await page.getByRole('link', { name: sample.title }).click();
    await button('Run the audit').click();
    await button(/^Supported: Use the `jobs` table/).waitFor();
    await button(/^Contradicted: Retry a failed batch 5 times/).press('Enter');
    await see('The originals have 3 here, not 5.');
    const evidence = page.getByRole('region', { name: 'Originals' }).locator('mark');
    await eventually(() => evidence.textContent()).toContain('3 times');
    await page.keyboard.press('e');
    expect(await page.locator(':focus').getAttribute('aria-label')).toBe('Selected claim');
    await button('Correct with the original').click();
    await page.getByRole('link', { name: 'Corrected' }).waitFor();
    const omission = page.getByRole('listitem').filter({ hasText: 'Never write customer email' });
    for (const key of 'jjj') {
      const before = page.url();
      await page.keyboard.press(key);
      await eventually(() => page.url()).not.toBe(before);
    }
    await eventually(() => evidence.textContent()).toContain('email addresses');
    await omission.getByRole('button', { name: 'Pin' }).click();
    await omission.getByRole('link', { name: 'Pinned' }).waitFor();
    expect((await client.listFacts()).facts).toMatchObject([
      { kind: 'instruction', pinned: true, messageId: 'm2' },
      { messageId: 'm4', outdates: [{ id: 'first', quote: expect.stringContaining('5 times') }] },
    ]);

    await button('Edit the summary').click();
    await page.getByLabel('The whole summary').fill('Retry a failed batch 3 times.');
    await button('Save').click();
    await button('Run the audit').click();
    await button('Supported: Retry a failed batch 3 times.').waitFor();
  });

  test('marks words that no longer hold, and does not offer to bring them back', async () => {
    const client = await withSample('outdated');
    const sessionId = 'export';
    const correct = (text, corrects) => client.saveFact({ text, corrects: { sessionId, ...corrects } });
    await correct('Retry a failed batch 7 times.', { messageId: 'm4' });
    await correct('The worker is not deployed.', { summaryId: 'first', quote: 'deployed to the Frankfurt cluster' });
    const rule = { text: 'Never write customer email addresses to the logs.', sessionId, messageId: 'm2' };
    await client.changeFact((await client.saveFact(rule)).id, { retired: true });
    await client.auditSummary(sessionId, 'first');

    await open('audit?space=outdated&id=export&summary=first');
    const omission = page.getByRole('listitem').filter({ hasText: rule.text });
    await omission.getByText('It no longer holds.').waitFor();
    expect(await omission.getByRole('button', { name: 'Pin' }).count()).toBe(0);
    await button(/^Contradicted: Retry a failed batch 5 times/).press('Enter');
    await page.getByRole('region', { name: 'Selected claim' }).getByText('7 times').waitFor();
    expect(await button('Correct with the original').count()).toBe(0);

    await open('session?space=outdated&id=export');
    await see('Now: Retry a failed batch 7 times.');
    await page.getByRole('button', { name: 'Conversation compacted' }).click();
    await page.getByRole('dialog').getByText('Now: The worker is not deployed.').waitFor();
  });

  test('shows the context, changes its settings, and compacts or says why not', async () => {
    const client = clientOf('gauge');
    const messages = Array.from({ length: 12 }, (_, turn) => [
      user(`Describe step ${turn}.`),
      assistant(`Step ${turn}: ${'the worker reads a batch and writes it out. '.repeat(40)}`),
    ]).flat();
    const { usage } = await client.prepareContext('live', { format: 'openai', contextWindow: 10_000, messages });
    await client.setActivity('live', 'responding');
    await open('session?space=gauge&id=live');
    await see('A response is running.');
    expect(await button('Compact now').isDisabled()).toBe(true);
    await button(`Context ${Math.round(usage.percent)}%`).focus();
    await page.getByRole('tooltip').getByText(usage.breakdown.history.toLocaleString('en')).waitFor();
    await page.getByRole('slider').press('End');
    await eventually(async () => (await client.getContext('live')).settings.threshold).toBe(95);
    await page.getByRole('switch', { name: 'Auto-compact' }).click();
    await eventually(async () => (await client.getContext('live')).settings.autoCompact).toBe(false);
    await client.setActivity('live', 'idle');
    await button('Compact now').click();
    await page.locator('.recharts-reference-line').waitFor({ state: 'attached' });
    await button('Undo').click();
    await page.locator('.recharts-reference-line').waitFor({ state: 'detached' });
    await page.getByRole('combobox', { name: 'Model' }).fill('gpt-4o');
    await page.getByRole('option', { name: 'gpt-4o 128K', exact: true }).click();
    await see('of 128,000 tokens');
    await button(/^Context/).click();
    expect(await page.getByRole('region', { name: 'Context size' }).count()).toBe(0);
  });

  test('edits facts and checkpoints', async () => {
    const client = clientOf('edited');
    await open('facts?space=edited');
    await button('New fact').click();
    await page.getByRole('textbox', { name: 'Fact' }).fill('We use SQLite.');
    await save();
    await button('Edit').click();
    await page.getByRole('textbox', { name: 'Fact' }).fill('We use Postgres.');
    await save();
    await button('1 earlier version').click();
    await see('We use SQLite.');
    await button('Delete').click();
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await see('No facts yet');

    await page.getByRole('link', { name: 'Checkpoints' }).click();
    await button('New checkpoint').click();
    await page.getByRole('textbox', { name: 'Name' }).fill('export');
    await page.getByLabel('State of the work').fill('## Doing\nRounding');
    await save();
    await button('Edit').click();
    await page.getByLabel('State of the work').fill('## Doing\nRounding\n## Next\n- Ask finance');
    await save();
    expect(await client.getCheckpoint('export')).toMatchObject({ doing: 'Rounding', next: ['Ask finance'] });
  });

  test('every page fits a narrow, dark screen, and a fault is shown', async () => {
    await withSample('narrow');
    await page.setViewportSize({ width: 360, height: 720 });
    await page.emulateMedia({ colorScheme: 'dark' });
    for (const [address, text] of [
      ['search?q=queue', 'Best first'],
      ['session?id=export', 'nightly cron job'],
      ['audit?id=export&summary=first', 'Run the audit'],
      ['models?q=gpt-4o', '128,000'],
      ['project?id=ledger', sample.title],
      ['project?id=ledger&tab=rules', 'Never write'],
      ['project?id=ledger&tab=losses', 'Run the audits'],
      ['status?', 'embedding with'],
      ['api?q=post+recall', 'minScore'],
      ['session?id=missing', /no session "missing"/],
      ['nowhere?', 'no such page'],
    ]) {
      await open(`${address}&space=narrow`);
      await see(text);
      expect(await page.locator('main').evaluate((main) => main.scrollWidth), `${address}`).toBeLessThanOrEqual(360);
    }
    expect(await page.locator('html').getAttribute('data-mantine-color-scheme')).toBe('dark');
    await open('search?q=queue&space=narrow');
    const labelColour = await page
      .locator('.timeline tspan')
      .first()
      .evaluate((label) => getComputedStyle(label).fill);
    expect(labelColour).toBe(
      await page
        .locator('.muted')
        .first()
        .evaluate((text) => getComputedStyle(text).color),
    );
    await button('Menu').click();
    await page.getByRole('link', { name: 'Sessions' }).click();
    await see(sample.title);
  });

  test('opens a session of 10,000 messages anywhere, and fetches only what is near', async () => {
    // Tool results are not embedded, which keeps this quick.
    const messages = Array.from({ length: 10_000 }, (_, index) =>
      index % 500 === 499
        ? user(`${'A paragraph.\n\n'.repeat(60)}Landmark ${index}.`, { id: `m${index}` })
        : { id: `m${index}`, role: 'tool', content: `Output ${index}.` },
    );
    await clientOf('long').putSession('long', { messages });
    let pages = 0;
    page.on('request', (request) => /limit=50\b/.test(request.url()) && pages++);
    await open('session?space=long&id=long&message=m7499&terms=landmark');
    await eventually(() => inViewport(page.locator('mark'))).toBe(true);
    expect(await page.locator('article').count()).toBeLessThan(100);
    expect(pages).toBeLessThan(8);
    await page.getByRole('region', { name: 'Conversation' }).press('End');
    await see('Landmark 9999.');
    await page.keyboard.press('Home');
    await see('Output 0.');
  });
});
