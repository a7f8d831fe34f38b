import { type EncodedMessage, messageEncoder } from '../../archive/encode-message.ts';
import { liveHeads } from '../../archive/entries.ts';
import { SessionWriter } from '../../archive/session-writer.ts';
import { findSession } from '../../archive/sessions.ts';
import { spaceForReading } from '../../archive/spaces.ts';
import type { SessionRow } from '../../archive/tables.ts';
import type { MessageFormat } from '../../context/formats/format.ts';
import { originalsOf, type Turn } from '../../context/history.ts';
import { type Identity, identityHash } from '../../context/identity.ts';
import type { Original } from '../../context/summary/types.ts';
import { masked, type SessionAddress, type Store } from '../../store/store.ts';
import { writeInSlices } from '../../store/write-session.ts';
import { limits } from '../../support/limits.ts';
import { mapInSlices } from '../../support/time-slices.ts';
import { contentId } from '../../transcripts/content-ids.ts';
import type { Gap } from './context-record.ts';
import { deletedInHistory } from './deleted-in-history.ts';

/** The key of each original that the session holds already, unchanged and in its place. */
function storedKeys({ db }: Store, sessionKey: number, identities: Identity[]): (number | undefined)[] {
  const live = new Map(liveHeads(db, sessionKey).map((head, place) => [head.id, { head, place }]));
  let reached = -1;
  return identities.map(({ id, hash }) => {
    const stored = live.get(id);
    const isSame = stored && (id.startsWith(contentId(hash, 1)) || stored.head.hash === hash);
    if (!isSame || stored.place <= reached) return undefined;
    reached = stored.place;
    return stored.head.key;
  });
}

/** The id is what ties a stored message to the one that the client sends, so it is never masked. */
async function maskOriginals(store: Store, originals: Original[]): Promise<Original[]> {
  const safe = await masked(store, originals);
  return originals.map(({ id }, index) => ({ ...(safe[index] as Original), id }));
}

/** Notes the hashes that masking has changed, since compactions are bound to messages as they were sent. */
export function noteMasking(sentHashes: Record<string, string>, sent: Identity, stored: Original): void {
  if (identityHash(stored) === sent.hash) delete sentHashes[sent.id];
  else sentHashes[sent.id] = sent.hash;
}

export interface HistoryWrite {
  format: MessageFormat;
  turns: Turn[];
  sentHashes: Record<string, string>;
  /** What is known of messages beyond what the client sent, by id. */
  details?: Map<string, Pick<Original, 'model' | 'usage'>>;
  /** Runs in the last transaction. */
  alongside(session: SessionRow, gaps: Gap[]): void;
}

/** Makes the turns the session's conversation. Only what is new is converted, masked and written. Call it in the session's writing turn. */
export async function archiveHistory(store: Store, address: SessionAddress, write: HistoryWrite): Promise<void> {
  const { db } = store;
  const { format, turns, details } = write;
  const sent = turns.flatMap(({ originals, role }) => originals.map((identity) => ({ identity, role })));
  const changes = db.$client.prepare('select total_changes()').pluck();
  const ready = new Map<string, Original>();
  let deleted: Set<string>;
  let identities: Identity[];
  let keys: (number | undefined)[];
  // Another write may come between while the new messages are masked.
  for (;;) {
    const changesBefore = changes.get();
    deleted = deletedInHistory(store, address, turns);
    identities = sent.flatMap(({ identity }) => (deleted.has(identity.id) ? [] : identity));
    keys = storedKeys(store, findSession(db, spaceForReading(db, address.space), address.id)?.key ?? 0, identities);
    const lacking = new Set(identities.filter(({ id }, place) => !keys[place] && !ready.has(id)));
    if (lacking.size === 0) break;
    await mapInSlices(
      turns.filter((turn) => turn.originals.some((identity) => lacking.has(identity))),
      async (turn) => {
        for (const original of await maskOriginals(store, originalsOf(format, [turn])))
          ready.set(original.id, original);
      },
    );
    if (changes.get() === changesBefore) break;
  }

  const gaps = sent.flatMap(({ identity: { id, hash }, role }, place) =>
    deleted.has(id) ? { id, hash, role, place } : [],
  );
  await writeInSlices(store, address, function* (session) {
    const writer = new SessionWriter(db, session, 'replace', Date.now());
    const encode = messageEncoder();
    let batch = { messages: 0, bytes: 0 };
    const isFull = (): boolean => batch.messages >= limits.batchMessages || batch.bytes >= limits.batchBytes;
    for (let at = 0; at < keys.length; ) {
      const kept: number[] = [];
      while (keys[at]) kept.push(keys[at++] as number);
      writer.keep(kept);
      const run: EncodedMessage[] = [];
      for (; at < keys.length && !keys[at] && !isFull(); at++) {
        const identity = identities[at] as Identity;
        const original = ready.get(identity.id) as Original;
        noteMasking(write.sentHashes, identity, original);
        const encoded = encode({ ...original, ...details?.get(identity.id) });
        run.push(encoded);
        batch = { messages: batch.messages + 1, bytes: batch.bytes + encoded.content.length };
      }
      if (isFull()) yield* writer.makeRoomFor(run);
      if (run.length > 0) writer.write(run);
      if (!isFull()) continue;
      batch = { messages: 0, bytes: 0 };
      yield;
    }
    yield* writer.finishInSteps();
    write.alongside(session, gaps);
  });
}
