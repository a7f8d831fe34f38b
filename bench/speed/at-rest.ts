import { residentMegabytes } from '../resident-memory.ts';
import { withService } from '../service.ts';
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

export function measureAtRest(workload: Workload, size: number, withBest: boolean): Promise<AtRest> {
  const { model, queries } = workload;
  return withService({ data: pathFor(workload, size, 'data'), model }, async (service) => {
    const api = new SpaceApi(service.url, SPACE);
    await api.finishDigests();
    const { passages, backlog } = await api.status();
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
