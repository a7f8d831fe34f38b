import type { OpenAPIHono } from '@hono/zod-openapi';
import { settingChangesSchema } from '../../context/settings.ts';
import { defineRoute } from '../../http/define-route.ts';
import { withAllMessages } from '../../http/json-body.ts';
import { gives, mayTake, SESSION, sessionParams, takes, takesMessages, waitQuery } from '../../http/route-parts.ts';
import { requireSession, waitUntilSearchable } from '../../store/store.ts';
import { changeSettings, compactSession, getContext, setPins, undoCompaction } from './control-context.ts';
import type { ContextDeps } from './live-contexts.ts';
import { prepareContext } from './prepare-context.ts';
import {
  activityInputSchema,
  compactInputSchema,
  contextInputSchema,
  contextResultSchema,
  contextStatusSchema,
  pinsInputSchema,
  undoInputSchema,
} from './schemas.ts';

const CONTEXT = `${SESSION}/context` as const;
const params = sessionParams;
const givesStatus = gives(contextStatusSchema, "The session's context.");

const prepare = defineRoute({
  method: 'post',
  path: CONTEXT,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'prepareContext',
  summary: 'Archive a history, and get the list to send to the model',
  ...takesMessages(contextInputSchema, { params, query: waitQuery }),
  ...gives(contextResultSchema, 'A list that fits the window.'),
});

const read = defineRoute({
  method: 'get',
  path: CONTEXT,
  access: 'read',
  onReadOnlyNode: false,
  operationId: 'getContext',
  summary: 'How full the window is, the cost, the settings and the compactions',
  request: { params },
  ...givesStatus,
});

const settings = defineRoute({
  method: 'patch',
  path: `${CONTEXT}/settings`,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'changeContextSettings',
  summary: "Change settings. On an empty session they also become the space's defaults",
  ...takes(settingChangesSchema, { params }),
  ...givesStatus,
});

const pins = defineRoute({
  method: 'put',
  path: `${CONTEXT}/pins`,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'setPins',
  summary: 'Say what every compaction keeps word for word',
  ...takes(pinsInputSchema, { params }),
  ...givesStatus,
});

const activity = defineRoute({
  method: 'put',
  path: `${CONTEXT}/activity`,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'setActivity',
  summary: 'Say that a response is running, that a tool awaits approval, or that neither is so',
  ...takes(activityInputSchema, { params }),
  ...givesStatus,
});

const compact = defineRoute({
  method: 'post',
  path: `${CONTEXT}/compact`,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'compact',
  summary: 'Compact now. 409 while a response runs or a tool call is unanswered',
  ...mayTake(compactInputSchema, { params, query: waitQuery }),
  ...givesStatus,
});

const undo = defineRoute({
  method: 'post',
  path: `${CONTEXT}/undo`,
  access: 'write',
  onReadOnlyNode: false,
  operationId: 'undoCompaction',
  summary: 'Take a compaction back',
  ...mayTake(undoInputSchema, { params }),
  ...givesStatus,
});

export function addContextRoutes(router: OpenAPIHono, deps: ContextDeps): void {
  router.openapi(prepare, async (c) => {
    const address = c.req.valid('param');
    const input = await withAllMessages(c, c.req.valid('json'));
    const result = await prepareContext(deps, address, input, { signal: c.req.raw.signal });
    if (c.req.valid('query').wait) await waitUntilSearchable(deps, address.space);
    return c.json(result, 200);
  });
  router.openapi(read, async (c) => c.json(await getContext(deps, c.req.valid('param')), 200));
  router.openapi(settings, async (c) =>
    c.json(await changeSettings(deps, c.req.valid('param'), c.req.valid('json')), 200),
  );
  router.openapi(pins, async (c) => c.json(await setPins(deps, c.req.valid('param'), c.req.valid('json').pins), 200));
  router.openapi(activity, async (c) => {
    const address = c.req.valid('param');
    requireSession(deps, address);
    deps.contexts.declare(address, c.req.valid('json').activity);
    return c.json(await getContext(deps, address), 200);
  });
  router.openapi(compact, async (c) => {
    const address = c.req.valid('param');
    const status = await compactSession(deps, address, c.req.valid('json'));
    if (c.req.valid('query').wait) await waitUntilSearchable(deps, address.space);
    return c.json(status, 200);
  });
  router.openapi(undo, async (c) =>
    c.json(await undoCompaction(deps, c.req.valid('param'), c.req.valid('json').compactionId), 200),
  );
}
