import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { chat } from '../support/conversations.ts';
import { modelDir } from '../support/folders.ts';
import { startMockProvider } from '../support/mock-provider.ts';
import { assistant, scratchFolder, user } from '../support/service.ts';
import { browserPath } from './browser.ts';
import { button, eventually, field, link, page, save, see, useDashboard } from './dashboard.ts';

const [llm, hub] = await Promise.all([startMockProvider(), startMockProvider()]);
afterAll(() => Promise.all([llm.close(), hub.close()]));

const SCHEDULE = 'The backup job runs every 6 hours.';
const RULE = 'Never delete the archive bucket.';
const history = [user(`${SCHEDULE} ${RULE}`), assistant('Noted.'), ...chat(20, 100)];

describe.skipIf(!browserPath)('from the dashboard to a language model and back', () => {
  const { clientOf, open } = useDashboard({
    summariserUrl: `${llm.url}/v1`,
    summariserModel: 'small',
    summariserWindow: 16_000,
  });

  test('Compact now uses the summariser, and the judge, a correction and a pin reach the next request', async () => {
    const client = clientOf('live');
    const send = async () =>
      (await client.prepareContext('s', { format: 'openai', contextWindow: 16_000, messages: history })).messages;
    await send();
    llm.script = () => ({ text: '- The backup job is paused.\n- The archive bucket is kept.' });
    await open('session?space=live&id=s');
    await button('Compact now').click();
    await page.getByRole('button', { name: 'Undo' }).waitFor();
    expect((await client.getContext('s')).compaction.writtenBy).toBe('model');
    expect(JSON.stringify(await send())).toContain('The backup job is paused.');

    await link('Audits').click();
    await page.locator('.rows .title').click();
    await button('Run the audit').click();
    llm.script = ({ messages }) => {
      const claim = Number(/(\d+)\. The backup job is paused/.exec(messages.at(-1).content)?.[1]);
      return {
        text: JSON.stringify([
          { claim, verdict: 'contradicted', quote: `${SCHEDULE} ${RULE}`, reason: 'It still runs.' },
        ]),
      };
    };
    await button('Ask small too').click();
    await button('Contradicted: The backup job is paused.').click();
    await see('It still runs.');
    await button('Correct with the original').click();
    await link('Corrected').click();
    await eventually(() => page.locator('.fact').allTextContents()).toEqual([SCHEDULE]);
    await button('New fact').click();
    await field('Fact').fill('Restores are tried on Mondays.');
    await page.getByLabel('Pin it').check();
    await save();

    llm.script = () => ({ text: '- The archive bucket is kept.' });
    const [summary] = await send();
    for (const words of [SCHEDULE, RULE, 'Restores are tried on Mondays.']) expect(summary.content).toContain(words);
    expect(summary.content).not.toContain('is paused');
    expect((await client.getBrief('s')).items).toContainEqual(
      expect.objectContaining({ section: 'instructions', text: expect.stringContaining(RULE) }),
    );
  });
});

describe.skipIf(!browserPath)('without the audit’s model', () => {
  const ownModels = scratchFolder();
  const { open, withSample } = useDashboard({ entailer: 'nli-deberta-v3-xsmall', modelDir: ownModels });
  const embedder = 'Xenova/all-MiniLM-L6-v2';
  cpSync(join(modelDir, embedder), join(ownModels, embedder), { recursive: true });

  test('an audit whose download fails says so, and still finds a changed number', async () => {
    hub.handle = (response) => response.end('<!DOCTYPE html><title>Sign in</title>');
    vi.stubEnv('HF_ENDPOINT', hub.url);
    await withSample('offline');
    await open('audit?space=offline&id=export&summary=first');
    await button('Run the audit').click();
    await see(/could not be loaded.*is a web page/);
    await button(/^Contradicted: Retry a failed batch 5 times/).waitFor();
  });
});
