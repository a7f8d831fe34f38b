import type { OpenAPIHono } from '@hono/zod-openapi';
import { modelInfoSchema } from '../../context/models/catalogue.ts';
import { defineRoute } from '../../http/define-route.ts';
import { gives, problemResponses, SPACE, spaceParams, takes } from '../../http/route-parts.ts';
import { idSchema } from '../../store/schemas.ts';
import type { Store } from '../../store/store.ts';
import { getModel, getModels, putModel, removeModel } from './models.ts';
import { modelInputSchema, modelListQuerySchema, modelListSchema } from './schemas.ts';

const MODEL = `${SPACE}/models/{id}` as const;
const params = spaceParams.extend({ id: idSchema });

const list = defineRoute({
  method: 'get',
  path: `${SPACE}/models`,
  access: 'read',
  onReadOnlyNode: false,
  operationId: 'listModels',
  summary: 'List chat models with their windows and prices',
  request: { params: spaceParams, query: modelListQuerySchema },
  ...gives(modelListSchema, "The space's own models, then the built-in ones."),
});

const read = defineRoute({
  method: 'get',
  path: MODEL,
  access: 'read',
  onReadOnlyNode: false,
  operationId: 'getModel',
  summary: 'Look a model up by any of its names',
  request: { params },
  ...gives(modelInfoSchema, 'The model.'),
});

const put = defineRoute({
  method: 'put',
  path: MODEL,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'putModel',
  summary: 'Add a model to this space, or override a built-in one',
  ...takes(modelInputSchema.omit({ id: true }), { params }),
  ...gives(modelInfoSchema, 'The model.'),
});

const remove = defineRoute({
  method: 'delete',
  path: MODEL,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'deleteModel',
  summary: 'Remove a model that was added',
  request: { params },
  responses: { 204: { description: 'It is gone.' }, ...problemResponses },
});

export function addModelRoutes(router: OpenAPIHono, store: Store): void {
  router.openapi(list, (c) => c.json(getModels(store, c.req.valid('param').space, c.req.valid('query')), 200));
  router.openapi(read, (c) => c.json(getModel(store, c.req.valid('param').space, c.req.valid('param').id), 200));
  router.openapi(put, (c) => {
    const { space, id } = c.req.valid('param');
    return c.json(putModel(store, space, { ...c.req.valid('json'), id }), 200);
  });
  router.openapi(remove, (c) => {
    removeModel(store, c.req.valid('param').space, c.req.valid('param').id);
    return c.body(null, 204);
  });
}
