import { printTable } from '../print.ts';
import { latencies, type SizeResults, type SpeedResults } from './results.ts';
import { SINGLE_WRITES } from './under-writes.ts';

type Row = [measure: string, passages: string, result: string, from: string];

const RATIO_COLUMNS = ['Measure', 'Passages', 'Result', 'From'];

const count = (value: number): string => Math.round(value).toLocaleString('en');

function ratio(measure: string, size: number, ms: number, baseMs: number): Row {
  return [measure, count(size), `${(ms / baseMs).toFixed(2)}×`, `${ms.toFixed(1)} / ${baseMs.toFixed(1)} ms`];
}

function* sizeRows(results: SizeResults, smaller?: SizeResults): Generator<Row> {
  const { size, fast, best, limit, sqlite, orama, agreement, residentMegabytes } = results;
  const peer = Math.min(sqlite?.median ?? Infinity, orama?.median ?? Infinity);
  if (fast && peer < Infinity) yield ratio("The faster peer's median, against `fast`", size, peer, fast.median);
  if (fast && limit) yield ratio('`fast` median, against the limit', size, fast.median, limit.median);
  if (fast && smaller?.fast) {
    yield ratio(`Median, against that at ${count(smaller.size)}`, size, fast.median, smaller.fast.median);
  }
  if (fast && best) yield ratio('`best` median, against `fast`', size, best.median, fast.median);
  if (agreement !== undefined) {
    yield ["The vector index's top ten, against exact search", count(size), `${(agreement * 100).toFixed(1)}%`, ''];
  }
  if (residentMegabytes) {
    yield [
      'Resident memory',
      count(size),
      `${count(residentMegabytes)} MB`,
      best ? 'after both modes' : 'after `fast`',
    ];
  }
}

function* writeRows({ writes, import: bulk, indexing }: SpeedResults): Generator<Row> {
  if (writes) {
    const measure = `Median after ${SINGLE_WRITES} single-message writes, against before`;
    yield ratio(measure, writes.size, writes.after.median, writes.idle.median);
  }
  if (bulk) {
    const read = `${count(bulk.messages)} messages in ${bulk.readingSeconds.toFixed(1)} s, ${bulk.reading.queries} queries`;
    const embedded = `${count(bulk.embedded)} passages, ${bulk.embedding.queries} queries`;
    yield ratio(`p95 while an import is read (${read}), against idle`, bulk.size, bulk.reading.p95, bulk.idle.p95);
    yield ratio(`p95 while it is embedded (${embedded}), against idle`, bulk.size, bulk.embedding.p95, bulk.idle.p95);
  }
  if (indexing) {
    const { passages, serviceMs, bareModelMs } = indexing;
    const rates = [serviceMs, bareModelMs].map((ms) => count((1000 * passages) / ms)).join(' / ');
    const share = `${count((100 * bareModelMs) / serviceMs)}%`;
    yield ['Indexing, against the bare model', count(passages), share, `${rates} passages a second`];
  }
}

function printLatencies(title: string, sizes: SizeResults[]): void {
  printTable(
    title,
    ['Passages', 'System', 'Queries', 'Median ms', 'p95 ms'],
    latencies(sizes).map((row) => [
      count(row.size),
      row.system,
      row.queries,
      row.median.toFixed(1),
      row.p95.toFixed(1),
    ]),
  );
}

export function printSpeed(results: SpeedResults): void {
  console.log(`${results.machine}, ${results.model}.
The passages are real sentences, recombined. Their vectors are perturbed real ones: a mix of the source passages'
embeddings, plus noise. Threadkeep is timed over HTTP and the peers in process, all with the query's embedding.\n`);
  printLatencies('Time for a query', results.sizes);
  const bySize = results.sizes.flatMap((own, index) => [...sizeRows(own, results.sizes[index - 1])]);
  printTable('Ratios', RATIO_COLUMNS, [...bySize, ...writeRows(results)]);
  const { sessions } = results;
  if (!sessions) return;
  printLatencies(`Real sessions, ${count(sessions.vectors)} of whose passages have vectors`, [sessions]);
  printTable('Ratios on real sessions', RATIO_COLUMNS, [...sizeRows(sessions)]);
}
