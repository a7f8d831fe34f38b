// The soak's writes, and what the service has promised about them.
import assert from 'node:assert/strict';

const FILLER = ' The crew logged the tide and the wind.';
/** With more sessions than this, deletes keep pace with writes. */
const SESSIONS = 16;

const lines = (records) => records.map((record) => JSON.stringify(record)).join('\n');

export class Ledger {
  /** By session id: the messages that it must hold, its compaction, and whether a delete was sent or acknowledged. */
  sessions = new Map();
  acknowledged = { write: 0, import: 0, compact: 0, erase: 0 };
  /** How many kills came while a request of this kind was open. */
  interrupted = { write: 0, import: 0, compact: 0, erase: 0 };
  #next = 0;

  constructor(random) {
    this.random = random;
  }

  /** Each message starts with a word that nothing else has. */
  #messages(count, filler = 1) {
    return Array.from({ length: count }, (_, place) => {
      const id = `zq${(this.#next++).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])}qz`;
      return { id, role: place % 2 ? 'assistant' : 'user', content: `${id}${FILLER.repeat(filler)}` };
    });
  }

  #open(kind) {
    const session = { id: `${kind}-${this.#next++}`, messages: [], isBusy: true };
    this.sessions.set(session.id, session);
    return session;
  }

  async write(client) {
    const session = this.#open('write');
    for (let turn = 0; turn < 3; turn++) {
      const messages = this.#messages(2);
      await client.appendMessages(session.id, { messages }, { wait: this.random() < 0.3 });
      session.messages.push(...messages);
    }
    session.isBusy = false;
  }

  async import(client) {
    const session = this.#open('import');
    const messages = this.#messages(10 + Math.floor(this.random() ** 4 * 150));
    const log = messages.map(({ id, role, content }, place) => {
      const parentUuid = messages[place - 1]?.id ?? null;
      return {
        type: role,
        uuid: id,
        parentUuid,
        sessionId: session.id,
        timestamp: new Date(),
        message: { role, content },
      };
    });
    // A user sends an interrupted file again.
    session.retry = async (next) => {
      await next.importFile(lines(log));
      Object.assign(session, { messages, isBusy: false, retry: undefined });
    };
    await session.retry(client);
  }

  async compact(client) {
    const session = this.#open('compact');
    const messages = this.#messages(8, 12);
    const history = messages.map(({ role, content }) => ({ role, content }));
    const settings = { keepRecentTokens: 150 };
    await client.prepareContext(session.id, { format: 'openai', messages: history, contextWindow: 4000, settings });
    session.messages = messages;
    session.compaction = (await client.compact(session.id, {})).compaction.id;
    session.isBusy = false;
  }

  async erase(client) {
    const idle = [...this.sessions.values()].filter(({ isBusy, deleted }) => !isBusy && !deleted);
    const doomed = idle.sort(() => this.random() - 0.5).slice(0, Math.max(1, idle.length - SESSIONS));
    for (const session of doomed) {
      const wait = session === doomed.at(-1);
      session.deleted = 'sent';
      await client.deleteSession(session.id, { wait });
      session.deleted = wait ? 'erased' : 'acknowledged';
    }
  }

  /** After a restart. What was sent but not acknowledged may be there or not, but only whole and once. */
  async verify(client) {
    const listed = new Set();
    for await (const { id } of client.iterateSessions({ limit: 5000 })) listed.add(id);
    for (const session of this.sessions.values()) {
      const { id, messages, deleted, compaction } = session;
      if (deleted === 'sent') session.deleted = listed.has(id) ? undefined : 'acknowledged';
      else if (deleted) assert(!listed.has(id), `${id} was deleted, and is back`);
      if (session.deleted) continue;
      if (!listed.has(id)) {
        assert.equal(messages.length, 0, `${id} is lost`);
        this.sessions.delete(id);
        continue;
      }
      const stored = await client.getSession(id);
      const texts = stored.messages.map(({ content }) => (typeof content === 'string' ? content : content[0].text));
      assert.deepEqual(
        texts.slice(0, messages.length),
        messages.map(({ content }) => content),
        `${id} lost messages`,
      );
      assert.equal(new Set(texts).size, stored.messageCount, `${id} has messages twice`);
      if (id.startsWith('write')) assert.equal(texts.length % 2, 0, `${id} has half of a write`);
      if (compaction)
        assert.equal((await client.getContext(id)).compaction?.id, compaction, `${id} lost its compaction`);
      session.isBusy = session.retry !== undefined;
    }
  }

  /** Once the index has caught up. Gives the words that no file may hold. */
  async verifyRecall(client) {
    const erased = [];
    for (const session of this.sessions.values()) {
      const { id, messages, deleted } = session;
      if (session.isSearched === Boolean(deleted)) continue;
      session.isSearched = Boolean(deleted);
      // Doctor has accounted for every row of the index. This asks for the ends of each session as a user would.
      for (const { id: word } of messages.filter((_, place) => place === 0 || place === messages.length - 1)) {
        const { hits } = await client.recall({ query: word, limit: 5, kind: 'message' });
        const found = hits.filter(({ text }) => text.includes(word)).length;
        assert.equal(found, deleted ? 0 : 1, `${word} of ${id} was found ${found} times`);
        if (deleted === 'erased') erased.push(word);
      }
    }
    return erased;
  }
}
