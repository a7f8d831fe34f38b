import { expect, test } from 'vitest';
import { chat, newUser } from '../cli/run-command.ts';
import { filesHolding } from '../support/service.ts';

test('a wide delete needs --yes, and an erasure that a kill cut off follows the restart', async () => {
  const { data, start, run, json, write } = newUser();
  async function serve() {
    const server = start('serve', '--port', '0');
    const url = () => /http:\/\/[\d.:]+/.exec(server.output.stdout + server.output.stderr)?.[0];
    await expect.poll(url, { timeout: 60_000 }).toBeDefined();
    return { ...server, space: `${url()}/v1/spaces/default` };
  }
  let server = await serve();
  try {
    await run('import', '--wait', write('a.json', chat('The word is zqkill7x.')), write('b.json', chat('It stays.')));
    expect((await run('delete', '--everything', '--dry-run')).stdout).toContain(
      'Would erase 2 sessions and 4 messages.',
    );
    expect(await run('delete', '--everything')).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
    const [{ sessionId }] = (await json('recall', 'zqkill7x')).hits;
    await fetch(`${server.space}/sessions/${sessionId}`, { method: 'DELETE' });
    server.child.kill('SIGKILL');
    await server.ended;
    expect(filesHolding(data, 'zqkill7x')).not.toEqual([]);

    server = await serve();
    const isErasing = async () => (await (await fetch(`${server.space}/deletions`)).json()).erasing;
    await expect.poll(isErasing, { timeout: 60_000, interval: 200 }).toBe(false);
    expect(filesHolding(data, 'zqkill7x')).toEqual([]);
    expect((await run('deletions')).stdout).toContain('session: 1 session and 2 messages');
    expect((await run('delete', '--everything', '--yes')).stdout).toContain('Erased 1 session and 2 messages.');
    expect((await run('deletions', '--lift', '1')).code).toBe(0);
  } finally {
    server.child.kill();
    await server.ended;
  }
}, 180_000);
