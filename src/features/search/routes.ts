import type { OpenAPIHono } from '@hono/zod-openapi';
import { defineRoute } from '../../http/define-route.ts';
import { gives, SPACE, spaceParams, takes } from '../../http/route-parts.ts';
import { overlap } from './overlap.ts';
import { overlapRequestSchema, overlapResultSchema } from './overlap-schemas.ts';
import type { SearchDeps } from './query-models.ts';
import { recallUpToDate } from './recall.ts';
import { recallRequestSchema, recallResultSchema } from './schemas.ts';

const recallRoute = defineRoute({
  method: 'post',
  path: `${SPACE}/recall`,
  access: 'read',
  onReadOnlyNode: true,
  operationId: 'recall',
  summary: 'Search messages, summaries and notes by keyword and by meaning',
  ...takes(recallRequestSchema, { params: spaceParams }),
  ...gives(recallResultSchema, 'The hits, best first.'),
});

const overlapRoute = defineRoute({
  method: 'post',
  path: `${SPACE}/overlap`,
  access: 'read',
  onReadOnlyNode: true,
  operationId: 'overlap',
  summary: 'Find earlier passages that make the same point as a draft',
  ...takes(overlapRequestSchema, { params: spaceParams }),
  ...gives(overlapResultSchema, 'Whether the draft repeats anything, and what.'),
});

export function addSearchRoutes(router: OpenAPIHono, deps: SearchDeps): void {
  router.openapi(recallRoute, async (c) =>
    c.json(await recallUpToDate(deps, c.req.valid('param').space, c.req.valid('json')), 200),
  );
  router.openapi(overlapRoute, async (c) =>
    c.json(await overlap(deps, c.req.valid('param').space, c.req.valid('json')), 200),
  );
}
