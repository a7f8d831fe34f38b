import { expect, test, vi } from 'vitest';
import { createClient } from '../../src/client/index.ts';
import { chat } from '../support/conversations.ts';
import { blocksIn, memoryBlock } from '../support/memory-block.ts';
import { sendJson, startMockProvider } from '../support/mock-provider.ts';
import type { Json } from '../support/provider-rules.ts';
import { chatWith, formats, sharedProxy } from '../support/proxy.ts';
import { assistant, startTestService, type TestService, user } from '../support/service.ts';

const proxy = sharedProxy({ entailer: 'none', proxyWindow: 8000 });
const { service } = proxy;
const clientOf = ({ url }: TestService) => createClient({ url, space: 'default' });
const at = (id: string) => `default/sessions/${id}`;
const turns = (count: number, from = 0) =>
  Array.from({ length: count }, (_, n) => [
    user(`Tell me of lighthouse ${from + n}.`, { id: `u${from + n}` }),
    assistant(`Lighthouse ${from + n} was built of granite.`, { id: `a${from + n}` }),
  ]).flat();

async function rolled(on: TestService, id: string) {
  await vi.waitUntil(async () => !(await clientOf(on).getRollingSummaries(id)).pending, { timeout: 50_000 });
  return (await on.call('GET', at(id))).body.summaries as Json[];
}
const ranges = (summaries: Json[]) => summaries.map((each) => `${each.firstMessageId}-${each.lastMessageId}`).sort();

test('rolling summaries follow appends and edits, and are audited and found', async () => {
  const client = clientOf(service);
  await service.call('PUT', at('roll'), { messages: turns(3) });
  expect(await rolled(service, 'roll')).toEqual([]);
  expect(await client.setRollingSummaries('roll', { everyTurns: 2 })).toMatchObject({ writtenBy: 'extractive' });
  await service.call('POST', `${at('roll')}/messages`, { messages: turns(1, 3).slice(0, 1) });
  expect(ranges(await rolled(service, 'roll'))).toEqual(['u0-a1']);
  await service.call('POST', `${at('roll')}/messages`, { messages: turns(1, 3).slice(1) });
  const [, second] = await rolled(service, 'roll');
  expect(await client.getSummaryAudit('roll', second.id)).toMatchObject({ summaryId: second.id });

  await service.call('PUT', at('roll'), {
    messages: turns(4).with(1, assistant('Lighthouse 0 was built of basalt.', { id: 'a0' })),
  });
  expect(await rolled(service, 'roll')).toMatchObject([
    second,
    { lastMessageId: 'a1', text: expect.stringContaining('basalt') },
  ]);
  await service.call('POST', `${at('roll')}/messages?wait=true`, { messages: [user('Thanks.')] });
  expect((await client.recall({ query: 'basalt' })).hits.map(({ kind }) => kind)).toContain('summary');

  await client.setRollingSummaries('roll', { everyTurns: null });
  await service.call('PUT', at('roll'), { messages: turns(8).with(1, assistant('Gone.', { id: 'a0' })) });
  expect(ranges(await rolled(service, 'roll'))).toEqual(['u2-a3']);
  expect((await service.call('DELETE', at('roll'))).status).toBeLessThan(300);
  expect((await service.call('PUT', `${at('roll')}/rolling-summaries`, { everyTurns: 0 })).status).toBe(422);
});

test.each(formats)('%s: the proxy sends the newest block, archives all, and rolls', async (format) => {
  const client = clientOf(service);
  await client.setRollingSummaries(format, { everyTurns: 2 });
  const send = chatWith(service, { format, session: format });
  const messages: Json[] = [];
  for (let turn = 0; turn < 4; turn++) {
    proxy.mock.script = () => ({
      thinking: 'Hm.',
      text: `The tide rose ${turn} feet.\n\n${memoryBlock([`Secret ${turn}.`])}`,
    });
    messages.push(user(`What of the tide on day ${turn}?`));
    messages.push((await send(messages, format === 'anthropic' ? { thinking: { type: 'adaptive' } } : {})).message);
  }
  expect(proxy.mock.received.map(({ body, fault }) => fault ?? blocksIn(body))).toEqual([0, 1, 1, 1]);
  const versions = [];
  for await (const { shortTerm } of client.iterateMemoryBlocks(format, { limit: 3 })) versions.push(...shortTerm);
  expect(versions).toEqual([3, 2, 1, 0].map((turn) => `Secret ${turn}.`));
  const summaries = await rolled(service, format);
  expect(summaries).toHaveLength(2);
  expect(JSON.stringify(summaries)).not.toContain('Secret');
});

