import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Connection, Table } from '@lancedb/lancedb';
import { messageOf } from '../../support/problem.ts';
import { connectIndex } from './layout.ts';

/** Where the tables lie: a folder, or an `s3://` URL with LanceDB's options for reaching it. */
export interface IndexStore {
  location: string;
  options?: Record<string, string>;
}

/** The store reaches the worker in this variable, because any user can read a process's arguments. */
export const STORE_VARIABLE = 'THREADKEEP_WORKER_STORE';

/** The words of the operating system, and of LanceDB's S3 client, for faults that are not in a file's content. */
const PASSING_FAULT =
  /os error (?!2\)|2[012]\))|permission denied|no space left|too many open files|out of memory|timed? ?out|error sending request|(request|response) body|status(?: code)?: (?!404|416)\d{3}|lacked the necessary privileges|valid authentication|NoSuchBucket/i;

export function isPassingFault(error: unknown): boolean {
  return PASSING_FAULT.test(messageOf(error));
}

/** A connection caches by table name and version, so a table that was made anew needs a new connection. */
export function connectStore({ location, options }: IndexStore, cacheMegabytes = 4): Promise<Connection> {
  return connectIndex(location, cacheMegabytes, options);
}

/** A store's refusal may quote the key that it was sent. */
export function faultOf({ options }: IndexStore, error: unknown): string {
  const keys = [options?.aws_secret_access_key, options?.aws_access_key_id].flatMap((key) => key ?? []);
  const message = messageOf(error).replace(/,? (location: )?\/\S+\.rs:\d+:\d+/g, '');
  return keys.reduce((text, key) => text.replaceAll(key, '[key]'), message);
}

/** Undefined in an object store. */
export function folderOf({ location, options }: IndexStore, table: string): string | undefined {
  return options ? undefined : join(location, `${table}.lance`);
}

function ignoreMissing(error: unknown): undefined {
  if (!/^Table '[^']*' was not found/.test(messageOf(error))) throw error;
}

/** LanceDB lists every table when it misses one, so a table on disk is looked for by its `folder` first. */
export async function openIfExists(connection: Connection, name: string, folder?: string): Promise<Table | undefined> {
  if (folder && !existsSync(folder)) return undefined;
  return connection.openTable(name).catch(ignoreMissing);
}

export async function dropTables(connection: Connection, isUnwanted: (name: string) => boolean): Promise<void> {
  for (const name of (await connection.tableNames()).filter(isUnwanted)) await connection.dropTable(name);
}

export async function dropIfExists(connection: Connection, name: string): Promise<void> {
  await connection.dropTable(name).catch(ignoreMissing);
}
