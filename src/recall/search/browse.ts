import type { Database } from '../../archive/database.ts';
import { liveFacts } from '../../archive/ranking-reads.ts';
import { START_SQL } from '../index/layout.ts';
import type { PassageMatch } from '../index/passage-rows.ts';
import { Candidate } from './candidate.ts';
import { filterSql, type SearchFilter } from './filter.ts';

const MAX_SCANNED = 5000;

/** A summary tells most of what went on, and after it what the user asked for. "ok" tells nothing. */
function tells({ facts }: Candidate): number {
  const bySpeaker = facts.role === null ? 3 : facts.role === 'user' ? 2 : 1;
  return facts.bytes < 24 ? 0 : bySpeaker;
}

/** What went on within a filter's time, for a query with no topic. Every session gets a turn before any gets a second. */
export async function browse(
  db: Database,
  scan: (filter: string, limit: number) => Promise<PassageMatch[]>,
  filter: SearchFilter,
): Promise<Candidate[]> {
  const openings = await scan(
    `${filterSql(filter)} and ${START_SQL} < 20${filter.roles ? '' : " and role != 'tool'"}`,
    MAX_SCANNED,
  );
  const ranges = new Map(openings.map((opening) => [opening.entryKey, opening]));
  const turns = new Map<number, number>();
  return liveFacts(db, [...ranges.keys()])
    .filter(({ timeIsGuess }) => !timeIsGuess)
    .map((facts) => Object.assign(new Candidate(db, facts), { range: ranges.get(facts.key) }))
    .sort((a, b) => tells(b) - tells(a) || a.facts.createdAt - b.facts.createdAt)
    .map((candidate) => {
      const turn = turns.get(candidate.facts.sessionKey) ?? 0;
      turns.set(candidate.facts.sessionKey, turn + 1);
      candidate.signals.time = 1;
      return { candidate, turn };
    })
    .sort((a, b) => a.turn - b.turn)
    .map(({ candidate }) => candidate);
}
