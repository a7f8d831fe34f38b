import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/support/package-path.ts';
import { modelDir } from '../support/service.ts';

test('a new agent finishes the task of a killed one, repeats no step and keeps the rule that was said once', async () => {
  const env = {
    ...process.env,
    THREADKEEP_MODEL_DIR: modelDir,
    THREADKEEP_CONFIG: packagePath('test/support/config.json'),
  };
  const { stdout } = await promisify(execFile)(process.execPath, [packagePath('examples/resume-after-kill/run.js')], {
    env,
  });
  expect(stdout.match(/^second-agent: .*/gm)).toEqual([
    'second-agent: Published 4-travel.md.',
    'second-agent: Left out 5-salaries.md, as you asked.',
    'second-agent: Published 6-security.md.',
  ]);
  expect(stdout).toContain('handbook.md:\n# welcome\n# holidays\n# expenses\n# travel\n# security\n');
});