test('imported blocks are compared, and audited against what was said and not against each other', async () => {
  const client = clientOf(service);
  const invented = 'Mira owes Zoltan 900 coins.';
  const messages = [
    user('Mira paid the ferryman 3 coins.'),
    assistant(`The boat leaves.\n${memoryBlock(['Mira paid the ferryman 3 coins.', invented])}`),
    user('Never let Mira die.'),
    assistant(`She lands.\n${memoryBlock(['Mira paid the ferryman 3 coins.'], [invented])}`),
  ];
  await service.call('POST', 'imported/imports', JSON.stringify(messages));
  const imported = createClient({ url: service.url, space: 'imported' });
  const [{ id }] = (await imported.listSessions()).sessions;
  const [newest, oldest] = (await imported.listMemoryBlocks(id)).versions;
  expect(await imported.compareMemoryBlocks(id, newest.messageId)).toMatchObject({
    from: oldest.messageId,
    changed: [{ before: { list: 'shortTerm' }, after: { list: 'longTerm', text: invented } }],
    unchanged: 1,
  });
  expect((await imported.compareMemoryBlocks(id, oldest.messageId)).added).toHaveLength(2);
  const { claims, omissions } = await imported.auditMemoryBlock(id, newest.messageId);
  expect(claims.filter(({ verdict }) => verdict !== 'supported')).toMatchObject([{ text: invented }]);
  expect(omissions).toContainEqual(expect.objectContaining({ quote: 'Never let Mira die.' }));
  await expect(client.listMemoryBlocks(id)).rejects.toMatchObject({ status: 404 });
  await expect(imported.compareMemoryBlocks(id, 'none')).rejects.toMatchObject({ status: 404 });
  expect((await client.getMemoryPrompt({ language: 'zh' })).prompt).toContain('短期记忆');
});

test('with a summariser: a failure is shown, a restart carries on, and compactions are checked', async () => {
  const mock = await startMockProvider();
  const settings = {
    entailer: 'none',
    summariserUrl: `${mock.url}/v1`,
    summariserModel: 'small',
    summariserWindow: 16_000,
    logLevel: 'silent',
    compactionAuditSeconds: 120,
  };
  const first = await startTestService(settings, { passive: true });
  mock.handle = (response) => sendJson(response, 400, { error: { message: 'No.' } });
  await first.call('PUT', at('s'), { messages: turns(2) });
  await clientOf(first).setRollingSummaries('s', { everyTurns: 1 });
  await vi.waitUntil(async () => (await clientOf(first).getRollingSummaries('s')).failure?.includes('400'), {
    timeout: 30_000,
  });
  // This call is never answered. Neither a write nor closing waits for it.
  mock.handle = () => {};
  await clientOf(first).setRollingSummaries('s', { everyTurns: 1 });
  await vi.waitUntil(() => mock.received.length === 2, { timeout: 30_000 });
  await first.call('PUT', at('s'), { messages: turns(3) });
  await first.close();

  mock.reset();
  mock.script = () => ({ text: 'The lighthouse was built of granite.' });
  const second = await startTestService({ ...settings, data: first.data });
  try {
    const summaries = await rolled(second, 's');
    expect(ranges(summaries)).toEqual(['u0-a0', 'u1-a1', 'u2-a2']);
    expect(summaries[0].text).toContain('The lighthouse was built of granite.');
    const messages = [user('The lighthouse was built of granite.'), assistant('Noted.'), ...chat(20, 100)];
    const { body } = await second.call('POST', `${at('c')}/context`, {
      format: 'openai',
      contextWindow: 4000,
      messages,
    });
    expect(body.compaction).toMatchObject({ writtenBy: 'model', audit: { claims: 1, complete: true, removed: [] } });
    expect(body.compaction.audit.checks).toContain('exact');
  } finally {
    await Promise.all([second.close(), mock.close()]);
  }
});
