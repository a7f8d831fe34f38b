import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { type Client, createClient } from '../../src/client/index.ts';
import { sendJson, startMockProvider } from '../support/mock-provider.ts';
import {
  assistant,
  filesHolding,
  scratchFolder,
  startTestService,
  type TestService,
  user,
} from '../support/service.ts';

const messages = [
  user('Do not add any new dependencies.'),
  assistant('Understood. I moved the parser to src/parse.ts.'),
  user('Never log card numbers.'),
  assistant('I fixed the zanzibar timeout.'),
];
const MOVED = 'The assistant moved the parser to src/parse.ts.';
const withIds = messages.map((message, index) => ({ ...message, id: `m${index}` }));

let llm: Awaited<ReturnType<typeof startMockProvider>>;
let service: TestService;
let client: Client;
beforeAll(async () => {
  llm = await startMockProvider();
  const summariser = { summariserUrl: llm.url, summariserModel: 'judge', summariserWindow: 32_000 };
  service = await startTestService({ entailer: 'nli-deberta-v3-xsmall', summariserKey: 'dummy', ...summariser });
  client = createClient({ url: service.url });
});
beforeEach(() => llm.reset());
afterAll(() => Promise.all([service.close(), llm.close()]));

describe('POST /v1/audit', () => {
  it('reports claims, omissions and rewordings by index, stores nothing and asks no language model', async () => {
    const summary = `${MOVED} No new dependencies may be added.`;
    const { body } = await service.call('POST', '/v1/audit', { messages, summary });
    expect(body.claims[0]).toMatchObject({ text: MOVED, verdict: 'supported' });
    expect(body.claims[0].evidence[0].messageId).toBe('1');
    expect(body.omissions).toMatchObject([{ kind: 'instruction', messageId: '2', quote: 'Never log card numbers.' }]);
    expect(body.reworded).toEqual([
      { messageId: '0', quote: messages[0].content, summaryQuote: 'No new dependencies may be added.' },
    ]);
    expect(body.warnings).toEqual([]);
    expect(filesHolding(service.data, 'zanzibar')).toEqual([]);
    expect(llm.received).toEqual([]);
  });

  it('finds the one rule in a long conversation', async () => {
    const replies = Array.from({ length: 2000 }, (_, step) => assistant(`Step ${step} went through as planned.`));
    const { omissions } = await client.audit({ messages: [messages[2], ...replies], summary: 'Step 7 went through.' });
    expect(omissions).toMatchObject([{ kind: 'instruction', messageId: '0' }]);
  });

  it.each([
    [{ messages: [], summary: MOVED }, 422, 'messages'],
    [{ messages, summary: ' \n' }, 422, 'summary'],
    [{ messages: [withIds[0], withIds[0]], summary: MOVED }, 422, 'used twice'],
    [{ messages, summary: 'x'.repeat(200_001) }, 413, '200,000 characters'],
  ])('refuses bad input %#', async (input, status, cause) => {
    const { body } = await service.call('POST', '/v1/audit', input);
    expect(body).toMatchObject({ status, detail: expect.stringContaining(cause) });
    await expect(client.audit(input)).rejects.toMatchObject({ status });
  });

  it('costs a warning when a model cannot load, and says that the judge needs one', async () => {
    const modelDir = join(scratchFolder(), 'a-file');
    writeFileSync(modelDir, '');
    const broken = await startTestService({ modelDir, entailer: 'nli-deberta-v3-xsmall' }, { passive: true });
    try {
      const { body } = await broken.call('POST', '/v1/audit', { messages, summary: 'Card numbers are secret.' });
      expect(body.checks).toEqual(['evidence', 'exact']);
      expect(body.warnings).toContainEqual(expect.stringContaining('without the embedding model'));
      const judged = await broken.call('POST', '/v1/audit', { messages, summary: MOVED, judge: true });
      expect(judged.body.detail).toContain('summariserUrl');
    } finally {
      await broken.close();
    }
  });
});

