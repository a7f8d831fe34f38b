import { describe, expect, test } from 'vitest';
import { assistant, user } from '../support/service.ts';
import { jsonl } from '../support/transcript-file.ts';
import { browserPath } from './browser.ts';
import { button, eventually, inViewport, link, page, see, useDashboard } from './dashboard.ts';
import { sample } from './sample.ts';

const filler = (lines: number) =>
  Array.from({ length: lines }, (_, line) => `Paragraph ${line} says little.`).join('\n\n');

describe.skipIf(!browserPath)('searching and reading in the dashboard', () => {
  const { clientOf, open, withSample } = useDashboard();
  const conversation = () => page.getByRole('region', { name: 'Conversation' });

  test('a time in the query is told from a filter, and weak matches from good ones', async () => {
    const client = await withSample('period');
    const createdAt = new Date(Date.now() - 86_400_000).toISOString();
    await client.putSession(
      'new',
      { title: 'Lately', messages: [user('The invoice export is fine now.', { createdAt })] },
      { wait: true },
    );
    await open('search?space=period&q=invoice+export+yesterday');
    await see('Outside “yesterday”');
    await button('Only this period').click();
    await see('Only those days are shown.');
    await eventually(() => page.locator('.hit .title').allTextContents()).toEqual(['Lately']);

    await open('search?space=period&q=yen+rounding&order=time&weak=true');
    const scores = page.getByRole('list', { name: 'Passages' }).locator('.score');
    await scores.first().waitFor();
    for (const score of await scores.allTextContents()) expect(Number(score)).toBeGreaterThanOrEqual(0.3);
    await open('search?space=period&q=zxqvbnk');
    await see(/Nothing found|Nothing matches well/);
    expect(await page.locator('.hit').count()).toBe(0);

    await open('search?space=period&until=2026-03-31');
    await eventually(() => page.locator('.rows .title').allTextContents()).toEqual([sample.title]);
    await page.getByRole('combobox', { name: 'Space' }).fill('peri');
    await page.keyboard.press('Enter');
    await see('Nothing is remembered here yet');
    expect(page.url()).toMatch(/space=peri$/);
  });

  test('a hit opens at its passage, in a long message and in a summary', async () => {
    const client = clientOf('passage');
    const long = `The heron is mentioned.\n\n${filler(200)}\n\nThe heron nests behind the boathouse.\n\n${filler(100)}`;
    await client.putSession('s', { title: 'Birds', messages: [user('Hello.'), assistant(long), user('Thanks.')] });
    const text = `${filler(120)}\n\n1. Code:\n   \`\`\`go\n   // one\n   // two\n   func PhaseFromString() {}\n   \`\`\``;
    await client.addSummary('s', { text }, { wait: true });
    for (const [query, word] of [
      ['heron nests boathouse', 'heron'],
      ['PhaseFromString', 'PhaseFromString'],
    ]) {
      await open(`search?space=passage&q=${query}`);
      await page.locator('.hit .title').first().click();
      const anchor = page.locator('mark[data-anchor]');
      await eventually(() => inViewport(anchor)).toBe(true);
      expect(await anchor.textContent()).toBe(word);
    }
  });

  test('Back and reload return to the place, and the scroll keys outlive an opened tool call', async () => {
    const call = { type: 'tool-call', toolName: 'Bash', input: { command: 'ls' } };
    const rest = Array.from({ length: 400 }, (_, index) => ({ role: 'tool', content: `Output ${index}.` }));
    await clientOf('place').putSession('s', { messages: [assistant([call]), ...rest] });
    await open('session?space=place&id=s');
    await page.getByRole('button', { name: 'Bash' }).press('Enter');
    const scrolled = () => conversation().evaluate((view) => view.scrollTop);
    await eventually(() => page.keyboard.press('PageDown').then(scrolled)).toBeGreaterThan(5000);
    const topRow = () =>
      conversation().evaluate((view) => {
        const { left, width, top } = view.getBoundingClientRect();
        return document.elementFromPoint(left + width / 2, top + 5)?.closest('[data-index]')?.textContent;
      });
    await page.waitForTimeout(700);
    const place = await topRow();
    expect(place).toContain('Output');
    await page.reload();
    await eventually(topRow).toBe(place);
    await link('Facts').click();
    await page.goBack();
    await eventually(topRow).toBe(place);
  });

  test('a long list is where it was after Back and after a reload', async () => {
    const lines = Array.from({ length: 70 }, (_, index) => ({
      type: 'session',
      id: `s${index}`,
      source: 'api',
      title: `Chat ${index}`,
      createdAt: '2026-01-01T00:00:00Z',
      updatedAt: '2026-01-01T00:00:00Z',
    }));
    await clientOf('list').importFile(jsonl({ type: 'threadkeep-export', version: 1 }, ...lines, { type: 'end' }));
    await open('sessions?space=list');
    await button('Show more').click();
    await link('Chat 3').scrollIntoViewIfNeeded();
    await page.waitForTimeout(200);
    await link('Chat 3').click();
    await conversation().waitFor();
    await page.goBack();
    await eventually(() => inViewport(link('Chat 3'))).toBe(true);
    await page.reload();
    await eventually(() => inViewport(link('Chat 3'))).toBe(true);
  });

  test('replaced messages can be read, and a parent that is not stored is no link', async () => {
    const client = clientOf('branches');
    const at = '2026-01-01T00:00:00Z';
    await client.importFile(
      jsonl(
        { type: 'threadkeep-export', version: 1 },
        { type: 'session', id: 's', source: 'chatgpt', parentId: 'absent', createdAt: at, updatedAt: at },
        { type: 'end' },
      ),
    );
    for (const [id, reply] of [
      ['first', 'Try green tea.'],
      ['second', 'Try rooibos.'],
    ]) {
      await client.putSession('s', { messages: [user('Which tea?'), assistant(reply, { id })] });
    }
    await open('session?space=branches&id=s');
    await see('Its parent session is not stored');
    await button('1 earlier message, edited, regenerated or rewound').click();
    await see('Try green tea.');
    await open('session?space=branches&id=s&message=first');
    await page.locator('article[aria-current]').getByText('Try green tea.').waitFor();
  });

  test('any text can be shown without formatting', async () => {
    await clientOf('plain').putSession('s', { messages: [assistant('## Plan\n\n**Run** `src/**/*.ts`')] });
    await open('session?space=plain&id=s');
    await conversation().locator('strong').waitFor();
    await page.getByRole('switch', { name: 'Plain text' }).click();
    await conversation().getByText('## Plan **Run** `src/**/*.ts`').waitFor();
  });
});
