import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect, vi } from 'vitest';
import { createClient } from '../../src/client/index.ts';
import { scratchFolder, startTestService, type TestService } from '../support/service.ts';
import { browserPath } from './browser.ts';
import { sample, sampleSummary } from './sample.ts';

export const KEY = 'dummy-key';

const AGENT_FOLDERS =
  /^(CLAUDE_CONFIG|CODEX|PI_CODING|OPENCLAW|CLAWDBOT|GEMINI_CLI|XDG_|COPILOT|CURSOR|OPENCODE)|^APPDATA$/;

/** The current test's page. */
export let page: Page;

export const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
export const link = (name: string | RegExp) => page.getByRole('link', { name, exact: true });
export const field = (name: string | RegExp) => page.getByRole('textbox', { name });
export const see = (text: string | RegExp) => page.getByText(text).first().waitFor();
export const eventually = (read) => expect.poll(read, { timeout: 30_000 });
export const inViewport = (locator) =>
  locator.evaluate((element) => {
    const { left, top } = element.getClientRects()[0];
    return element.contains(document.elementFromPoint(left + 3, top + 3));
  });

/** Saves the open dialog. */
export async function save() {
  await button('Save').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

/** A service and a browser for a group of tests, and a page for each. One whose name has "key" starts signed out. */
export function useDashboard(settings = {}) {
  const service = {} as TestService;
  const home = scratchFolder();
  const clientOf = (space: string) => createClient({ url: service.url, apiKey: KEY, space });
  let browser: Browser;
  let faults: string[];

  beforeAll(async () => {
    // The status page looks for agents.
    for (const name of Object.keys(process.env)) if (AGENT_FOLDERS.test(name)) vi.stubEnv(name, undefined);
    vi.stubEnv('HOME', home).stubEnv('USERPROFILE', home);
    Object.assign(service, await startTestService({ entailer: 'none', apiKey: KEY, ...settings }));
    browser = await chromium.launch({ executablePath: browserPath });
  });
  afterAll(() => Promise.all([browser.close(), service.close()]));

  beforeEach(async ({ task }) => {
    page = await browser.newPage({ viewport: { width: 1280, height: 900 }, locale: 'en-US', timezoneId: 'UTC' });
    faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
    page.on('request', (request) => request.url().startsWith(`${service.url}/`) || faults.push(request.url()));
    if (!/\bkey\b/.test(task.name)) await page.addInitScript((key) => sessionStorage.setItem('key', `"${key}"`), KEY);
  });
  afterEach(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });

  return {
    service,
    home,
    clientOf,
    open: (address: string) => page.goto(`${service.url}/dashboard/${address}`),
    async withSample(space: string) {
      const client = clientOf(space);
      await client.putSession('export', sample);
      await client.addSummary('export', sampleSummary, { wait: true });
      return client;
    },
  };
}