describe('the judge', () => {
  const judged = (ruling) => {
    llm.script = () => ({ text: `Here:\n\`\`\`json\n${JSON.stringify([{ claim: 1, ...ruling }])}\n\`\`\`` });
    return client.audit({ messages, summary: MOVED, judge: true });
  };

  it('decides a claim with a quote from the source', async () => {
    const audit = await judged({ verdict: 'Contradicted', quote: 'I fixed the\nzanzibar timeout', reason: 'No.' });
    const evidence = [{ messageId: '3', quote: 'I fixed the zanzibar timeout' }];
    expect(audit).toMatchObject({ faithful: false, claims: [{ verdict: 'contradicted', reason: 'No.', evidence }] });
    expect(audit.checks).toContain('judge');
  });

  it.each(['I deleted the parser.', 'I', '', undefined])('is not used with the quote %s', async (quote) => {
    const audit = await judged({ verdict: 'contradicted', quote });
    expect(audit).toMatchObject({ claims: [{ verdict: 'supported' }], warnings: [expect.stringContaining('quote')] });
    expect(audit.checks).not.toContain('judge');
  });

  it('costs a warning when it fails or talks', async () => {
    const input = { messages, summary: MOVED, judge: true };
    expect((await client.audit(input)).warnings).toEqual([expect.stringContaining('cannot be read')]);
    llm.handle = (response) => sendJson(response, 401, { error: { message: 'Bad key dummy' } });
    const { warnings, claims } = await client.audit(input);
    expect(warnings).toEqual([expect.stringContaining('HTTP 401')]);
    expect(claims[0].verdict).toBe('supported');
  });

  it('reports progress, holds others in the queue, and stops when its client leaves', async () => {
    llm.handle = () => {};
    const leaving = new AbortController();
    const shares = [];
    const options = { signal: leaving.signal, onProgress: (share) => shares.push(share) };
    const first = client.audit({ messages, summary: MOVED, judge: true }, options).catch((error) => error.name);
    await vi.waitFor(() => expect([llm.received.length, shares.at(-1)]).toEqual([1, 0.5]), 60_000);
    let waited = 0;
    const second = client.audit({ messages, summary: MOVED }, { onProgress: () => ++waited === 3 && leaving.abort() });
    expect((await second).claims).toHaveLength(1);
    expect(await first).toBe('AbortError');
    expect(await llm.received[0].completed).toBe(false);
  });
});

describe('stored summaries', () => {
  const first = { id: 'first', text: `${MOVED} Do not add any new dependencies.`, lastMessageId: 'm1' };

  it('are audited once for each version, along the chain, until their session is deleted', async () => {
    await client.putSession('work', { messages: withIds });
    await client.addSummary('work', first);
    await client.addSummary('work', { id: 'second', text: 'The assistant fixed the zanzibar timeout.' });
    await expect(client.getSummaryAudit('work', 'first')).rejects.toMatchObject({ status: 404 });
    expect((await client.getSessionAudit('work')).skipped).toHaveLength(2);

    const audit = await client.auditSession('work');
    expect(audit.chain).toMatchObject([
      { messageId: 'm0', lostAt: 'second', steps: [{ fate: 'kept' }, { fate: 'dropped' }] },
      { messageId: 'm2', lostAt: 'second' },
    ]);
    expect(await client.getSessionAudit('work')).toEqual(audit);
    expect((await service.call('POST', 'default/sessions/work/summaries/first/audit')).body).toEqual(audit.audits[0]);
    expect((await client.auditSummary('work', 'first', { refresh: true })).auditedAt).not.toBe(
      audit.audits[0].auditedAt,
    );

    const listed = [];
    for await (const each of client.iterateAudits({ limit: 1 })) listed.push(each);
    expect(listed).toMatchObject([{ summaryId: 'first' }, { summaryId: 'second', counts: { omissions: 2 } }]);
    expect((await service.call('GET', 'other/audits')).body.audits).toEqual([]);

    await client.addSummary('work', { ...first, text: MOVED });
    expect((await client.listAudits()).audits).toMatchObject([{ summaryId: 'second' }]);
    expect((await client.auditSession('work')).chain).toContainEqual(
      expect.objectContaining({ messageId: 'm0', lostAt: 'first' }),
    );

    await client.deleteSession('work', { wait: true });
    expect((await client.listAudits()).audits).toEqual([]);
    expect(filesHolding(service.data, 'zanzibar')).toEqual([]);
  });

  it('are audited again after a check failed', async () => {
    await client.putSession('retry', { messages: withIds.slice(0, 2) });
    await client.addSummary('retry', first);
    for (const calls of [1, 2]) {
      await client.auditSummary('retry', 'first', { judge: true });
      expect(llm.received).toHaveLength(calls);
    }
  });
});

it('audits a corrected summary as it reads now', async () => {
  await client.putSession('mended', { messages: withIds });
  const { id } = await client.addSummary('mended', { text: MOVED.replace('parse.ts', 'lexer.ts') });
  expect((await client.auditSummary('mended', id)).faithful).toBe(false);
  await client.correctSummary('mended', id, { text: MOVED });
  await expect(client.getSummaryAudit('mended', id)).rejects.toMatchObject({ status: 404 });
  expect(await client.auditSummary('mended', id)).toMatchObject({ faithful: true, claims: [{ text: MOVED }] });
});
