import type { EntryKind } from '../../archive/schema.ts';
import type { Role } from '../../transcripts/types.ts';
import { speakerTag } from '../index/layout.ts';

export interface SearchFilter {
  /** Epoch milliseconds, both inclusive. */
  since?: number;
  until?: number;
  sessionKeys?: number[];
  kinds?: EntryKind[];
  roles?: Role[];
  speakers?: string[];
  excludedEntryKeys?: number[];
}

const oneOf = (column: string, words: string[]): string => `${column} in (${words.map((word) => `'${word}'`)})`;

/** LanceDB takes no parameters, so only numbers, our own names and hashes are written into its SQL. */
export function filterSql(filter: SearchFilter): string | undefined {
  const { since, until, sessionKeys, kinds, roles, speakers, excludedEntryKeys } = filter;
  const conditions = [
    since !== undefined && `created >= ${since}`,
    until !== undefined && `created <= ${until}`,
    sessionKeys && `session in (${sessionKeys.length > 0 ? sessionKeys : 0})`,
    kinds && oneOf('kind', kinds),
    roles && oneOf('role', roles),
    speakers && oneOf('speaker', speakers.map(speakerTag)),
    excludedEntryKeys?.length && `entry not in (${excludedEntryKeys})`,
  ];
  return conditions.filter(Boolean).join(' and ') || undefined;
}
