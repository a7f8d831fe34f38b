import { OpenAPIHono } from '@hono/zod-openapi';
import type { Grants } from '../app/access/grants.ts';
import type { App } from '../app/app.ts';
import { version } from '../app/status.ts';
import { Problem } from '../support/problem.ts';
import { Gate } from './access/gate.ts';
import { guardRoutes } from './access/guard-routes.ts';
import { createMetrics } from './metrics.ts';
import { logOf, observeRequests } from './observe-requests.ts';
import { invalidRequest, problemResponse } from './problems.ts';
import { addProxyRoutes } from './proxy/routes.ts';
import { limitToReading } from './read-only.ts';
import { addAuditRoutes } from './routes/audit.ts';
import { addCheckpointRoutes } from './routes/checkpoints.ts';
import { addContextRoutes } from './routes/context.ts';
import { addDashboardRoutes } from './routes/dashboard.ts';
import { addFactRoutes } from './routes/facts.ts';
import { addForgetRoutes } from './routes/forget.ts';
import { addHistoryToolRoutes } from './routes/history-tools.ts';
import { addImportRoutes } from './routes/imports.ts';
import { addKeyRoutes } from './routes/keys.ts';
import { addMaintenanceRoutes } from './routes/maintenance.ts';
import { addMcpRoutes } from './routes/mcp.ts';
import { addMetricsRoute } from './routes/metrics.ts';
import { addModelRoutes } from './routes/models.ts';
import { addOverlapRoutes } from './routes/overlap.ts';
import { addRecallRoutes } from './routes/recall.ts';
import { addSessionMemoryRoutes } from './routes/session-memory.ts';
import { addSessionRoutes } from './routes/sessions.ts';
import { addStatusRoutes } from './routes/status.ts';
import { addSummaryRoutes } from './routes/summaries.ts';
import { addSyncRoutes } from './routes/sync.ts';

export function createRouter(app: App, grants: Grants): OpenAPIHono {
  const router = new OpenAPIHono({
    defaultHook: (result) => {
      if (!result.success) throw invalidRequest(result.error);
    },
  });
  const metrics = createMetrics(app);
  const gate = new Gate(grants, app.settings.rateLimit);
  router.use(observeRequests(app.log, metrics));
  limitToReading(router, app);
  addProxyRoutes(router, app, gate);
  guardRoutes(router, app, gate);
  addMetricsRoute(router, metrics);

  for (const add of [
    addStatusRoutes,
    addSessionRoutes,
    addSummaryRoutes,
    addImportRoutes,
    addRecallRoutes,
    addOverlapRoutes,
    addContextRoutes,
    addHistoryToolRoutes,
    addAuditRoutes,
    addFactRoutes,
    addCheckpointRoutes,
    addSessionMemoryRoutes,
    addModelRoutes,
    addKeyRoutes,
    addMaintenanceRoutes,
    addForgetRoutes,
    addSyncRoutes,
    addMcpRoutes,
    addDashboardRoutes,
  ]) {
    add(router, app);
  }
  router.openAPIRegistry.registerComponent('securitySchemes', 'key', { type: 'http', scheme: 'bearer' });
  router.doc31('/openapi.json', {
    openapi: '3.1.0',
    info: { title: 'Threadkeep', version, license: { name: 'MIT' } },
    security: [{}, { key: [] }],
  });

  router.notFound((c) => {
    const problem = new Problem(404, `There is no route ${c.req.method} ${c.req.path}. /openapi.json lists them all.`);
    return problemResponse(problem, app.log);
  });
  router.onError((error, c) => problemResponse(error, logOf(c, app.log)));
  return router;
}
