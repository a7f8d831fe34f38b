import type { Connection, Table } from '@lancedb/lancedb';

export type Connect = (cacheMegabytes: number) => Promise<Connection>;

const SMALLEST_CACHE_MEGABYTES = 16;
/** Holds the indexes of about a million and a half passages. */
const LARGEST_CACHE_MEGABYTES = 768;
/** An allowance for keyword and vector rows alike. A cache that is too small only slows searches. */
const CACHE_BYTES_PER_ROW = 512;
/** Few steps, because an outgrown cache lives on while an idle table still uses it. */
const CACHE_GROWTH = 4;

export function cacheMegabytesFor(rows: number): number {
  let megabytes = SMALLEST_CACHE_MEGABYTES;
  while (megabytes * 2 ** 20 < rows * CACHE_BYTES_PER_ROW) megabytes *= CACHE_GROWTH;
  return Math.min(megabytes, LARGEST_CACHE_MEGABYTES);
}

/**
 * Opens tables with a cache that follows their size. LanceDB keeps superseded indexes cached until it runs out of room,
 * so under steady writes even a small archive would fill a large cache.
 */
export class ReadConnection {
  readonly #connect: Connect;
  readonly #rows = new Map<string, number>();
  #current: { connection: Connection; megabytes: number };

  static async create(connect: Connect): Promise<ReadConnection> {
    return new ReadConnection(connect, await connect(SMALLEST_CACHE_MEGABYTES));
  }

  private constructor(connect: Connect, connection: Connection) {
    this.#connect = connect;
    this.#current = { connection, megabytes: SMALLEST_CACHE_MEGABYTES };
  }

  async open(name: string, version?: number): Promise<Table> {
    const { connection, megabytes } = this.#current;
    const table = await connection.openTable(name, undefined, { version });
    this.#rows.set(name, await table.countRows());
    if (this.#neededMegabytes() <= megabytes) return table;
    if (this.#neededMegabytes() > this.#current.megabytes) await this.renew();
    return this.open(name, version);
  }

  /** Tables that are opened from now on share no cache with earlier ones. */
  async renew(): Promise<void> {
    const megabytes = this.#neededMegabytes();
    this.#current = { connection: await this.#connect(megabytes), megabytes };
  }

  forget(name: string): void {
    this.#rows.delete(name);
  }

  close(): void {
    this.#current.connection.close();
  }

  #neededMegabytes(): number {
    return cacheMegabytesFor([...this.#rows.values()].reduce((sum, rows) => sum + rows, 0));
  }
}
