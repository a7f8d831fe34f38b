import { expect, test } from 'vitest';
import { createClient } from '../../src/client/index.ts';
import { newUser } from '../cli/run-command.ts';

const lines = (count: number, word: string) =>
  Array.from({ length: count }, (_, index) => ({
    role: 'tool',
    content: `${word} ${index}: ${'the crate is dry, '.repeat(12)}`,
  }));

async function serve({ start }) {
  const process = start('serve', '--port', '0');
  await expect.poll(() => process.output.stderr, { timeout: 100_000 }).toContain('listening on');
  const client = createClient({ url: /listening on (\S+)/.exec(process.output.stderr)?.[1] });
  const count = async () => (await client.listSessions({ digests: false })).sessions[0].messageCount;
  const kill = () => process.child.kill('SIGKILL') && process.ended;
  return { client, count, kill };
}

test('with a heap of 256 MB, a PUT that is killed loses nothing, and one of 199,000 messages is stored', async () => {
  const person = newUser({ NODE_OPTIONS: '--max-old-space-size=256' });
  let service = await serve(person);
  try {
    const [old, messages] = [lines(300, 'Old'), lines(199_000, 'New')];
    await service.client.putSession('long', { messages: old });
    const stop = new AbortController();
    const broken = service.client.putSession('long', { messages }, { signal: stop.signal }).catch(() => 'broken');
    await expect.poll(service.count, { timeout: 200_000 }).toBeGreaterThan(old.length);
    await service.kill();
    stop.abort();
    expect(await broken).toBe('broken');

    service = await serve(person);
    const stored = [];
    for (let cursor: string | undefined | null; cursor !== null; ) {
      const page = await service.client.getSession('long', { limit: 5000, cursor });
      stored.push(...page.messages.map(({ content }) => content));
      cursor = page.nextCursor;
    }
    const expected = [...messages.slice(0, stored.length - old.length), ...old];
    expect(stored).toEqual(expected.map(({ content }) => content));
    expect(await service.client.putSession('long', { messages })).toMatchObject({ messageCount: messages.length });
  } finally {
    await service.kill();
  }
}, 600_000);
