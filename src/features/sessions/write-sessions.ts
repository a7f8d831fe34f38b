import { messageEncoder } from '../../archive/encode-message.ts';
import { entryVersions, isLive, type LiveHead, liveHeadPages } from '../../archive/entries.ts';
import { lastMessages } from '../../archive/messages.ts';
import { SessionWriter } from '../../archive/session-writer.ts';
import { findSession, updateSession } from '../../archive/sessions.ts';
import { spaceForReading } from '../../archive/spaces.ts';
import { saveSummary } from '../../archive/summaries.ts';
import type { SessionRow } from '../../archive/tables.ts';
import { type Forgotten, findTombstones, forgottenBy, isTombstoned } from '../../archive/tombstones.ts';
import { maskDocument, maskMessage, maskSecrets } from '../../masking/mask-secrets.ts';
import { requireSession, type SessionAddress, type Store } from '../../store/store.ts';
import { inWritingTurn, writeInSlices } from '../../store/write-session.ts';
import { fitsInUrl } from '../../support/fits-in-url.ts';
import { Problem } from '../../support/problem.ts';
import { mapInSlices, type Steps, timeSlicer } from '../../support/time-slices.ts';
import { hashMessage } from '../../transcripts/content-ids.ts';
import { toIsoTime } from '../../transcripts/input/time.ts';
import { fromProviderMessage } from '../../transcripts/provider-message.ts';
import type { Content, Message } from '../../transcripts/types.ts';
import { presentSession } from './present.ts';
import { getSummary } from './read-sessions.ts';
import type { AppendResult, MessageInput, SessionInput, Summary, SummaryInput } from './schemas.ts';

function contentOf({ role, content, tool_calls, tool_call_id }: MessageInput): Content {
  if (!tool_calls?.length && !tool_call_id) return content ?? '';
  return fromProviderMessage({ role, content, tool_calls, tool_call_id })[0]?.content ?? '';
}

export function toMessage(input: MessageInput): Message {
  return {
    id: input.id,
    role: input.role === 'developer' ? 'system' : input.role,
    name: input.name ?? undefined,
    content: contentOf(input),
    createdAt: toIsoTime(input.createdAt),
    model: input.model ?? undefined,
    usage: input.usage ?? undefined,
  };
}

type Batches = Iterable<MessageInput[]>;
/** A request's body. Its messages come in batches, which can be read more than once. */
export type SessionWrite = Omit<SessionInput, 'messages'> & { messages: Batches };

/** Reads all messages before any is stored, and returns how many there are up to the end of each batch. */
async function checkMessages({ settings }: Store, batches: Batches): Promise<number[]> {
  const ids = new Set<string>();
  let index = 0;
  return mapInSlices(batches, (batch) => {
    for (const message of batch) {
      // Masking can make two ids alike.
      const { id } = message.id && settings.maskSecrets ? maskSecrets({ id: message.id }) : message;
      if (id !== undefined && ids.has(id)) {
        throw new Problem(422, `messages.${index}.id: "${id}" is used twice. Ids are unique within a session.`);
      }
      if (id !== undefined) ids.add(id);
      index++;
    }
    return index;
  });
}

function toSafeMessages({ settings }: Store, batch: MessageInput[]): Message[] {
  return batch.map(toMessage).map((message) => (settings.maskSecrets ? maskMessage(message) : message));
}

/** A client that sends its whole session every turn must not undo the delete of a message. That of a session it may. */
function deletedMessagesOf({ db }: Store, { space, id }: SessionAddress): Forgotten | undefined {
  return forgottenBy(findTombstones(db, space, { id }).filter(({ isWhole }) => !isWhole));
}

/** Stores the session's details, then each batch. It yields only between batches, so a single one is a single transaction. */
function* storeBatches(
  store: Store,
  address: SessionAddress,
  { key }: SessionRow,
  { messages, ...described }: SessionWrite,
  storeBatch: (messages: Message[]) => Steps | undefined,
): Steps {
  const details = store.settings.maskSecrets ? maskSecrets(described) : described;
  const isDeleted = described.title && deletedMessagesOf(store, address)?.hasQuote(described.title);
  updateSession(store.db, key, isDeleted ? { ...details, title: undefined } : details);
  let batches = 0;
  for (const batch of messages) {
    if (batches++ > 0) yield;
    yield* storeBatch(toSafeMessages(store, batch)) ?? [];
  }
}

