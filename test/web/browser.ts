import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const { PATH = '', PROGRAMFILES = '', THREADKEEP_TEST_BROWSER, THREADKEEP_TEST_REQUIRE_BROWSER } = process.env;

export const browserPath =
  THREADKEEP_TEST_BROWSER ??
  [
    ...PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name))),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    join(PROGRAMFILES, 'Google/Chrome/Application/chrome.exe'),
  ].find((path) => existsSync(path));

if (!browserPath) {
  const advice = 'No Chromium or Chrome was found. Install one, or name it in THREADKEEP_TEST_BROWSER.';
  if (THREADKEEP_TEST_REQUIRE_BROWSER) throw new Error(advice);
  process.stderr.write(`The dashboard's browser tests are skipped. ${advice}\n`);
}
