import type { OpenAPIHono } from '@hono/zod-openapi';
import { defineRoute } from '../../http/define-route.ts';
import { gives, problemResponses, SPACE, spaceParams, takes, waitQuery } from '../../http/route-parts.ts';
import type { ForgetDeps } from '../../lifecycle/forget/run-deletion.ts';
import { idSchema } from '../../store/schemas.ts';
import {
  getCheckpointHistory,
  getCheckpoints,
  presentCheckpoint,
  removeCheckpoint,
  requireCheckpoint,
  saveCheckpoint,
} from './checkpoints.ts';
import {
  checkpointHistoryQuerySchema,
  checkpointInputSchema,
  checkpointListQuerySchema,
  checkpointListSchema,
  checkpointSchema,
} from './schemas.ts';

const CHECKPOINT = `${SPACE}/checkpoints/{name}` as const;
const params = spaceParams.extend({ name: idSchema });

const list = defineRoute({
  method: 'get',
  path: `${SPACE}/checkpoints`,
  access: 'read',
  onReadOnlyNode: false,
  operationId: 'listCheckpoints',
  summary: 'List checkpoints, newest first',
  request: { params: spaceParams, query: checkpointListQuerySchema },
  ...gives(checkpointListSchema, 'A page of checkpoints, one for each name.'),
});

const save = defineRoute({
  method: 'put',
  path: CHECKPOINT,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'saveCheckpoint',
  summary: 'Save a checkpoint, as fields or as Markdown',
  ...takes(checkpointInputSchema, { params }),
  ...gives(checkpointSchema, 'The checkpoint. The one before stays in its history.'),
});

const read = defineRoute({
  method: 'get',
  path: CHECKPOINT,
  access: 'read',
  onReadOnlyNode: false,
  operationId: 'getCheckpoint',
  summary: 'Read a checkpoint',
  request: { params },
  ...gives(checkpointSchema, 'The latest that the agent saved or, failing that, the latest automatic one.'),
});

const history = defineRoute({
  method: 'get',
  path: `${CHECKPOINT}/history`,
  access: 'read',
  onReadOnlyNode: false,
  operationId: 'getCheckpointHistory',
  summary: "List a checkpoint's versions, newest first",
  request: { params, query: checkpointHistoryQuerySchema },
  ...gives(checkpointListSchema, 'A page of versions.'),
});

const remove = defineRoute({
  method: 'delete',
  path: CHECKPOINT,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'deleteCheckpoint',
  summary: 'Delete a checkpoint with its history',
  request: { params, query: waitQuery },
  responses: { 204: { description: 'It is gone.' }, ...problemResponses },
});

export function addCheckpointRoutes(router: OpenAPIHono, deps: ForgetDeps): void {
  router.openapi(list, (c) => c.json(getCheckpoints(deps, c.req.valid('param').space, c.req.valid('query')), 200));
  router.openapi(save, async (c) => c.json(await saveCheckpoint(deps, c.req.valid('param'), c.req.valid('json')), 200));
  router.openapi(read, (c) => c.json(presentCheckpoint(deps, requireCheckpoint(deps, c.req.valid('param'))), 200));
  router.openapi(history, (c) => c.json(getCheckpointHistory(deps, c.req.valid('param'), c.req.valid('query')), 200));
  router.openapi(remove, async (c) => {
    await removeCheckpoint(deps, c.req.valid('param'), c.req.valid('query').wait ?? false);
    return c.body(null, 204);
  });
}
