import type { OpenAPIHono } from '@hono/zod-openapi';
import { defineRoute } from '../../http/define-route.ts';
import {
  gives,
  problemResponses,
  SESSION,
  SPACE,
  spaceParams,
  summaryParams,
  takes,
  waitQuery,
} from '../../http/route-parts.ts';
import type { ForgetDeps } from '../../lifecycle/forget/run-deletion.ts';
import { idSchema } from '../../store/schemas.ts';
import { waitUntilSearchable } from '../../store/store.ts';
import { summaryCorrectionSchema, summarySchema } from '../sessions/schemas.ts';
import { changeFact, correctFact, correctSummary, removeFact } from './change-fact.ts';
import { getFact, getFacts } from './read-facts.ts';
import { saveFact } from './save-fact.ts';
import {
  factChangesSchema,
  factCorrectionSchema,
  factInputSchema,
  factListQuerySchema,
  factListSchema,
  factSchema,
} from './schemas.ts';

const FACT = `${SPACE}/facts/{factId}` as const;
const params = spaceParams.extend({ factId: idSchema });

const list = defineRoute({
  method: 'get',
  path: `${SPACE}/facts`,
  access: 'read',
  onReadOnlyNode: true,
  operationId: 'listFacts',
  summary: 'List facts, newest first',
  request: { params: spaceParams, query: factListQuerySchema },
  ...gives(factListSchema, 'A page of facts.'),
});

const save = defineRoute({
  method: 'post',
  path: `${SPACE}/facts`,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'saveFact',
  summary: 'Save a fact, or a correction of a message or summary',
  description: 'Repeatable: the same words in the same scope are one fact.',
  ...takes(factInputSchema, { params: spaceParams, query: waitQuery }),
  ...gives(factSchema, 'The fact.'),
});

const read = defineRoute({
  method: 'get',
  path: FACT,
  access: 'read',
  onReadOnlyNode: true,
  operationId: 'getFact',
  summary: 'Read a fact with its history',
  request: { params },
  ...gives(factSchema, 'The fact.'),
});

const change = defineRoute({
  method: 'patch',
  path: FACT,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'changeFact',
  summary: 'Pin or retire a fact, undo that, or change its kind',
  ...takes(factChangesSchema, { params, query: waitQuery }),
  ...gives(factSchema, 'The fact.'),
});

const correct = defineRoute({
  method: 'post',
  path: `${FACT}/corrections`,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'correctFact',
  summary: 'Give a fact a new wording, and keep the old one as outdated',
  ...takes(factCorrectionSchema, { params, query: waitQuery }),
  ...gives(factSchema, 'The fact.'),
});

const remove = defineRoute({
  method: 'delete',
  path: FACT,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'deleteFact',
  summary: 'Delete a fact with its history',
  request: { params, query: waitQuery },
  responses: { 204: { description: 'It is gone, and what it made outdated holds again.' }, ...problemResponses },
});

const correctStoredSummary = defineRoute({
  method: 'post',
  path: `${SESSION}/summaries/{summaryId}/corrections`,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'correctSummary',
  summary: 'Correct a summary, and keep the old version',
  ...takes(summaryCorrectionSchema, { params: summaryParams, query: waitQuery }),
  ...gives(summarySchema, 'The summary, with its versions.'),
});

export function addFactRoutes(router: OpenAPIHono, deps: ForgetDeps): void {
  router.openapi(list, (c) => c.json(getFacts(deps, c.req.valid('param').space, c.req.valid('query')), 200));
  router.openapi(read, (c) => c.json(getFact(deps, c.req.valid('param')), 200));
  router.openapi(save, async (c) => {
    const { space } = c.req.valid('param');
    const fact = await saveFact(deps, space, c.req.valid('json'));
    if (c.req.valid('query').wait) await waitUntilSearchable(deps, space);
    return c.json(fact, 200);
  });
  router.openapi(change, async (c) => {
    const address = c.req.valid('param');
    const fact = changeFact(deps, address, c.req.valid('json'));
    if (c.req.valid('query').wait) await waitUntilSearchable(deps, address.space);
    return c.json(fact, 200);
  });
  router.openapi(correct, async (c) => {
    const address = c.req.valid('param');
    const fact = await correctFact(deps, address, c.req.valid('json'));
    if (c.req.valid('query').wait) await waitUntilSearchable(deps, address.space);
    return c.json(fact, 200);
  });
  router.openapi(remove, async (c) => {
    await removeFact(deps, c.req.valid('param'), c.req.valid('query').wait ?? false);
    return c.body(null, 204);
  });
  router.openapi(correctStoredSummary, async (c) => {
    const address = c.req.valid('param');
    const summary = await correctSummary(deps, address, c.req.valid('json'));
    if (c.req.valid('query').wait) await waitUntilSearchable(deps, address.space);
    return c.json(summary, 200);
  });
}
