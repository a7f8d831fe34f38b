import { MatchQuery } from '@lancedb/lancedb';
import { type Latency, warmAndTime } from '../latency.ts';
import { loadEmbed, openTables, queryTermsOf } from '../product-internals.ts';
import type { Corpus, Workload } from '../workload.ts';

const MATCHES = 100;
const PROBED_PARTITIONS = 32;

/**
 * The limit for a search on LanceDB: one embedding and two searches of Threadkeep's own tables, in process. Nothing is
 * ranked and no text is read. The keyword search runs beside the embedding.
 */
export async function timeLimit(workload: Workload, corpus: Corpus): Promise<Latency> {
  const embed = await loadEmbed(workload.model, 1);
  const { keywords, vectors } = await openTables(workload, corpus);
  const byWords = (query: string) =>
    keywords
      .query()
      .fullTextSearch(new MatchQuery(queryTermsOf(query).join(' '), 'terms'))
      .select(['place', '_score'])
      .limit(MATCHES)
      .toArrow();
  const byVector = async (query: string) =>
    vectors
      .vectorSearch(await embed([query], 'query'))
      .distanceType('dot')
      .nprobes(PROBED_PARTITIONS)
      .select(['place', '_distance'])
      .limit(MATCHES)
      .toArrow();
  const search = async (query: string): Promise<unknown[]> =>
    (await Promise.all([byWords(query), byVector(query)])).filter(({ numRows }) => numRows > 0);
  return warmAndTime(search, workload.queries.warmUp, workload.queries.idle);
}
