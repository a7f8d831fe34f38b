import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openDatabase } from '../../src/archive/database.ts';
import { messageEncoder } from '../../src/archive/encode-message.ts';
import { SessionWriter } from '../../src/archive/session-writer.ts';
import { createSession } from '../../src/archive/sessions.ts';
import { createSpace } from '../../src/archive/spaces.ts';
import { saveSummary } from '../../src/archive/summaries.ts';
import { createClient } from '../../src/client/index.ts';
import { addDeletion } from '../../src/lifecycle/forget/deletions.ts';
import { planDeletion } from '../../src/lifecycle/forget/plan-deletion.ts';
import { runDeletion } from '../../src/lifecycle/forget/run-deletion.ts';
import { trimSessions } from '../../src/lifecycle/forget/trim-sessions.ts';
import { declaredTables } from '../../src/service/declared-tables.ts';
import { atOnce } from '../../src/support/time-slices.ts';
import { filesHolding, sharedService, user } from '../support/service.ts';

const service = sharedService({ entailer: 'none' });
const second = (count) => new Date(count * 1000).toISOString();

/** A session of 500 messages, a second apart, with an edit and three summaries, and a fork of its first 300. */
function forkedArchive() {
  const db = openDatabase(':memory:');
  const spaceKey = createSpace(db, 'space');
  const [sessionKey] = Object.entries({ long: 500, fork: 300 }).map(([id, length]) => {
    const session = createSession(db, spaceKey, { id, source: 'api', title: 'Step 250 is done.' });
    const said = (at) => ({ id: `m${at}`, role: 'user', content: `Step ${at} is done.`, createdAt: second(at) });
    const messages = Array.from({ length }, (_, at) => said(at));
    const write = (some) => new SessionWriter(db, session, 'merge', 0).write(some.map(messageEncoder()));
    write(messages);
    write([{ ...said(280), content: 'An edit.', createdAt: second(900) }]);
    for (const from of [0, 100, 200]) {
      const covers = { firstMessageId: `m${from}`, lastMessageId: `m${from + 50}` };
      saveSummary(db, session, { id: `s${from}`, text: 'Some steps.', createdAt: second(950), ...covers }, {});
    }
    return session.key;
  });
  const deps = { db, tables: declaredTables, onDeleted() {} };
  return {
    deps,
    plan: (target) => atOnce(planDeletion(deps, spaceKey, { ...target, sessionKey })),
    rows: () =>
      ['select key from entries', 'select id, title, message_count from sessions'].map((sql) =>
        db.$client.prepare(sql).all(),
      ),
  };
}

test('a delete in steps that is cut off anywhere and repeated leaves what a single transaction does', () => {
  const range = fc.record({
    since: fc.nat(250).map((at) => at * 1000),
    until: fc.integer({ min: 260_000, max: 520_000 }),
  });
  const property = fc.property(fc.option(range, { freq: 3 }), fc.boolean(), fc.nat(8), (when, copies, stepsDone) => {
    const target = { ...when, copies };
    const [single, stepwise] = [forkedArchive(), forkedArchive()];
    runDeletion(single.deps, 'space', single.plan(target).plan);

    const { deps } = stepwise;
    const preview = stepwise.plan(target);
    const { key } = addDeletion(deps.db, 'space', 'range', {});
    const steps = trimSessions(deps, { space: 'space', key, plan: preview.plan, copies: copies ? preview.copies : [] });
    for (let step = 0; step < stepsDone; step++) steps.next();
    runDeletion(deps, 'space', stepwise.plan(target).plan);
    expect(stepwise.rows()).toEqual(single.rows());
  });
  fc.assert(property, { seed: 17, numRuns: 10 });
});

test('a long stretch of a session goes with its copies and all that was made from it, and stays deleted', async () => {
  const client = createClient({ url: service.url, space: 'stretch' });
  const secret = 'The vault word is zqstretch7x.';
  const messages = Array.from({ length: 400 }, (_, at) =>
    user(at === 150 ? secret : `Step ${at}.`, { id: `m${at}`, createdAt: second(at) }),
  );
  for (const id of ['long', 'fork']) await client.putSession(id, { title: secret, messages });
  await client.addSummary('long', { id: 'all', text: secret });
  await client.saveFact({ text: secret, sessionId: 'long', messageId: 'm150' });
  await client.setPins('fork', [{ text: secret }]);

  const target = { sessionId: 'long', since: second(100), copies: true };
  const { counts } = await client.forget(target, { wait: true });
  expect(counts).toMatchObject({ sessions: 0, messages: 600, summaries: 1, facts: 1 });
  for (const id of ['long', 'fork']) {
    await client.putSession(id, { title: secret, messages });
    expect((await client.getSession(id)).messageCount).toBe(100);
  }
  expect(filesHolding(service.data, 'zqstretch7x')).toEqual([]);
});
