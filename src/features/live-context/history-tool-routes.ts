import type { OpenAPIHono } from '@hono/zod-openapi';
import { z } from 'zod';
import { isLongToRead } from '../../archive/session-size.ts';
import { historyToolDefinitions } from '../../context/history-tools/definitions.ts';
import { defineRoute } from '../../http/define-route.ts';
import { gives, SESSION, sessionParams, takes } from '../../http/route-parts.ts';
import type { Store } from '../../store/store.ts';
import { requireSession } from '../../store/store.ts';
import { answerHistoryTool } from './archived-history.ts';
import { formatSchema } from './schemas.ts';

const list = defineRoute({
  method: 'get',
  path: '/v1/history-tools',
  access: 'read',
  onReadOnlyNode: false,
  operationId: 'getHistoryTools',
  summary: 'The definitions of history_read and history_grep, to give to a model',
  request: { query: z.object({ format: formatSchema }) },
  ...gives(z.object({ tools: z.unknown() }), 'As that format writes tools.'),
});

const run = defineRoute({
  method: 'post',
  path: `${SESSION}/history-tools/{name}`,
  access: 'read',
  onReadOnlyNode: false,
  operationId: 'runHistoryTool',
  summary: "Answer a model's call from this session's archive. The body is the call's arguments",
  ...takes(z.looseObject({}), { params: sessionParams.extend({ name: z.string().max(100) }) }),
  ...gives(z.object({ output: z.string() }), "The tool's result."),
});

export function addHistoryToolRoutes(router: OpenAPIHono, store: Store): void {
  router.openapi(list, (c) => c.json({ tools: historyToolDefinitions(c.req.valid('query').format) }, 200));
  router.openapi(run, async (c) => {
    const { name, ...address } = c.req.valid('param');
    const session = requireSession(store, address);
    const size = { isLarge: isLongToRead(store.db, session) };
    return c.json(
      { output: await store.jobs.run(answerHistoryTool, size, session.key, name, c.req.valid('json')) },
      200,
    );
  });
}
