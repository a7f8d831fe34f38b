import { describe, expect, test } from 'vitest';
import { chat } from '../support/conversations.ts';
import { browserPath } from './browser.ts';
import { button, field, link, page, save, see, useDashboard } from './dashboard.ts';

describe.skipIf(!browserPath)('editing in the dashboard', () => {
  const { clientOf, open, withSample } = useDashboard();

  test('an unchanged correction is refused, and a corrected claim stays marked through edits and a restore', async () => {
    const client = await withSample('claims');
    await client.auditSummary('export', 'first');
    await open('audit?space=claims&id=export&summary=first');
    await button(/^Contradicted: Retry a failed batch 5 times/).click();
    await button('Write a correction').click();
    await button('Save').click();
    await see('“What is true”: these are the words that it is to correct.');
    await field('What is true').fill('Retry a failed batch 3 times.');
    await save();
    await button('Edit the summary').click();
    const text = field('The whole summary');
    await text.fill((await text.inputValue()).replace('Frankfurt', 'Dublin'));
    await save();
    await see('Now: Retry a failed batch 3 times.');
    await button('1 earlier version').click();
    await button(/^As written/).click();
    await button('Restore this version').click();
    await button('2 earlier versions').waitFor();
    expect((await client.getSummary('export', 'first')).text).toContain('Frankfurt');
  });

  test('a fact keeps its state, kind and source, and loses a reason that was cleared', async () => {
    const client = await withSample('kept');
    const text = 'Never write customer email addresses to the logs.';
    const { id } = await client.saveFact({
      text,
      kind: 'constraint',
      reason: 'Privacy.',
      sessionId: 'export',
      messageId: 'm2',
    });
    await open('facts?space=kept');
    await button('New fact').click();
    await field('Fact').fill(text);
    await button('Save').click();
    await see('These words are a fact already, of the kind constraint.');
    await page.keyboard.press('Escape');
    await see('What you typed is not saved yet.');
    expect(await field('Fact').inputValue()).toBe(text);
    await button('Discard').click();

    await client.changeFact(id, { retired: true });
    await open('facts?space=kept&only=retired');
    await button('Edit').click();
    await field('Reason').fill('');
    await save();
    expect(await client.getFact(id)).toMatchObject({ reason: null, messageId: 'm2', kind: 'constraint' });
    await button('Edit').click();
    await field('Fact').fill('Never log a phone number.');
    await save();
    expect((await client.getFact(id)).retiredAt).not.toBeNull();
    expect(await link('Source').getAttribute('href')).toContain('message=m2');
  });

  test('a checkpoint is not replaced unseen, and its project can be cleared', async () => {
    const client = clientOf('points');
    await client.saveCheckpoint('export', { doing: 'Rounding', project: '/work/ledger' });
    await open('facts?space=points');
    await link('Checkpoints').click();
    await button('New checkpoint').click();
    await field('Name').fill('export');
    await page.goBack();
    await page.goForward();
    await button('New checkpoint').click();
    await button('Save').click();
    await see('“Name”: another checkpoint has it.');
    await field('Name').fill('n'.repeat(2000));
    await button('Save').click();
    await see(/^“Name” must have at most [\d,]+ characters\.$/);
    await button('Cancel').click();

    await button('Edit').click();
    await field('State of the work').fill('## Doing\nMine');
    await field('Project').fill('');
    await client.saveCheckpoint('export', { doing: 'The agent’s' });
    await button('Save').click();
    await page.getByRole('region', { name: 'Saved meanwhile' }).getByText('The agent’s').waitFor();
    expect((await client.getCheckpoint('export')).doing).toBe('The agent’s');
    await save();
    expect(await client.getCheckpoint('export')).toMatchObject({ doing: 'Mine', project: null });
  });

  test('the gauge goes by the session’s own model, as the list has it now', async () => {
    const client = clientOf('gauge');
    const price = { unit: 'credits', input: 2, output: 8, cacheRead: 1 };
    await client.putModel({ id: 'local', contextWindow: 20_000, price });
    await client.prepareContext('live', { format: 'openai', model: 'local', messages: chat(20, 100) });
    await open('session?space=gauge&id=live&model=gpt-4o');
    await see('of 128,000 tokens');
    await button('Compact now').click();
    await button('Undo').waitFor();
    await page.getByLabel('Go back to the session’s model').click();
    await see('of 20,000 tokens');

    await link('Models').click();
    await button('edit').click();
    await page.getByLabel('Window, in tokens').fill('30000');
    await save();
    expect((await client.listModels({ search: 'local' })).models[0].price).toEqual(price);
    await page.getByLabel('Filter the models').fill('claude-sonnet-4-5-20250929');
    await page.getByRole('cell', { name: 'claude-sonnet-4-5', exact: true }).waitFor();
    await open('session?space=gauge&id=live');
    await see('of 30,000 tokens');
  });

  test('the gauge tells of a refused call, of an agent’s own window and of a change of defaults', async () => {
    const client = clientOf('truth');
    const call = { format: 'openai', contextWindow: 4000, settings: { autoCompact: false } };
    await client.prepareContext('full', { ...call, messages: chat(2, 100) });
    await expect(client.prepareContext('full', { ...call, messages: chat(40, 100) })).rejects.toMatchObject({
      status: 413,
    });
    await open('session?space=truth&id=full');
    await see('The last request did not fit');
    await button(/^Context [1-9]\d\d%$/).waitFor();

    const log = chat(30, 100).map((message) => ({ ...message, model: 'gpt-4' }));
    await client.importFile(JSON.stringify(log), { name: 'log.json' });
    const [{ id }] = (await client.listSessions({ source: 'messages' })).sessions;
    await open(`session?space=truth&id=${id}&model=gpt-4`);
    const gauge = button(/^Context \d+%/);
    const before = await gauge.textContent();
    await button('Compact now').click();
    await see("The agent's own window is as full as before.");
    await page.locator('.recharts-reference-line').waitFor({ state: 'attached' });
    expect(await gauge.textContent()).toBe(before);

    await client.putSession('empty', { messages: [] });
    await open('session?space=truth&id=empty');
    await see('also becomes the default for new sessions');
  });
});
