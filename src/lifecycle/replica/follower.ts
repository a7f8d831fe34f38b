import type { Connection, Table } from '@lancedb/lancedb';
import type { Database } from '../../archive/database.ts';
import { tableRecords } from '../../archive/index-versions.ts';
import type { IndexTableRow } from '../../archive/tables.ts';
import type { IndexReader } from '../../recall/index/index-reader.ts';
import { connectStore, faultOf, type IndexStore, isPassingFault } from '../../recall/index/index-store.ts';
import { Problem } from '../../support/problem.ts';
import type { ArchiveCopy } from './archive-copy.ts';
import type { ReplicationStatus } from './feed.ts';
import { type Head, readChanges, readHead, sequenceOf } from './feed.ts';
import { Repeater } from './repeater.ts';

/** `secure_delete` zeroes a deleted row, but not the copies left behind when its page was split. */
function rewriteCopy({ $client }: Database): void {
  $client.exec('vacuum');
  if ($client.pragma('wal_checkpoint(TRUNCATE)', { simple: true })) {
    throw new Problem(503, 'Another program is reading the archive, so its log cannot be emptied.');
  }
}

export interface FollowerOptions {
  copy: ArchiveCopy;
  store: IndexStore;
  connection: Connection;
  /** Takes the hash of the key in the writer's settings, or null when that was removed. */
  saveWriterKey(db: Database, hash: string | null): void;
  warn: (message: string) => void;
}

const PAUSE_MS = 500;
/** The writer may pack or erase the segments that are being read. The next head then names their successors. */
const ATTEMPTS = 3;

/** Keeps a read-only node's copy of the archive, and the table versions that it searches, in step with the store. */
export class Follower {
  readonly #options: FollowerOptions;
  #head?: Head;
  #pins = new Map<string, IndexTableRow>();
  #repeater?: Repeater;
  #syncedAt = 0;
  /** The last erasure that the copy's files have followed. */
  #erased = '';

  constructor(options: FollowerOptions) {
    this.#options = options;
  }

  get error(): string | undefined {
    return this.#repeater?.error;
  }

  get epoch(): string | undefined {
    return this.#head?.epoch;
  }

  status(): ReplicationStatus {
    const publishedAt = new Date(this.#head?.publishedAt ?? 0).toISOString();
    return { role: 'reader', publishedAt, staleSeconds: (Date.now() - this.#syncedAt) / 1000 };
  }

  /** Resolves when the copy is complete. */
  async start(reader: IndexReader): Promise<void> {
    const { store, warn } = this.#options;
    const step = async (attempt = 1): Promise<void> =>
      this.#sync(reader).catch((error) =>
        attempt < ATTEMPTS && !isPassingFault(error) ? step(attempt + 1) : Promise.reject(error),
      );
    await step();
    const describe = (error: unknown): string => `This node is not being updated: ${faultOf(store, error)}`;
    this.#repeater = new Repeater(PAUSE_MS, step, describe, warn);
  }

  /** For a table whose version the writer has cleaned up before this node heard of the next. */
  async reopen(name: string): Promise<Table> {
    const table = await (await connectStore(this.#options.store)).openTable(name);
    await this.#requireEpoch(this.epoch);
    return table;
  }

  async close(): Promise<void> {
    await this.#repeater?.stop();
    this.#options.copy.db.$client.close();
    this.#options.connection.close();
  }

  /** Another epoch's tables have the same names, and keys that mean other messages. */
  async #requireEpoch(epoch: string | undefined): Promise<void> {
    if ((await readHead(this.#options.connection))?.epoch !== epoch) throw new Error('The writer is being replaced.');
  }

  async #sync(reader: IndexReader): Promise<void> {
    const { copy, connection, store } = this.#options;
    const startedAt = Date.now();
    const head = await readHead(connection);
    if (!head)
      throw new Problem(409, `No writer has published to ${store.location}. Start one with the same settings.`);
    if (head.format !== copy.format) {
      throw new Problem(
        409,
        `${store.location} was written by another version of Threadkeep. Run the writer's version.`,
      );
    }
    const held = this.#head;
    const isNew = head.epoch !== held?.epoch;
    const hasNews = sequenceOf(head) > sequenceOf(held) || head.run !== held?.run || head.erasures !== held.erasures;
    if (isNew || hasNews) {
      await copy.update(async () => {
        if (isNew) copy.clear();
        for await (const changes of readChanges(connection, head, isNew ? 0 : sequenceOf(held))) copy.apply(changes);
        if (head.settingKey !== undefined) this.#options.saveWriterKey(copy.db, head.settingKey);
        const usePins = await this.#openPins(reader, isNew);
        await this.#requireEpoch(head.epoch);
        return () => {
          usePins();
          this.#head = head;
        };
      });
    }
    const erased = `${head.epoch} ${head.erasures}`;
    if (held && erased !== this.#erased) rewriteCopy(copy.db);
    this.#erased = erased;
    this.#syncedAt = startedAt;
    // The store answers, so whatever kept a table from being read may be over.
    await Promise.allSettled([...reader.faults.keys()].map((name) => this.#retry(reader, name)));
  }

  async #retry(reader: IndexReader, name: string): Promise<void> {
    const table = await reader.open(name, this.#pins.get(name)?.shown).catch(() => this.reopen(name));
    await this.#requireEpoch(this.epoch);
    reader.use(name, table);
  }

  /** Opens the versions that the writer's own searches read, which are the quick ones. */
  async #openPins(reader: IndexReader, isNew: boolean): Promise<() => void> {
    const records = tableRecords(this.#options.copy.db).filter(({ shown }) => shown > 0);
    const pins = new Map(records.map((pin) => [pin.name, pin]));
    const gone = [...this.#pins.values()].filter((pin) => isNew || pins.get(pin.name)?.generation !== pin.generation);
    if (gone.length > 0) await reader.reconnect();
    const moved = records.filter((pin) => {
      const held = this.#pins.get(pin.name);
      return !held || gone.includes(held) || held.shown !== pin.shown;
    });
    const opened = await Promise.allSettled(moved.map(({ name, shown }) => reader.open(name, shown)));
    return () => {
      for (const { name } of gone) reader.forget(name);
      for (const [place, { name }] of moved.entries()) {
        const result = opened[place];
        if (result?.status === 'fulfilled') reader.use(name, result.value);
        else {
          // The next search of it calls `reopen`.
          reader.forget(name);
          reader.markUnreadable(name, result?.reason);
        }
      }
      this.#pins = pins;
    };
  }
}
