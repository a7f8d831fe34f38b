import type { OpenAPIHono } from '@hono/zod-openapi';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { z } from 'zod';
import { listSpaces } from '../archive/spaces.ts';
import { indexStages } from '../archive/tables.ts';
import { defineRoute } from '../http/define-route.ts';
import type { AnsweredRequest } from '../http/observe-requests.ts';
import { problemResponses } from '../http/route-parts.ts';
import type { Store } from '../store/store.ts';

export interface Metrics {
  registry: Registry;
  record(request: AnsweredRequest): void;
}

const SECONDS = [0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60];

/** All but the requests is read when it is asked for, so an idle service runs no timer. */
export function createMetrics({ db, index }: Store): Metrics {
  const registry = new Registry();
  const about = (name: string, help: string) => ({ name, help, registers: [registry] });
  const requests = new Counter({
    ...about('threadkeep_http_requests_total', 'Requests answered.'),
    labelNames: ['method', 'route', 'status'],
  });
  const durations = new Histogram({
    ...about('threadkeep_http_request_duration_seconds', 'Time to the reply, or to the start of a streamed one.'),
    labelNames: ['method', 'route'],
    buckets: SECONDS,
  });

  function gauge(name: string, help: string, read: () => number): void {
    const metric: Gauge = new Gauge({ ...about(name, help), collect: () => metric.set(read()) });
  }
  gauge('process_resident_memory_bytes', 'Of the service, without its workers.', () => process.memoryUsage.rss());
  gauge('nodejs_heap_size_used_bytes', 'JavaScript heap in use.', () => process.memoryUsage().heapUsed);
  gauge('process_start_time_seconds', 'Since the Unix epoch.', () => Math.round(performance.timeOrigin / 1000));
  gauge('threadkeep_spaces', 'Spaces in the archive.', () => listSpaces(db).length);

  function stageGauge(name: string, help: string, read: (lane: Store['index']['lanes']['keywords']) => number): void {
    const metric: Gauge = new Gauge({
      ...about(name, help),
      labelNames: ['stage'],
      collect(): void {
        for (const stage of indexStages) metric.set({ stage }, read(index.lanes[stage]));
      },
    });
  }
  stageGauge('threadkeep_index_backlog', 'Entries that searches do not see yet.', (lane) =>
    listSpaces(db).reduce((sum, { key }) => sum + lane.backlog(key), 0),
  );
  stageGauge('threadkeep_index_failing', '1 while indexing is held up by an error.', (lane) =>
    Number(lane.errors.length > 0),
  );

  return {
    registry,
    record({ method, route, status, ms }): void {
      requests.inc({ method, route, status });
      durations.observe({ method, route }, ms / 1000);
    },
  };
}

const metricsRoute = defineRoute({
  method: 'get',
  path: '/metrics',
  access: 'overview',
  onReadOnlyNode: true,
  operationId: 'getMetrics',
  summary: 'Read the metrics',
  responses: {
    200: { description: 'In Prometheus’s text format.', content: { 'text/plain': { schema: z.string() } } },
    ...problemResponses,
  },
});

export function addMetricsRoute(router: OpenAPIHono, { registry }: Metrics): void {
  router.openapi(metricsRoute, async (c) =>
    c.text(await registry.metrics(), 200, { 'content-type': registry.contentType }),
  );
}
