import type { OpenAPIHono } from '@hono/zod-openapi';
import { defineRoute } from '../../http/define-route.ts';
import { gives, SESSION, SPACE, sessionParams, spaceParams } from '../../http/route-parts.ts';
import type { Store } from '../../store/store.ts';
import { pageQuerySchema } from '../sessions/schemas.ts';
import { getSummaries } from './list-summaries.ts';
import { getOpenings } from './openings.ts';
import { getOutline } from './outline.ts';
import {
  openingsQuerySchema,
  openingsSchema,
  outlineQuerySchema,
  outlineSchema,
  summaryListSchema,
  tokenHistorySchema,
} from './schemas.ts';
import { getTokenHistory } from './token-history.ts';

// They serve the dashboard alone and may change, so the OpenAPI document leaves them out.
const unlisted = { method: 'get', hide: true } as const;

const outline = defineRoute({
  ...unlisted,
  path: `${SESSION}/dashboard/outline`,
  access: 'read',
  onReadOnlyNode: false,
  request: { params: sessionParams, query: outlineQuerySchema },
  ...gives(outlineSchema, 'The order of the messages.'),
});

const tokens = defineRoute({
  ...unlisted,
  path: `${SESSION}/dashboard/tokens`,
  access: 'read',
  onReadOnlyNode: false,
  request: { params: sessionParams },
  ...gives(tokenHistorySchema, 'The size of the context over the session.'),
});

const summaries = defineRoute({
  ...unlisted,
  path: `${SPACE}/dashboard/summaries`,
  access: 'read',
  onReadOnlyNode: false,
  request: { params: spaceParams, query: pageQuerySchema },
  ...gives(summaryListSchema, 'The summaries, newest first.'),
});

const openings = defineRoute({
  ...unlisted,
  path: `${SPACE}/dashboard/openings`,
  access: 'read',
  onReadOnlyNode: false,
  request: { params: spaceParams, query: openingsQuerySchema },
  ...gives(openingsSchema, 'The first words of these sessions.'),
});

export function addDashboardRoutes(router: OpenAPIHono, store: Store): void {
  router.openapi(openings, (c) =>
    c.json(getOpenings(store, c.req.valid('param').space, c.req.valid('query').ids), 200),
  );
  router.openapi(outline, async (c) =>
    c.json(await getOutline(store, c.req.valid('param'), c.req.valid('query').summaryId), 200),
  );
  router.openapi(tokens, async (c) => c.json(await getTokenHistory(store, c.req.valid('param')), 200));
  router.openapi(summaries, (c) => c.json(getSummaries(store, c.req.valid('param').space, c.req.valid('query')), 200));
}
