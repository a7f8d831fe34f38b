import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { chat } from '../support/conversations.ts';
import { startMockProvider } from '../support/mock-provider.ts';
import { assistant, scratchFolder, startTestService, user } from '../support/service.ts';

const [summariser, hub] = await Promise.all([startMockProvider(), startMockProvider()]);
afterEach(() => void vi.unstubAllEnvs());
afterAll(() => Promise.all([summariser.close(), hub.close()]));

const RIGHT = 'Granite was used to build the lighthouse.';
const WRONG = 'The staging database is on port 6543.';
const messages = [
  user('The lighthouse was built of granite. The staging database is on port 5432.'),
  assistant('Noted.'),
  ...chat(20, 100),
];

async function compact(settings: object) {
  summariser.reset();
  summariser.script = () => ({ text: `- ${RIGHT}\n- ${WRONG}` });
  const model = { summariserUrl: `${summariser.url}/v1`, summariserModel: 'small', summariserWindow: 16_000 };
  const service = await startTestService(
    { ...model, entailer: 'nli-deberta-v3-xsmall', ...settings },
    { passive: true },
  );
  try {
    const input = { format: 'openai', contextWindow: 4000, messages };
    return (await service.call('POST', 'default/sessions/s/context', input)).body.compaction;
  } finally {
    await service.close();
  }
}

test('a claim that the originals contradict is retried, and then removed', async () => {
  const { summary, audit } = await compact({ compactionAuditSeconds: 600 });
  expect(audit).toMatchObject({ claims: 2, complete: true, retried: [{ text: WRONG }], removed: [{ text: WRONG }] });
  expect(audit.checks).toContain('entailment');
  expect(summariser.received[1].text).toMatch(/Wrong.*6543.*5432/);
  expect(summary).toContain(`part 1\n- ${RIGHT}\n\n`);
  expect(summary).not.toContain('6543');
});

test('a model download that never ends holds no compaction', async () => {
  hub.handle = () => {};
  vi.stubEnv('HF_ENDPOINT', hub.url);
  const { writtenBy, audit } = await compact({ compactionAuditSeconds: 4, modelDir: scratchFolder() });
  expect(writtenBy).toBe('model');
  expect(audit.complete).toBe(false);
  expect(audit.checks).not.toContain('entailment');
});
