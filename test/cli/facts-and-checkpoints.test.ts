import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedService, user } from '../support/service.ts';
import { newUser } from './run-command.ts';

const service = sharedService();

test('a checkpoint goes from a file to resume and back, and no edit is overwritten', async () => {
  const { run, write, home } = newUser({ THREADKEEP_URL: service.url, THREADKEEP_SPACE: 'files' });
  const file = '# Current task\nMoving billing\n\n## TODO\n- [ ] Switch reads\n\n## Links\nSee the wiki.\n';
  write('tasks/current-task.md', `\ufeff${file.replaceAll('\n', '\r\n')}`);
  expect((await run('checkpoint', 'save', '--from', 'tasks/current-task.md')).stderr).toContain('1 next step,');
  expect((await run('resume', '--project', '.')).stdout).toContain('## Next\n- Switch reads');
  await run('checkpoint', 'show', '--to', 'copy/task.md');
  expect(readFileSync(join(home, 'copy/task.md'), 'utf8')).toBe(file);
  write('copy/task.md', 'Edited by hand');
  expect(await run('checkpoint', 'show', '--to', 'copy/task.md')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('never saved'),
  });
});

test('recall prints a correction first, and it and show mark what it replaces', async () => {
  const { run } = newUser({ THREADKEEP_URL: service.url });
  await service.call('PUT', 'default/sessions/chat', { messages: [user('The office is in Lyon.', { id: 'm' })] });
  const { id } = JSON.parse((await run('correct', 'ch', '--message', 'm', '--json', 'We moved to Nantes.')).stdout);
  await service.call('PATCH', `default/facts/${id}?wait=true`, {});
  const { stdout } = await run('recall', 'Lyon');
  expect(stdout).toMatch(
    new RegExp(`^1\\. fact.*threadkeep fact show ${id}.*Lyon\\.\\n +Outdated\\. Now: We moved to Nantes\\.`, 's'),
  );
  expect((await run('show', 'chat')).stdout).toContain('Outdated: "The office is in Lyon." Now: We moved to Nantes.');
  expect((await run('fact', 'retire', id)).stdout).toContain('retired');
});
