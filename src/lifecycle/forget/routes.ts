import type { OpenAPIHono } from '@hono/zod-openapi';
import { z } from 'zod';
import { defineRoute } from '../../http/define-route.ts';
import {
  gives,
  problemResponses,
  SESSION,
  SPACE,
  sessionParams,
  spaceParams,
  takes,
  waitQuery,
} from '../../http/route-parts.ts';
import { getDeletions, liftDeletion } from './deletions.ts';
import { forget } from './forget.ts';
import type { ForgetDeps } from './run-deletion.ts';
import { deletionListQuerySchema, deletionListSchema, forgetInputSchema, forgetResultSchema } from './schemas.ts';

const DELETIONS = `${SPACE}/deletions` as const;

const create = defineRoute({
  method: 'post',
  path: DELETIONS,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'forget',
  summary: 'Delete a message, session, project, date range or space',
  description: 'What was made from it goes too, and importing its file again does not bring it back.',
  ...takes(forgetInputSchema, { params: spaceParams, query: waitQuery.strict() }),
  ...gives(forgetResultSchema, 'What went or, in a dry run, would go.'),
});

const list = defineRoute({
  method: 'get',
  path: DELETIONS,
  access: 'read',
  onReadOnlyNode: false,
  operationId: 'listDeletions',
  summary: 'List the deletions that are in force, newest first',
  request: { params: spaceParams, query: deletionListQuerySchema },
  ...gives(deletionListSchema, 'A page of deletions.'),
});

const lift = defineRoute({
  method: 'post',
  path: `${DELETIONS}/{deletionId}/lift`,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'liftDeletion',
  summary: 'Let files and clients bring back what a deletion took',
  request: { params: spaceParams.extend({ deletionId: z.coerce.number().int().min(1) }) },
  responses: { 204: { description: 'It keeps nothing out any more.' }, ...problemResponses },
});

const removeSession = defineRoute({
  method: 'delete',
  path: SESSION,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'deleteSession',
  summary: 'Delete a session with all that was made from it',
  // Strict, so that `?dryRun=true` is refused and not overlooked.
  request: { params: sessionParams, query: waitQuery.strict() },
  responses: { 204: { description: 'It is gone from the archive and from recall.' }, ...problemResponses },
});

export function addForgetRoutes(router: OpenAPIHono, deps: ForgetDeps): void {
  router.openapi(create, async (c) => {
    const { wait = false } = c.req.valid('query');
    return c.json(await forget(deps, c.req.valid('param').space, c.req.valid('json'), wait), 200);
  });
  router.openapi(list, (c) => c.json(getDeletions(deps, c.req.valid('param').space, c.req.valid('query')), 200));
  router.openapi(lift, async (c) => {
    const { space, deletionId } = c.req.valid('param');
    await liftDeletion(deps, space, deletionId);
    return c.body(null, 204);
  });
  router.openapi(removeSession, async (c) => {
    const { space, id } = c.req.valid('param');
    await forget(deps, space, { sessionId: id }, c.req.valid('query').wait ?? false);
    return c.body(null, 204);
  });
}
