import { setTimeout as sleep } from 'node:timers/promises';
import type { SpaceApi } from '../space-api.ts';
import { timed } from '../statistics.ts';
import { type Random, seeded, sentences } from './prose.ts';

export const kinds = ['write', 'recall', 'context'] as const;
export type Kind = (typeof kinds)[number];

/** A message that the service has acknowledged. Its marker is a word that no other message has. */
export interface Written {
  sessionId: string;
  marker: string;
  content: string;
}

const SESSION_MESSAGES = 60;
/** Small enough that each conversation is compacted. */
const CONTEXT_WINDOW = 2000;

/** One agent: it appends to a session, searches its space, and holds a conversation through the context route. */
export class LoadClient {
  readonly api: SpaceApi;
  readonly written: Written[] = [];
  readonly times: Record<Kind, number[]> = { write: [], recall: [], context: [] };
  readonly errors: string[] = [];
  readonly #number: number;
  readonly #random: Random;
  #messages = 0;
  #appends = 0;
  #conversations = 0;
  #history: { role: string; content: string }[] = [];

  constructor(api: SpaceApi, number: number) {
    this.api = api;
    this.#number = number;
    this.#random = seeded(number + 1);
  }

  async runUntil(end: number, pauseMs: number): Promise<void> {
    while (performance.now() < end) {
      await sleep(this.#random() * 2 * pauseMs);
      const draw = this.#random();
      const kind = draw < 0.3 ? 'write' : draw < 0.8 ? 'recall' : 'context';
      await timed(() => this.#send(kind)).then(
        ({ ms }) => this.times[kind].push(ms),
        (error) => this.errors.push(`${kind}: ${error.message}`),
      );
    }
  }

  #newMessage(sessionId: string): Written {
    // In letters, because the index also splits a word at its digits.
    const letters = `${this.#number}x${this.#messages++}`.replace(/\d/g, (digit) => 'bcfhjkmpqv'.charAt(Number(digit)));
    const marker = `zq${letters}z`;
    return { sessionId, marker, content: `${sentences(this.#random, 3)} The reference is ${marker}.` };
  }

  async #send(kind: Kind): Promise<void> {
    if (kind === 'recall') await this.api.recall({ query: sentences(this.#random, 1) });
    else await (kind === 'write' ? this.#append() : this.#takeTurn());
  }

  async #append(): Promise<void> {
    const message = this.#newMessage(`log-${this.#number}-${Math.floor(this.#appends++ / SESSION_MESSAGES)}`);
    const messages = [{ role: 'user', content: message.content }];
    await this.api.send('POST', `/sessions/${message.sessionId}/messages`, { messages });
    this.written.push(message);
  }

  async #takeTurn(): Promise<void> {
    if (this.#history.length >= SESSION_MESSAGES) [this.#history, this.#conversations] = [[], this.#conversations + 1];
    const message = this.#newMessage(`chat-${this.#number}-${this.#conversations}`);
    this.#history.push({ role: 'user', content: message.content });
    const body = { format: 'openai', contextWindow: CONTEXT_WINDOW, messages: [...this.#history] };
    this.#history.push({ role: 'assistant', content: sentences(this.#random, 4) });
    await this.api.send('POST', `/sessions/${message.sessionId}/context`, body);
    this.written.push(message);
  }
}
