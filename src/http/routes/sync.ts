import { createRoute, type OpenAPIHono } from '@hono/zod-openapi';
import type { App } from '../../app/app.ts';
import { getSyncStatus } from '../../app/sync/live-sync.ts';
import { syncStatusSchema } from '../../app/sync/status-schema.ts';
import { gives, SPACE, spaceParams } from '../route-parts.ts';

const syncStatus = createRoute({
  method: 'get',
  path: `${SPACE}/sync`,
  operationId: 'getSyncStatus',
  summary: 'Show what is watched into a space, the last sync and its problems',
  request: { params: spaceParams },
  ...gives(syncStatusSchema, 'The state of live sync.'),
});

export function addSyncRoutes(router: OpenAPIHono, app: App): void {
  router.openapi(syncStatus, (c) => c.json(getSyncStatus(app, c.req.valid('param').space), 200));
}
