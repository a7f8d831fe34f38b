import { createRoute, type OpenAPIHono } from '@hono/zod-openapi';
import type { App } from '../../app/app.ts';
import { recall } from '../../app/recall/recall.ts';
import { recallRequestSchema, recallResultSchema } from '../../app/schemas/recall.ts';
import { gives, SPACE, spaceParams, takes } from '../route-parts.ts';

const recallRoute = createRoute({
  method: 'post',
  path: `${SPACE}/recall`,
  operationId: 'recall',
  summary: 'Search messages, summaries and notes by keyword and by meaning',
  ...takes(recallRequestSchema, { params: spaceParams }),
  ...gives(recallResultSchema, 'The hits, best first.'),
});

export function addRecallRoutes(router: OpenAPIHono, app: App): void {
  router.openapi(recallRoute, async (c) =>
    c.json(await recall(app, c.req.valid('param').space, c.req.valid('json')), 200),
  );
}
