import { randomUUID } from 'node:crypto';
import { MatchQuery, type Table } from '@lancedb/lancedb';
import type { IndexStage } from '../../archive/tables.ts';
import { connectStore, faultOf, folderOf, type IndexStore, isPassingFault, openIfExists } from './index-store.ts';
import { PLACE_LENGTH } from './layout.ts';

export interface TableAddress {
  name: string;
  stage: IndexStage;
  generation: string;
  /** The version that it must have reached. 0 for a table that need not exist. */
  written: number;
}

export const PROBE_PREFIX = 'probe-';
/** LanceDB fails to load a whole keyword index into a cache that cannot hold it, which would look like damage. */
const UNLIMITED_MEGABYTES = 2 ** 20;

export function requireVersion({ name, written }: Pick<TableAddress, 'name' | 'written'>, version: number): void {
  if (version < written) throw new Error(`The table ${name} has lost its latest version.`);
}

/** With a new connection, so that nothing comes from a cache. */
async function openAnew(store: IndexStore, address: TableAddress): Promise<Table | undefined> {
  const connection = await connectStore(store, address.stage === 'keywords' ? UNLIMITED_MEGABYTES : undefined);
  const table = await openIfExists(connection, address.name, folderOf(store, address.name));
  requireVersion(address, (await table?.version()) ?? 0);
  return table;
}

/** Reads every column, and searches through every index. */
async function readThrough(store: IndexStore, address: TableAddress): Promise<void> {
  const table = await openAnew(store, address);
  if (!table) return;
  // Clean-up reads the manifests of old versions too.
  await table.listVersions();
  for await (const _batch of table.query());
  const [row] = await table.query().limit(1).toArray();
  if (!row) return;
  for (const { name } of await table.listIndices()) await table.prewarmIndex(name);
  const search =
    address.stage === 'keywords'
      ? table.query().fullTextSearch(new MatchQuery(row.terms || 'a', 'terms'))
      : table.vectorSearch(row.vector.toArray()).column('vector').distanceType('dot');
  await search.limit(1).toArrow();
}

/** Throws unless the store can be written and read just now. */
export async function proveStore(store: IndexStore): Promise<void> {
  const connection = await connectStore(store);
  const name = `${PROBE_PREFIX}${randomUUID()}`;
  await (await connection.createTable(name, [{ value: 1 }])).query().toArrow();
  await connection.dropTable(name);
}

/** What is wrong with a table's files, if anything. Throws when the fault may lie with the disk or the network. */
export async function findDamage(store: IndexStore, address: TableAddress): Promise<string | undefined> {
  const attempt = (): Promise<string | undefined> =>
    readThrough(store, address).then(
      () => undefined,
      (error) => {
        if (isPassingFault(error)) throw error;
        return faultOf(store, error);
      },
    );
  if (!(await attempt())) return undefined;
  await proveStore(store);
  return attempt();
}

/** Every row's place, one after another. */
export async function readPlaces(store: IndexStore, address: TableAddress): Promise<Uint32Array> {
  const table = await openAnew(store, address);
  const places = new Uint32Array(((await table?.countRows()) ?? 0) * PLACE_LENGTH);
  let filled = 0;
  for await (const batch of table?.query().select(['place']) ?? []) {
    places.set(batch.getChild('place')?.getChildAt(0)?.toArray(), filled);
    filled += batch.numRows * PLACE_LENGTH;
  }
  return places;
}
