import { transaction } from '../../archive/database.ts';
import { spaceForReading } from '../../archive/spaces.ts';
import type { FormatName } from '../../context/formats/format.ts';
import { formats } from '../../context/formats/formats.ts';
import { messagesIn } from '../../context/history.ts';
import { type SessionAddress, type Store, sessionForWriting, spaceForWriting } from '../../store/store.ts';
import { inWritingTurn } from '../../store/write-session.ts';
import { hashText } from '../../support/hash.ts';
import type { JsonObject } from '../../transcripts/input/json.ts';
import { billedModel } from '../models/models.ts';
import { loadRecord } from './context-record.ts';
import type { ContextDeps } from './live-contexts.ts';
import { findHandle, saveHandles } from './queries.ts';
import { appendMessages, maskForAppending, messagesOfReply, type Reply } from './record-reply.ts';

/** A conversation that the provider's server holds, so that a request has only what is new. */
export interface HeldHistory {
  /** The provider's id of the conversation, or of the reply that is continued. */
  handle: string;
  added: JsonObject[];
}

/** A handle that no reply gave, such as a conversation's id, names a session of its own. */
export function sessionHolding({ db }: Store, space: string, handle: string): string {
  return findHandle(db, spaceForReading(db, space), handle) ?? `held-${hashText(handle).slice(0, 16)}`;
}

/** Appends a request's new messages and their reply together, so that a request that fails and is repeated counts once. */
export function appendExchange(
  deps: ContextDeps,
  address: SessionAddress,
  { format, model, added }: { format: FormatName; model?: string; added: JsonObject[] },
  reply: Reply,
): Promise<void> {
  const asked = added.flatMap((raw) => messagesIn(formats[format], raw));
  return deps.contexts.inTurn(address, async () => {
    const messages = await maskForAppending(deps, [...asked, ...messagesOfReply(format, reply)]);
    const spaceKey = spaceForWriting(deps, address.space);
    const billed = billedModel(deps, address.space, model, reply.model);
    await inWritingTurn(deps, address, () =>
      transaction(deps.db, () => {
        const session = sessionForWriting(deps, spaceKey, address.id);
        appendMessages(deps, session, loadRecord(deps, address), messages, billed);
        saveHandles(deps.db, session.key, reply.handles);
      }),
    );
    deps.index.wake(spaceKey);
  });
}
