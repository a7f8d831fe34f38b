import type { OpenAPIHono } from '@hono/zod-openapi';
import { defineRoute } from '../../http/define-route.ts';
import { gives, SESSION, SPACE, sessionParams, spaceParams } from '../../http/route-parts.ts';
import type { Store } from '../../store/store.ts';
import { pageQuerySchema } from '../sessions/schemas.ts';
import { getHandovers } from './handovers.ts';
import { getSummaries } from './list-summaries.ts';
import { getOpenings } from './openings.ts';
import { getOutline } from './outline.ts';
import {
  handoverListSchema,
  openingsQuerySchema,
  openingsSchema,
  outlineQuerySchema,
  outlineSchema,
  summaryListSchema,
  tokenHistorySchema,
  viewerSchema,
} from './schemas.ts';
import { getTokenHistory } from './token-history.ts';
import { getViewer } from './viewer.ts';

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

/** The page of release 0.1.0 asks for it, and may still be open in a tab. */
const openings = defineRoute({
  ...unlisted,
  path: `${SPACE}/dashboard/openings`,
  access: 'read',
  onReadOnlyNode: false,
  request: { params: spaceParams, query: openingsQuerySchema },
  ...gives(openingsSchema, 'The first words of these sessions.'),
});

const handovers = defineRoute({
  ...unlisted,
  path: `${SESSION}/dashboard/handovers`,
  access: 'read',
  onReadOnlyNode: false,
  request: { params: sessionParams },
  ...gives(handoverListSchema, "The reminders and briefs that the session's agent was given."),
});

const viewer = defineRoute({
  ...unlisted,
  path: '/v1/dashboard/viewer',
  access: 'read',
  onReadOnlyNode: false,
  ...gives(viewerSchema, 'What the key may do.'),
});

export function addDashboardRoutes(router: OpenAPIHono, store: Store): void {
  router.openapi(viewer, (c) => c.json(getViewer(store.settings, c.get('grant')), 200));
  router.openapi(handovers, (c) => c.json(getHandovers(store, c.req.valid('param')), 200));
  router.openapi(openings, (c) =>
    c.json(getOpenings(store, c.req.valid('param').space, c.req.valid('query').ids), 200),
  );
  router.openapi(outline, async (c) =>
    c.json(await getOutline(store, c.req.valid('param'), c.req.valid('query').summaryId), 200),
  );
  router.openapi(tokens, async (c) => c.json(await getTokenHistory(store, c.req.valid('param')), 200));
  router.openapi(summaries, (c) => c.json(getSummaries(store, c.req.valid('param').space, c.req.valid('query')), 200));
}
