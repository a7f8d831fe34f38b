import { expect, test } from 'vitest';
import { startTestService } from '../support/service.ts';
import { newUser } from './run-command.ts';

test('the first key closes HTTP, but not the owner’s commands', async () => {
  const owner = newUser();
  const { stdout, stderr } = await owner.run('key', 'create', 'laptop', '--space', 'a', '--space', 'b', '--read-only');
  expect(stdout).toMatch(/^tk_[\da-f]{64}\n$/);
  expect(stderr).toContain('may read in a, b');

  const service = await startTestService({ data: owner.data }, { passive: true });
  const status = async () =>
    (await service.call('GET', 'a/status', undefined, { authorization: `Bearer ${stdout.trim()}` })).status;
  expect(await status()).toBe(200);
  expect((await owner.run('key', 'list', '--url', service.url)).stderr).toContain('threadkeep key create');
  const [{ id }] = JSON.parse((await owner.run('key', 'list', '--json')).stdout).keys;
  expect((await owner.run('key', 'revoke', id)).code).toBe(0);
  expect(await status()).toBe(401);
  await service.close();
});
