import QuickLRU from 'quick-lru';
import { hashText } from '../support/hash.ts';
import { mapInSlices } from '../support/time-slices.ts';
import { isObject, type JsonObject } from '../transcripts/input/json.ts';
import { fromProviderMessage } from '../transcripts/provider-message.ts';
import type { Message } from '../transcripts/types.ts';
import { InvalidHistoryError } from './errors.ts';
import type { Interruption, MessageFormat, MessageShape } from './formats/format.ts';
import { type Digest, digestOf, type Identity, identifier } from './identity.ts';
import { countMemoryBlocks, markOldMemory, type WithMemoryBlocks } from './old-memory.ts';
import type { Original } from './summary/types.ts';
import type { MessageTokens, TokenCounter } from './tokens/counter.ts';

export interface Counted extends MessageTokens {
  raw: JsonObject;
}

/** One message as the caller sent it. It stands for no original if it is empty, and for two if it mixes results and speech. */
export interface Turn extends Counted, MessageShape, WithMemoryBlocks {
  originals: Identity[];
  /** The list may not be cut before it. */
  isJoined?: boolean;
  /** Recalled text that is shown after the user's. It counts in `tokens`, and is no part of `raw` or of the originals. */
  reminder?: string;
}

export interface Dialect {
  format: MessageFormat;
  counter: TokenCounter;
}

export interface History extends Dialect {
  /** The system messages at the start. They are never compacted, and may change without undoing anything. */
  head: Turn[];
  body: Turn[];
  interrupted?: Interruption;
}

interface Reading extends MessageTokens {
  turn?: MessageShape & { digests: Digest[]; memoryBlocks: number };
}

/** Every turn brings the whole history again. Only numbers and hashes are kept here, no text. */
const readings = new QuickLRU<string, Reading>({ maxSize: 100_000 });

function read({ format, counter }: Dialect, raw: JsonObject): Reading {
  const key = counter.name + hashText(format.fingerprint(raw));
  const reading = readings.get(key);
  if (reading) return reading;
  const fresh = { ...counter.message(raw) };
  readings.set(key, fresh);
  return fresh;
}

/** A provider's message as the archive's. */
export function messagesIn(format: MessageFormat, raw: JsonObject): Message[] {
  return fromProviderMessage(format.asChatMessage(raw));
}

export function counted(dialect: Dialect, raw: JsonObject): Counted {
  const { tokens, toolResults } = read(dialect, raw);
  return { raw, tokens, toolResults };
}

/** A user's message with one more text at its end. Gemini has `parts` where the others have `content`. */
export function withText(format: MessageFormat, raw: JsonObject, text: string): JsonObject {
  const added = format.textMessage('user', text);
  const field = 'parts' in added ? 'parts' : 'content';
  const [part] = Array.isArray(added[field]) ? added[field] : [{ type: 'text', text }];
  const held = raw[field];
  return { ...raw, [field]: [...(typeof held === 'string' ? [{ ...part, text: held }] : [held].flat()), part] };
}

export function sumTokens(messages: MessageTokens[]): number {
  return messages.reduce((sum, { tokens }) => sum + tokens, 0);
}

export function countOriginals(turns: Turn[]): number {
  return turns.reduce((sum, { originals }) => sum + originals.length, 0);
}

export function historyOf(dialect: Dialect, turns: Turn[], longestHead = Infinity): History {
  const first = turns.findIndex(({ role }, index) => role !== 'system' || index >= longestHead);
  const start = first === -1 ? turns.length : first;
  return { ...dialect, head: turns.slice(0, start), body: markOldMemory(dialect.format, turns.slice(start)) };
}

export function withJoints(format: MessageFormat, turns: Turn[]): Turn[] {
  const joints = format.joints?.(turns);
  return joints ? turns.map((turn, index) => (joints.has(index) ? { ...turn, isJoined: true } : turn)) : turns;
}

function turnReader(dialect: Dialect): (raw: unknown, index: number) => Turn {
  const identify = identifier();
  return (raw, index) => {
    if (!isObject(raw)) throw new InvalidHistoryError(index, 'Expected a message object.');
    const reading = read(dialect, raw);
    reading.turn ??= {
      ...dialect.format.shapeOf(raw, index),
      digests: messagesIn(dialect.format, raw).map(digestOf),
      memoryBlocks: countMemoryBlocks(dialect.format, raw),
    };
    const { role, calls, results, digests, memoryBlocks } = reading.turn;
    const { tokens, toolResults } = reading;
    return { raw, tokens, toolResults, role, calls, results, memoryBlocks, originals: digests.map(identify) };
  };
}

function checkedHistory(dialect: Dialect, turns: Turn[]): History {
  const interrupted = dialect.format.checkPairs(turns);
  return { ...historyOf(dialect, withJoints(dialect.format, turns)), interrupted };
}

export function readHistory(dialect: Dialect, messages: unknown[]): History {
  return checkedHistory(dialect, messages.map(turnReader(dialect)));
}

/** For a service, where counting a long history that is all new would hold up other requests. */
export async function readHistoryInSlices(dialect: Dialect, messages: unknown[]): Promise<History> {
  return checkedHistory(dialect, await mapInSlices(messages, turnReader(dialect)));
}

export function originalsOf(format: MessageFormat, turns: Turn[]): Original[] {
  return turns.flatMap(({ raw, originals }) => {
    const messages = messagesIn(format, raw);
    return originals.flatMap(({ id }, index) => (messages[index] ? { ...messages[index], id } : []));
  });
}
