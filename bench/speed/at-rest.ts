import { execFileSync } from 'node:child_process';
import { type Service, withService } from '../service.ts';
import { SpaceApi } from '../space-api.ts';
import { SPACE } from './corpus.ts';
import { type Latency, searchOverHttp, warmAndTime } from './latency.ts';
import { pathFor, type Workload } from './workload.ts';

export interface AtRest {
  fast: Latency;
  best?: Latency;
  /** Of the service and its workers, after the queries. */
  residentMegabytes: number;
}

function residentMegabytes({ pid }: Service): number {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n');
  const processes = lines.map((line) => line.trim().split(/\s+/).map(Number) as [number, number, number]);
  const tree = new Set([pid]);
  let kilobytes = 0;
  for (const member of tree) {
    for (const [id, parent, resident] of processes) {
      if (parent === member) tree.add(id);
      if (id === member) kilobytes += resident;
    }
  }
  return kilobytes / 1024;
}

export function measureAtRest(workload: Workload, size: number, withBest: boolean): Promise<AtRest> {
  const { model, queries } = workload;
  return withService({ data: pathFor(workload, size, 'data'), model }, async (service) => {
    const { passages, backlog } = await new SpaceApi(service.url, SPACE).status();
    if (passages.vectors !== size || backlog.keywords + backlog.vectors > 0) {
      throw new Error(`The service does not see ${size} indexed passages: ${JSON.stringify({ passages, backlog })}`);
    }
    const fast = await warmAndTime(searchOverHttp(service.url, 'fast'), queries.warmUp, queries.idle);
    const best = withBest
      ? await warmAndTime(searchOverHttp(service.url, 'best'), queries.warmUp, queries.second)
      : undefined;
    return { fast, best, residentMegabytes: residentMegabytes(service) };
  });
}