/** What the list lacks is superseded last, so a write that breaks off has lost nothing. */
export function putSession(store: Store, address: SessionAddress, input: SessionWrite): Promise<void> {
  const { db } = store;
  return inWritingTurn(store, address, async () => {
    await checkMessages(store, input.messages);
    await writeInSlices(store, address, function* (session) {
      const writer = new SessionWriter(db, session, 'replace', Date.now());
      const encode = messageEncoder();
      yield* storeBatches(store, address, session, input, function* (messages) {
        const encoded = messages.map((message) => encode(message));
        yield* writer.makeRoomFor(encoded);
        const forgotten = deletedMessagesOf(store, address);
        writer.write(encoded.filter(({ id }) => !isTombstoned(db, forgotten, session.key, id)));
      });
      yield* writer.finishInSteps();
    });
  });
}

function isSameMessage(message: Message, hash: string, stored: LiveHead | undefined): boolean {
  return (
    stored?.hash === hash &&
    (message.id ?? stored.id) === stored.id &&
    (!message.createdAt || Date.parse(message.createdAt) === stored.createdAt)
  );
}

/**
 * The ids of the first messages, if the session ends with those already. Without ids, only its place tells a retry from a
 * message that was really said again. An earlier try stored all of them, or broke off at the end of a batch.
 */
async function idsOfRepeated(
  store: Store,
  address: SessionAddress,
  batches: Batches,
  ends: number[],
): Promise<string[]> {
  const { db } = store;
  const sessionKey = findSession(db, spaceForReading(db, address.space), address.id)?.key ?? 0;
  const newestFirst = (await mapInSlices(liveHeadPages(db, sessionKey, ends.at(-1) ?? 0), (page) => page)).flat();
  const pause = timeSlicer();
  let counts = ends.filter((count) => count <= newestFirst.length);
  let index = 0;
  for (const batch of batches) {
    for (const input of batch) {
      if ((counts.at(-1) ?? 0) <= index) break;
      const [message] = toSafeMessages(store, [input]) as [Message];
      const hash = hashMessage(message);
      counts = counts.filter((count) => count <= index || isSameMessage(message, hash, newestFirst[count - index - 1]));
      index++;
    }
    if ((counts.at(-1) ?? 0) <= index) break;
    await pause();
  }
  return newestFirst
    .slice(0, counts.at(-1) ?? 0)
    .map(({ id }) => id)
    .reverse();
}

export function appendMessages(store: Store, address: SessionAddress, input: SessionWrite): Promise<AppendResult> {
  const { db } = store;
  return inWritingTurn(store, address, async () => {
    const repeated = await idsOfRepeated(store, address, input.messages, await checkMessages(store, input.messages));
    return writeInSlices(store, address, function* (session) {
      const writer = new SessionWriter(db, session, 'append', Date.now());
      const encode = messageEncoder((id) => entryVersions(db, session.key, id, 'message').some(isLive));
      const messageIds: string[] = [];
      yield* storeBatches(store, address, session, input, (messages) => {
        const before = messageIds.length;
        const encoded = messages.map((message, index) =>
          encode({ ...message, id: repeated[before + index] ?? message.id }),
        );
        for (const { id } of encoded) messageIds.push(id);
        writer.write(encoded);
      });
      return { ...presentSession(requireSession(store, address)), added: writer.added, messageIds };
    });
  });
}

export async function addSummary(store: Store, address: SessionAddress, input: SummaryInput): Promise<Summary> {
  if (input.id && !fitsInUrl(input.id)) throw new Problem(422, `id: no URL can name "${input.id}". Choose another.`);
  const given = { ...input, createdAt: toIsoTime(input.createdAt) };
  const summary = store.settings.maskSecrets ? maskDocument(given) : given;
  return inWritingTurn(store, address, () => {
    const session = requireSession(store, address);
    const { id } = saveSummary(store.db, session, summary, {
      previousKey: lastMessages(store.db, session.key, 1)[0]?.key,
    });
    store.index.wake(session.spaceKey);
    return getSummary(store, { ...address, summaryId: id });
  });
}
