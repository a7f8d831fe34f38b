import { setTimeout as sleep } from 'node:timers/promises';
import { conversation } from './conversation.ts';

/** Makes a request, and drops the reply. A body of bytes is a file. The body is encoded before it is called. */
export type Request = () => Promise<void>;

export interface Stage {
  url: string;
  /** The path is one within a space, unless it starts with `/v1/`. */
  request(method: string, path: string, body?: object, space?: string): Request;
  /** Adds a row to the results. */
  measure(name: string, work: () => Promise<unknown>): Promise<void>;
}

/** Each has a service of its own, with an empty data folder. */
export interface Scenario {
  heapMegabytes?: number;
  run(stage: Stage): Promise<void>;
}

const LONG = 20_000;
const LONGEST = 199_000;
const SESSION = '/sessions/long';
const project = '/srv/shop';

export const scenarios: Record<string, Scenario> = {
  write: {
    async run({ request, measure }) {
      const put = request('PUT', SESSION, { messages: conversation(LONG) });
      await measure('PUT of 20,000 messages', put);
      await measure('The same PUT again', put);
      await measure(
        'PUT of 20,000 others in their place',
        request('PUT', SESSION, { messages: conversation(LONG, 2) }),
      );
      const append = request('POST', `${SESSION}/messages`, { messages: conversation(LONG, 3) });
      await measure('Append of 20,000', append);
      await measure('The same append again', append);
    },
  },
  read: {
    async run({ request, measure }) {
      const usage = { inputTokens: 1000, outputTokens: 50 };
      const messages = conversation(LONG).map((message) =>
        message.role === 'assistant' ? { ...message, model: 'gpt-4o', usage } : message,
      );
      await request('PUT', SESSION, { project, messages })();
      await measure('Listing sessions after a PUT of 20,000', request('GET', '/sessions'));
      await measure('Reading that session', request('GET', `${SESSION}?limit=5000`));
      await measure('Its brief', request('POST', `${SESSION}/brief`));
      await measure('Its rules', request('GET', '/rules'));
      await measure('Resuming its project', request('POST', '/resume', { project }));
      await measure('Its outline for the dashboard', request('GET', `${SESSION}/dashboard/outline`));
      await measure('Its token chart', request('GET', `${SESSION}/dashboard/tokens`));
      const grep = { text: 'unicorn' };
      await measure('Searching its history', request('POST', `${SESSION}/history-tools/history_grep`, grep));
      await measure('Its export', request('GET', '/export'));
    },
  },
  compaction: {
    async run({ request, measure }) {
      const history = { format: 'openai', contextWindow: 200_000, messages: conversation(5001) };
      await measure('Compaction of 5,000 messages, all new', request('POST', '/sessions/live/context', history));
      const next = { ...history, messages: conversation(5003) };
      await measure('The turn after it', request('POST', '/sessions/live/context', next));
      await request('PUT', SESSION, { messages: conversation(LONG) })();
      await measure(
        'Compact now, on 20,000',
        request('POST', `${SESSION}/context/compact`, { contextWindow: 200_000 }),
      );
      await measure('Undoing that', request('POST', `${SESSION}/context/undo`, {}));
    },
  },
  audit: {
    async run({ request, measure }) {
      await request('PUT', SESSION, { messages: conversation(LONG) })();
      const text = 'The choir postponed a ferry booking. The user said never to touch invoice 40 without asking.';
      await request('POST', `${SESSION}/summaries`, { id: 'all', text })();
      await measure('Audit of a summary of 20,000', request('POST', `${SESSION}/summaries/all/audit`));
    },
  },
  import: {
    async run({ request, measure }) {
      const lines = conversation(LONG).map((message) => JSON.stringify(message));
      await measure('Import of 20,000', request('POST', '/imports?name=long.jsonl', Buffer.from(lines.join('\n'))));
    },
  },
  erasure: {
    async run({ request, measure }) {
      const short = { messages: conversation(20, 9) };
      for (const id of ['a', 'b']) await request('PUT', `/sessions/${id}?wait=true`, short, 'small')();
      await request('PUT', '/sessions/short', short)();
      for (const seed of [1, 2, 3, 4, 5])
        await request('PUT', `/sessions/${seed}`, { messages: conversation(LONG, seed) })();
      await measure(
        'Erasing a short session beside a space of 100,000',
        request('DELETE', '/sessions/a?wait=true', undefined, 'small'),
      );
      await measure('Erasing one in that space', request('DELETE', '/sessions/short?wait=true'));
      await measure('Erasing a session of 20,000', request('DELETE', '/sessions/1?wait=true'));
      await measure('Erasing the space', request('POST', '/deletions?wait=true', { everything: true }));
    },
  },
  'partial-erasure': {
    async run({ request, measure }) {
      const minute = (count: number): string => new Date(Date.UTC(2026, 0, 1, 0, count)).toISOString();
      const messages = conversation(LONG).map((message, at) => ({ ...message, id: `m${at}`, createdAt: minute(at) }));
      await request('PUT', SESSION, { messages })();
      await request('PUT', '/sessions/fork', { messages: messages.slice(0, LONG / 4) })();
      const erase = (what: object): Request => request('POST', '/deletions?wait=true', what);
      await measure('Erasing a message of a session of 20,000', erase({ sessionId: 'long', messageId: 'm9000' }));
      await measure('Erasing its second half, by date', erase({ sessionId: 'long', since: minute(LONG / 2) }));
      await measure('Erasing the rest, with 5,000 copies', erase({ sessionId: 'long', copies: true }));
    },
  },
  upkeep: {
    async run({ request, measure }) {
      await request('PUT', SESSION, { messages: conversation(LONG) })();
      await measure('Backup of 20,000', request('GET', '/v1/backup'));
      await measure('Masking them', request('POST', '/v1/mask', {}));
      await measure('Doctor', request('POST', '/v1/doctor', {}));
      const roll = request('PUT', `${SESSION}/rolling-summaries`, { everyTurns: 20 });
      await measure('Five seconds of rolling summaries', () => roll().then(() => sleep(5000)));
    },
  },
  'first-use': {
    async run({ request, measure }) {
      const turn = { format: 'openai', messages: conversation(1) };
      await measure('First count of tokens', request('POST', '/sessions/a/context', { ...turn, model: 'gpt-4o' }));
      await measure('First count for GPT-4', request('POST', '/sessions/b/context', { ...turn, model: 'gpt-4' }));
      await measure('First MCP call', request('POST', '/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/list' }));
    },
  },
  longest: {
    heapMegabytes: 256,
    async run({ request, measure }) {
      const put = request('PUT', SESSION, { messages: conversation(LONGEST) });
      await measure('PUT of 199,000, with a heap of 256 MB', put);
      await measure('The same PUT again', put);
      await measure('The five seconds after it', () => sleep(5000));
    },
  },
};
