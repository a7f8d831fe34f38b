import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openDatabase } from '../../src/archive/database.ts';
import { messageEncoder } from '../../src/archive/encode-message.ts';
import { claimBatch, completeBatch, markStale } from '../../src/archive/index-queue.ts';
import { readMessages } from '../../src/archive/messages.ts';
import { SessionWriter } from '../../src/archive/session-writer.ts';
import { createSession, findSession } from '../../src/archive/sessions.ts';
import { createSpace } from '../../src/archive/spaces.ts';
import { listSummaries, readOriginals, saveSummary } from '../../src/archive/summaries.ts';

const db = openDatabase(':memory:');
let spaces = 0;

function newSession() {
  const spaceKey = createSpace(db, String(spaces++));
  const session = createSession(db, spaceKey, { id: 's', source: 'api' });
  const contents = (page) => page.messages.map((message) => JSON.parse(message.content));
  return {
    session,
    contents,
    read: (includeSuperseded = false) => contents(readMessages(db, session.key, { limit: 1e6, includeSuperseded })),
    count: () => findSession(db, spaceKey, 's')?.messageCount,
    claim: () => claimBatch(db, spaceKey, 'keywords', { entries: 1e6, bytes: 1e9 }),
    write(mode, messages, batchSize = 3) {
      const writer = new SessionWriter(db, session, mode, 0);
      const encoded = messages.map((message) => ({ role: 'user', ...message })).map(messageEncoder());
      for (let start = 0; start < encoded.length; start += batchSize)
        writer.write(encoded.slice(start, start + batchSize));
      writer.finish();
      return writer;
    },
  };
}

const content = fc.constantFrom('a', 'b', 'c', 'd', 'e');
const withIds = fc.uniqueArray(fc.record({ id: fc.constantFrom(...'123456789'), content }), {
  selector: ({ id }) => id,
});
const versions = fc.array(fc.oneof(withIds, fc.array(fc.record({ content }))), { minLength: 1, maxLength: 6 });

test('after any series of puts the session is the last one, nothing is lost, and summaries keep their originals', () => {
  const property = fc.property(versions, (puts) => {
    const { session, write, read, count, contents } = newSession();
    const summarised: string[][] = [];
    for (const messages of puts) {
      const { lastLiveKey } = write('replace', messages);
      expect(read()).toEqual(messages.map((message) => message.content));
      expect(count()).toBe(messages.length);
      expect(write('replace', messages).added).toBe(0);
      saveSummary(db, session, { text: String(summarised.push(read())) }, { previousKey: lastLiveKey });
    }
    expect(new Set(read(true))).toEqual(new Set(puts.flat().map((message) => message.content)));
    const originals = listSummaries(db, session.key).map((summary) => readOriginals(db, summary, { limit: 100 }));
    expect(originals.map(contents)).toEqual(summarised);
  });
  fc.assert(property, { seed: 2, numRuns: 200 });
});

test('merging any parts of a log and then all of it gives the log, and merging again adds nothing', () => {
  const log = Array.from({ length: 12 }, (_, index) => ({ id: String(index), content: String(index) }));
  const property = fc.property(fc.subarray(log), (part) => {
    const { write, read } = newSession();
    write('merge', part);
    expect(write('merge', log).added).toBe(log.length - part.length);
    expect(write('merge', part).added).toBe(0);
    expect(read()).toEqual(log.map((message) => message.content));
  });
  fc.assert(property, { seed: 3, numRuns: 100 });
});

test('an older copy does not undo an edit, and a rewound message leaves the conversation', () => {
  const { write, read } = newSession();
  const [before, after] = ['old', 'new'].map((text) => [{ id: '1', content: text }]);
  for (const file of [before, after, before]) write('merge', file);
  expect(read()).toEqual(['new']);
  write('merge', [
    { ...after[0], superseded: true },
    { id: '2', content: 'instead' },
  ]);
  expect(read()).toEqual(['instead']);
  expect(read(true)).toEqual(['old', 'new', 'instead']);
});

test('thousands of messages fit between two neighbours', () => {
  const { write, read } = newSession();
  const all = Array.from({ length: 6000 }, (_, index) => ({ content: String(index) }));
  write('merge', [all[0], all.at(-1)]);
  write('merge', all, 100);
  expect(read()).toEqual(all.map((message) => message.content));
});

test('a grown session queues only its new messages, newest first', () => {
  const { write, claim } = newSession();
  const messages = [1, 2, 4, 3].map((day) => ({ content: String(day), createdAt: `2026-01-0${day}` }));
  const { session } = write('replace', messages.slice(0, 2));
  completeBatch(db, claim());
  write('replace', messages);
  const first = claimBatch(db, session.spaceKey, 'keywords', { entries: 1, bytes: 1e9 });
  expect(first).toMatchObject({ staleKeys: [], entries: [{ content: '"4"' }] });
  markStale(db, first.sequences);
  // The batch was never completed, as after a crash: its rows may be in the index already.
  expect(claim()).toMatchObject({ staleKeys: [first.entries[0].key], entries: [{}, {}] });
});
