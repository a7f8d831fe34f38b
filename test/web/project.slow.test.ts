import { describe, expect, test } from 'vitest';
import { assistant, user } from '../support/service.ts';
import { browserPath } from './browser.ts';
import { button, eventually, link, page, see, useDashboard } from './dashboard.ts';
import { sample } from './sample.ts';

describe.skipIf(!browserPath)('a project’s memory in the dashboard', () => {
  const { clientOf, open, withSample } = useDashboard();
  const titles = () => page.locator('.rows .title').allTextContents();

  async function withProject(space: string) {
    const client = await withSample(space);
    const edit = {
      type: 'tool-call',
      toolCallId: 'c',
      toolName: 'Edit',
      input: { file_path: '/work/ledger/src/round.ts', old_string: '100', new_string: 'exponent' },
    };
    const messages = [
      user('Read the exponent from the currency when rounding.', { createdAt: '2026-04-02T10:00:00Z' }),
      assistant([edit]),
      { role: 'tool', content: [{ type: 'tool-result', toolCallId: 'c', output: 'Done.' }] },
      assistant('Yen is no longer divided by a hundred.'),
    ];
    await client.putSession(
      'rounding',
      { title: 'Fix rounding', project: sample.project, gitBranch: 'yen', messages },
      { wait: true },
    );
    return client;
  }

  test('leads from its timeline to a file’s history, its rules and what its summaries lost', async () => {
    const client = await withProject('project');
    await open('projects?space=project');
    await link('ledger').click();
    await eventually(titles).toEqual(['Fix rounding', sample.title]);
    await page.getByRole('region', { name: 'Apr 2, 2026' }).getByText('Yen is no longer divided').waitFor();
    await link('round.ts').click();
    await page.getByRole('list', { name: 'File history' }).getByText('Asked: Read the exponent').waitFor();

    await link('Rules').click();
    const rule = page.getByRole('listitem').filter({ hasText: 'Never write customer email' });
    await rule.getByRole('button', { name: 'Accept' }).click();
    await rule.getByText('Accepted').waitFor();
    expect((await client.resume({ project: sample.project })).text).toContain('Never write customer email');
    await rule.getByRole('button', { name: 'Dismiss' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Dismiss' }).click();
    await rule.waitFor({ state: 'detached' });
    await page.getByText('Dismissed').click();
    await rule.getByRole('button', { name: 'Accept' }).click();
    await eventually(async () => (await client.listRules({ status: 'accepted' })).rules).toHaveLength(1);

    await link('What summaries lost').click();
    await button('Run the audits').click();
    const loss = page.getByRole('list', { name: 'Losses' }).getByRole('listitem').filter({ hasText: 'Never write' });
    await loss.getByRole('link', { name: 'The summary that lost it' }).click();
    await button('Audit again').waitFor();
  });

  test('the session list filters by title, period and branch', async () => {
    await withProject('filters');
    await open('sessions?space=filters');
    for (const [label, value, title] of [
      ['Title or digest', 'queue', sample.title],
      ['Branch', 'yen', 'Fix rounding'],
      ['From', '2026-04-01', 'Fix rounding'],
      ['To', '2026-03-10', sample.title],
    ]) {
      await page.getByLabel(label, { exact: true }).fill(value);
      await eventually(titles).toEqual([title]);
      await page.getByLabel(label, { exact: true }).fill('');
      await eventually(titles).toHaveLength(2);
    }
  });

  test('a session shows the brief and the reminder that its agent was given', async () => {
    const client = await withProject('given');
    const { project } = sample;
    await client.resume({ project, forSession: 'next' });
    const { hits } = await client.remind({
      prompt: 'Why is the jobs table in Postgres the queue?',
      project,
      sessionId: 'next',
    });
    await client.putSession('next', { project, messages: [user('Hello.')] });
    await open('session?space=given&id=next');
    const given = page.getByRole('region', { name: 'Handed to the agent' });
    await button(/^Brief of/).click();
    await given.getByText(/Read the exponent/).waitFor();
    await button(/^Reminder of/).click();
    await given.locator('.passage').getByText(hits[0].text).waitFor();
    await given.getByRole('link', { name: sample.title }).first().click();
    await page.locator('article[aria-current]').waitFor();
  });

  test('an audit shows its unchecked claims, and that its originals are incomplete', async () => {
    const client = clientOf('unchecked');
    await client.putSession('s', {
      messages: [user('Warm it.', { id: 'gone' }), assistant('So the cache is warm now.'), user('Good, go on.')],
    });
    await client.forget({ sessionId: 's', messageId: 'gone' });
    await client.addSummary('s', {
      id: 'first',
      text: 'The cache is warm now. The Lisbon warehouse ships 40 crates by `ferryBooking`.',
    });
    const audit = await client.auditSummary('s', 'first');
    await open('audits?space=unchecked');
    await see('Incomplete originals');
    await page.locator('.rows .title').click();
    await see(audit.originalsIncomplete);
    await button(/^Unchecked: The Lisbon/).click();
    await page.getByRole('region', { name: 'Selected claim' }).getByText(audit.unchecked[0].reason).waitFor();
  });
});
