import { transaction } from '../../archive/database.ts';
import { messageEncoder } from '../../archive/encode-message.ts';
import { entryVersions, isLive } from '../../archive/entries.ts';
import { SessionWriter } from '../../archive/session-writer.ts';
import type { SessionRow } from '../../archive/tables.ts';
import { promptUsage, withReport } from '../../context/calibration.ts';
import type { FormatName } from '../../context/formats/format.ts';
import { formats } from '../../context/formats/formats.ts';
import { messagesIn } from '../../context/history.ts';
import { identityHash } from '../../context/identity.ts';
import type { Original } from '../../context/summary/types.ts';
import { masked, requireSession, type SessionAddress, type Store } from '../../store/store.ts';
import { inWritingTurn } from '../../store/write-session.ts';
import { contentId } from '../../transcripts/content-ids.ts';
import type { JsonObject } from '../../transcripts/input/json.ts';
import { usageOf } from '../../transcripts/provider-message.ts';
import type { Message } from '../../transcripts/types.ts';
import { billedModel } from '../models/models.ts';
import { appendSent } from './agent-history.ts';
import { noteMasking } from './archive-history.ts';
import { type ContextRecord, loadRecord, saveRecord } from './context-record.ts';
import type { ContextDeps } from './live-contexts.ts';
import { saveHandles } from './queries.ts';

export interface Reply {
  /** In the provider's format, as the client will send them back. */
  messages: JsonObject[];
  /** The ids under which the provider holds it. */
  handles?: string[];
  usage?: JsonObject;
  model?: string;
  /** The client's own list was sent in place of the prepared one. */
  answersOriginal?: boolean;
}

/** A message as it was sent, and its masked copy. */
export interface Appended {
  hash: string;
  safe: Message;
}

export async function maskForAppending(store: Store, messages: Message[]): Promise<Appended[]> {
  const safe = await masked(store, messages);
  return messages.map((message, index) => ({ hash: identityHash(message), safe: safe[index] as Message }));
}

/** The last one carries the usage, so that a reply of several items counts as one call. */
export function messagesOfReply(format: FormatName, reply: Reply): Message[] {
  const said = reply.messages.flatMap((raw) => messagesIn(formats[format], raw));
  if (said.length === 0 && !reply.usage) return [];
  // An empty reply was paid for too.
  const last = said.pop() ?? { role: 'assistant', content: '' };
  return [...said, { ...last, usage: reply.usage && usageOf(reply.usage) }];
}

/** Call it in a transaction. The ids are those that the messages get when a client sends them as part of its history. */
export function appendMessages(
  deps: ContextDeps,
  session: SessionRow,
  record: ContextRecord,
  added: Appended[],
  model: string | undefined,
): void {
  const { db } = deps;
  if (record.agent) {
    appendSent(
      db,
      session,
      added.map(({ safe }) => ({ ...safe, model: safe.role === 'assistant' ? model : undefined })),
    );
    saveRecord(deps, session, record);
    return;
  }
  const taken = new Set(record.gaps?.map(({ id }) => id));
  const isTaken = (id: string): boolean => taken.has(id) || entryVersions(db, session.key, id, 'message').some(isLive);
  const occurrences = new Map<string, number>();
  const originals = added.map(({ hash, safe }): Original => {
    let occurrence = (occurrences.get(hash) ?? 0) + 1;
    while (isTaken(contentId(hash, occurrence))) occurrence++;
    occurrences.set(hash, occurrence);
    const original = { ...safe, id: contentId(hash, occurrence), model: safe.role === 'assistant' ? model : undefined };
    noteMasking(record.sentHashes, { id: original.id, hash }, original);
    return original;
  });
  const encode = messageEncoder();
  new SessionWriter(db, session, 'append', Date.now()).write(originals.map((original) => encode(original)));
  saveRecord(deps, session, record);
}

/** Appends the model's answer to the list that was prepared last, and learns from its usage. */
export function recordReply(
  deps: ContextDeps,
  address: SessionAddress,
  format: FormatName,
  reply: Reply,
): Promise<void> {
  const append = async (): Promise<void> => {
    const added = await maskForAppending(deps, messagesOfReply(format, reply));
    const session = requireSession(deps, address);
    const record = loadRecord(deps, address);
    const report = reply.usage && promptUsage(reply.usage, reply.messages);
    const { sent } = record.state;
    // Its count is of another list than ours, and its thinking is bound to that list.
    if (reply.answersOriginal && sent) record.state.sent = { ...sent, edits: 'original', estimate: 0 };
    if (report) record.state = withReport(record.state, report);
    const model = billedModel(deps, address.space, record.last?.model, reply.model);
    transaction(deps.db, () => {
      appendMessages(deps, session, record, added, model);
      saveHandles(deps.db, session.key, reply.handles);
    });
    deps.index.wake(session.spaceKey);
  };
  return deps.contexts.inTurn(address, () => inWritingTurn(deps, address, append));
}
