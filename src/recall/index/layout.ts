import { type Connection, connect, Session } from '@lancedb/lancedb';
import type { EntryRow, IndexStage } from '../../archive/tables.ts';
import type { ManifestFor } from '../../inference/manifest.ts';
import { hashJson, hashText } from '../../support/hash.ts';

/** Raise one when its passages, terms or columns change. That stage is then rebuilt from the archive. */
export const LAYOUT = { keywords: 5, vectors: 3 };

/** A row's entry, start, end and wording lie in one column, `place`, because a search pays for each column that it reads. */
export const PLACE_LENGTH = 4;
/** SQL counts a list's items from one. */
export const START_SQL = 'place[2]';

export function stageVersion(stage: IndexStage, manifest: ManifestFor<'embedding'>): string {
  if (stage === 'keywords') return String(LAYOUT.keywords);
  const { hubId, weights, maxTokens, pooling, passagePrefix, multilingual } = manifest;
  return `${LAYOUT.vectors}-${hashJson([hubId, weights, maxTokens, pooling, passagePrefix, multilingual]).slice(0, 8)}`;
}

/** Each space has its own tables, so no query can cross spaces and each has its own word statistics. */
export function tableName(spaceKey: number, stage: IndexStage, version: string): string {
  return `${spaceKey}-${stage}-${version}`;
}

export function isOwnTable(name: string): boolean {
  return /^\d+-(keywords|vectors)-\d/.test(name);
}

/** LanceDB filters are raw SQL, so a name goes into the index and into filters as a hash. */
export function speakerTag(name: string): string {
  // The vector tables store it too, so it must not change with the way that search folds words.
  const unaccented = name
    .trim()
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '');
  return hashText(unaccented.normalize('NFC').toLowerCase()).slice(0, 12);
}

/** The same for all copies of a message. */
export function wordingOf({ hash }: Pick<EntryRow, 'hash'>): number {
  return Number.parseInt(hash.slice(0, 8), 16);
}

/** Without these caps LanceDB's caches may grow to 7 GB. */
export function connectIndex(
  location: string,
  cacheMegabytes: number,
  storageOptions?: Record<string, string>,
): Promise<Connection> {
  const metadataMegabytes = Math.min(Math.ceil(cacheMegabytes / 4), 32);
  const session = new Session(BigInt(cacheMegabytes * 2 ** 20), BigInt(metadataMegabytes * 2 ** 20));
  // LanceDB ignores a session that is given as the third argument.
  return connect(location, { storageOptions, session });
}
