import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openDatabase } from '../../src/archive/database.ts';

/** A running service's archive, for the functions that only compaction calls. */
export function storeOf(service) {
  const db = openDatabase(join(service.data, 'archive.sqlite'));
  onTestFinished(() => void db.$client.close());
  return { db, settings: { maskSecrets: true } };
}
