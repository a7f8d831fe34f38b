import { OpenAPIHono } from '@hono/zod-openapi';
import { addAuditRoutes } from '../features/audits/routes.ts';
import { addBriefRoutes } from '../features/briefs/routes.ts';
import { addCheckpointRoutes } from '../features/checkpoints/routes.ts';
import { addDashboardPages } from '../features/dashboard/page-routes.ts';
import { addDashboardRoutes } from '../features/dashboard/routes.ts';
import { addFileHistoryRoute } from '../features/digests/routes.ts';
import { addFactRoutes } from '../features/facts/routes.ts';
import { Gate } from '../features/keys/gate.ts';
import type { Grants } from '../features/keys/grants.ts';
import { addKeyRoutes } from '../features/keys/routes.ts';
import { addHistoryToolRoutes } from '../features/live-context/history-tool-routes.ts';
import { addContextRoutes } from '../features/live-context/routes.ts';
import { addModelRoutes } from '../features/models/routes.ts';
import { PromptTopics } from '../features/reminders/prompt-topic.ts';
import type { RemindDeps } from '../features/reminders/remind.ts';
import { addReminderRoutes } from '../features/reminders/routes.ts';
import { addRepositoryRoutes, surveyProjects } from '../features/repositories/routes.ts';
import { addRollingSummaryRoutes } from '../features/rolling-summaries/routes.ts';
import { addRuleRoutes } from '../features/rules/routes.ts';
import { addSearchRoutes } from '../features/search/routes.ts';
import { addSessionRoutes } from '../features/sessions/routes.ts';
import { addSummaryRoutes } from '../features/sessions/summary-routes.ts';
import { addStatusRoutes } from '../features/status/routes.ts';
import { policy, requirePolicies } from '../http/define-route.ts';
import { logOf, observeRequests } from '../http/observe-requests.ts';
import { invalidRequest, problemResponse } from '../http/problems.ts';
import { addImportRoutes } from '../ingest/import/routes.ts';
import { addSyncRoutes } from '../ingest/sync/routes.ts';
import { addExportRoutes } from '../lifecycle/export/routes.ts';
import { addForgetRoutes } from '../lifecycle/forget/routes.ts';
import { addMaintenanceRoutes } from '../lifecycle/maintenance/routes.ts';
import { addMaskRoute } from '../lifecycle/mask/routes.ts';
import { Follower } from '../lifecycle/replica/follower.ts';
import { addProxyRoutes } from '../proxy/routes.ts';
import { version } from '../support/package-path.ts';
import { Problem } from '../support/problem.ts';
import { addAgentsRoute } from './agents-route.ts';
import type { App } from './app.ts';
import { declaredTables } from './declared-tables.ts';
import { guardRoutes, limitToReading } from './guard-routes.ts';
import { addMcpRoutes } from './mcp-route.ts';
import { addMetricsRoute, createMetrics } from './metrics.ts';

function addFeatureRoutes(router: OpenAPIHono, app: App, recall: RemindDeps): void {
  const { store, search, audits, forgetting } = app;
  addStatusRoutes(router, { ...store, replication: app.replication, workers: app.workers });
  addSessionRoutes(router, store);
  addSummaryRoutes(router, store);
  addFileHistoryRoute(router, store);
  addImportRoutes(router, store, app.importer);
  addSearchRoutes(router, search);
  addReminderRoutes(router, recall);
  addContextRoutes(router, app.context);
  addHistoryToolRoutes(router, store);
  addAuditRoutes(router, audits);
  addFactRoutes(router, forgetting);
  addCheckpointRoutes(router, forgetting);
  addBriefRoutes(router, search);
  addRollingSummaryRoutes(router, { ...audits, rolling: app.rolling });
  addRepositoryRoutes(router, store, app.survey);
  addRuleRoutes(router, store);
  addModelRoutes(router, store);
  addKeyRoutes(router, store);
  addMaintenanceRoutes(router, { ...store, folder: app.folder });
  addExportRoutes(router, { ...store, tables: declaredTables });
  addForgetRoutes(router, forgetting);
  addMaskRoute(router, { ...forgetting, tables: declaredTables });
  addSyncRoutes(router, app.sync);
  addMcpRoutes(router);
  addDashboardRoutes(router, store);
  addAgentsRoute(router, store.settings);
  addDashboardPages(router);
}

export function createRouter(app: App, grants: Grants): OpenAPIHono {
  const recall = { ...app.search, topics: new PromptTopics(app.search.db) };
  const router = new OpenAPIHono({
    defaultHook: (result) => {
      if (!result.success) throw invalidRequest(result.error);
    },
  });
  const { store, replication } = app;
  const metrics = createMetrics(store);
  const gate = new Gate(grants, store.settings.rateLimit);
  router.use(observeRequests(store.log, metrics.record));
  if (replication instanceof Follower) limitToReading(router, replication);
  addProxyRoutes(router, { ...app.context, recall }, gate);
  const firstGuarded = router.routes.length;
  guardRoutes(router, store, gate);
  if (!store.settings.readOnlyNode) surveyProjects(router, app.survey);
  addMetricsRoute(router, metrics);
  addFeatureRoutes(router, app, recall);
  router.get('/openapi.json', policy({ access: 'public', onReadOnlyNode: true }));
  router.openAPIRegistry.registerComponent('securitySchemes', 'key', { type: 'http', scheme: 'bearer' });
  router.doc31('/openapi.json', {
    openapi: '3.1.0',
    info: { title: 'Threadkeep', version, license: { name: 'MIT' } },
    security: [{}, { key: [] }],
  });

  requirePolicies(router.routes.slice(firstGuarded));

  router.notFound((c) => {
    const problem = new Problem(404, `There is no route ${c.req.method} ${c.req.path}. /openapi.json lists them all.`);
    return problemResponse(problem, store.log);
  });
  router.onError((error, c) => problemResponse(error, logOf(c, store.log)));
  return router;
}
