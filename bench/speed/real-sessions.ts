import { join } from 'node:path';
import { withService } from '../service.ts';
import { importTeamHistory, type Question, readLabels, SPACE } from '../work/team-history.ts';
import { inChild } from './in-child.ts';
import { type Latency, searchOverHttp, warmAndTime } from './latency.ts';
import { pathFor, type Workload } from './workload.ts';

export interface RealSessions {
  /** The passages that keyword search covers. Tool output is among them, and has no vectors. */
  size: number;
  vectors: number;
  fast: Latency;
  sqlite: Latency;
  limit: Latency;
}

/** Imports a team's sessions through the service, and times their questions on the index as that left it. */
export async function measureRealSessions(generated: Workload, folder: string): Promise<RealSessions> {
  const idle = readLabels<Question>(join(folder, 'questions.jsonl')).map(({ query }) => query);
  const workload = { ...generated, queries: { ...generated.queries, idle } };
  const options = { data: pathFor(workload, 'sessions', 'data'), model: workload.model };
  const { passages, fast } = await withService(options, async ({ url }) => {
    const api = await importTeamHistory(url, folder);
    await api.finishDigests();
    const { passages } = await api.status();
    return { passages, fast: await warmAndTime(searchOverHttp(url, 'fast', SPACE), workload.queries.warmUp, idle) };
  });
  await inChild('buildSqlite', workload, 'sessions');
  const sqlite = await inChild('timeSqlite', workload, 'sessions');
  const limit = await inChild('timeLimit', workload, 'sessions');
  return { size: passages.keywords, vectors: passages.vectors, fast, sqlite, limit };
}
