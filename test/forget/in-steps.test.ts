import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openDatabase } from '../../src/archive/database.ts';
import { messageEncoder } from '../../src/archive/encode-message.ts';
import { listLinks, saveLink } from '../../src/archive/repositories.ts';
import { SessionWriter } from '../../src/archive/session-writer.ts';
import { createSession } from '../../src/archive/sessions.ts';
import { createSpace, findSpace } from '../../src/archive/spaces.ts';
import { saveSummary } from '../../src/archive/summaries.ts';
import { createClient } from '../../src/client/index.ts';
import { addDeletion } from '../../src/lifecycle/forget/deletions.ts';
import { planDeletion } from '../../src/lifecycle/forget/plan-deletion.ts';
import { runDeletion } from '../../src/lifecycle/forget/run-deletion.ts';
import { trimSessions } from '../../src/lifecycle/forget/trim-sessions.ts';
import { declaredTables } from '../../src/service/declared-tables.ts';
import { atOnce } from '../../src/support/time-slices.ts';
import { filesHolding, sharedService, user } from '../support/service.ts';
import { storeOf } from '../support/store-of.ts';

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
  const property = fc.property(fc.option(range, { freq: 3 }), fc.boolean(), fc.nat(12), (when, copies, stepsDone) => {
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

/** Tool results, which are not embedded, a second apart. */
const results = (name, length) =>
  Array.from({ length }, (_, at) => ({ id: name + at, role: 'tool', content: `${name} ${at}`, createdAt: second(at) }));

test('facts whose sources lie in several steps go or stay as the whole plan says', async () => {
  const client = createClient({ url: service.url, space: 'wordings' });
  for (const id of ['a', 'b']) await client.putSession(id, { messages: results(id, 500) });
  const corrects = { sessionId: 'a', messageId: 'a450' };
  await client.saveFact({ text: 'It is not a 450.', scope: 'space', sessionId: 'b', corrects });
  const { id } = await client.saveFact({ text: 'One.', sessionId: 'b', messageId: 'b150' });
  await client.correctFact(id, { text: 'Two.', sessionId: 'a', messageId: 'a450' });
  await client.correctFact(id, { text: 'Three.', sessionId: 'b' });

  expect((await client.forget({ since: second(100), until: second(600) })).counts.facts).toBe(1);
  expect((await client.listFacts()).facts).toMatchObject([{ id, versions: [{ text: 'Three.' }] }]);
});

test.each([
  ['whole', undefined, []],
  ['ranged', second(5), [5, 5]],
])('a repository that is known by its pushes is deleted in all its folders: %s', async (space, since, left) => {
  const client = createClient({ url: service.url, space });
  await client.putSession('a', { project: '/w/app', messages: results('a', 10) });
  await client.putSession('b', { project: '/w/clone', messages: results('b', 500) });
  await client.saveFact({ text: 'The clone has a secret.', project: '/w/clone' });
  const { db } = storeOf(service);
  const spaceKey = findSpace(db, space);
  for (const folder of ['/w/app', '/w/clone']) saveLink(db, { spaceKey, folder, source: 'push', partOf: 'host/app' });

  await client.forget({ project: '/w/app', wholeRepository: true, since });
  expect((await client.listSessions()).sessions.map(({ messageCount }) => messageCount)).toEqual(left);
  expect((await client.listFacts()).facts).toEqual([]);
  expect(listLinks(db, spaceKey)).toEqual([]);
});

test('lifting a deletion that is under way waits for its end', async () => {
  const client = createClient({ url: service.url, space: 'lifted' });
  await client.putSession('a', { messages: results('a', 2000) });
  const deleting = client.forget({ since: second(5) });
  let listed = [];
  while (listed.length === 0) listed = (await client.listDeletions()).deletions;
  await Promise.all([client.liftDeletion(listed[0].id), deleting]);
  expect((await client.getSession('a')).messageCount).toBe(5);
  expect((await client.listDeletions()).deletions).toEqual([]);
});
