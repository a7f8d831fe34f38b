import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import type { RecallInput, RecallResult } from '../dist/features/search/schemas.js';
import type { SpaceStatus } from '../dist/features/status/schemas.js';
import type { Session } from './data-sets.ts';

const agent = new Agent({ keepAlive: true });

/** One space over node:http, which adds less time than fetch and sets no limit on a long wait. */
export class SpaceApi {
  readonly #base: string;

  constructor(url: string, space: string) {
    this.#base = `${url}/v1/spaces/${encodeURIComponent(space)}`;
  }

  async send<Reply>(method: string, path: string, body?: object): Promise<Reply> {
    const isFile = body instanceof Uint8Array;
    const headers = { 'content-type': isFile ? 'application/octet-stream' : 'application/json' };
    const outgoing = request(this.#base + path, { method, agent, headers }).end(isFile ? body : JSON.stringify(body));
    const [response] = (await once(outgoing, 'response')) as [IncomingMessage];
    const reply = await text(response);
    if (Number(response.statusCode) >= 300) throw new Error(`${method} ${path} gave ${response.statusCode}: ${reply}`);
    return JSON.parse(reply || 'null');
  }

  /** A weakened search is not what is being measured, so a warning is an error. */
  async recall(input: RecallInput): Promise<RecallResult> {
    const result = await this.send<RecallResult>('POST', '/recall', { limit: 10, timeZone: 'UTC', ...input });
    if (result.warnings?.length) throw new Error(`Recall warned: ${result.warnings.join(' ')}`);
    return result;
  }

  /** Resolves when all of them are searchable. */
  async putSessions(sessions: Session[]): Promise<void> {
    for (const [index, { id, messages }] of sessions.entries()) {
      await this.send('PUT', `/sessions/${encodeURIComponent(id)}?wait=${index === sessions.length - 1}`, { messages });
    }
  }

  /** Digests are made in the background, which would take time from what is measured. A search of them waits for all. */
  async finishDigests(): Promise<void> {
    await this.send('GET', '/sessions?limit=1&q=any');
  }

  status(): Promise<SpaceStatus> {
    return this.send('GET', '/status');
  }
}
