import type { OpenAPIHono } from '@hono/zod-openapi';
import { defineRoute } from '../../http/define-route.ts';
import { messageBatches } from '../../http/json-body.ts';
import { gives, SESSION, SPACE, sessionParams, spaceParams, takesMessages, waitQuery } from '../../http/route-parts.ts';
import type { Store } from '../../store/store.ts';
import { waitUntilSearchable } from '../../store/store.ts';
import { expandIds } from './expand-ids.ts';
import { getSessions } from './list-sessions.ts';
import { getSession } from './read-sessions.ts';
import {
  appendResultSchema,
  idsSchema,
  sessionInputSchema,
  sessionListQuerySchema,
  sessionListSchema,
  sessionQuerySchema,
  sessionSchema,
} from './schemas.ts';
import { appendMessages, putSession } from './write-sessions.ts';

const list = defineRoute({
  method: 'get',
  path: `${SPACE}/sessions`,
  access: 'read',
  onReadOnlyNode: true,
  operationId: 'listSessions',
  summary: 'List sessions, most recently active first',
  request: { params: spaceParams, query: sessionListQuerySchema },
  ...gives(sessionListSchema, 'A page of sessions.'),
});

const read = defineRoute({
  method: 'get',
  path: SESSION,
  access: 'read',
  onReadOnlyNode: true,
  operationId: 'getSession',
  summary: 'Read a session',
  request: { params: sessionParams, query: sessionQuerySchema },
  ...gives(sessionSchema, 'The session, its summaries and a page of its messages.'),
});

const expand = defineRoute({
  method: 'get',
  path: `${SPACE}/ids`,
  access: 'read',
  onReadOnlyNode: true,
  operationId: 'expandIds',
  summary: 'Turn the short ids that agents are shown into whole ones',
  request: { params: spaceParams, query: idsSchema },
  ...gives(idsSchema, 'The whole ids. One that stands for nothing comes back as it was given.'),
});

const put = defineRoute({
  method: 'put',
  path: SESSION,
  access: 'write',
  onReadOnlyNode: false,
  backPressure: true,
  operationId: 'putSession',
  summary: 'Store a whole session',
  description: 'Repeatable. Stored messages that the list lacks or changes stay in the archive as superseded.',
  ...takesMessages(sessionInputSchema, { params: sessionParams, query: waitQuery }),
  ...gives(sessionSchema, 'The session, with the first page of its messages.'),
});

const append = defineRoute({
  method: 'post',
  path: `${SESSION}/messages`,
  access: 'write',
  onReadOnlyNode: false,
  backPressure: true,
  operationId: 'appendMessages',
  summary: 'Append messages, creating the session if need be',
  description: 'A known id with other content is an edit. Messages that repeat the end of the session are a retry.',
  ...takesMessages(sessionInputSchema, { params: sessionParams, query: waitQuery }),
  ...gives(appendResultSchema, 'The session, and the ids of the messages.'),
});

export function addSessionRoutes(router: OpenAPIHono, store: Store): void {
  const firstPage = sessionQuerySchema.parse({});
  router.openapi(list, async (c) =>
    c.json(await getSessions(store, c.req.valid('param').space, c.req.valid('query')), 200),
  );
  router.openapi(read, async (c) => c.json(await getSession(store, c.req.valid('param'), c.req.valid('query')), 200));
  router.openapi(expand, (c) => c.json(expandIds(store, c.req.valid('param').space, c.req.valid('query')), 200));
  router.openapi(put, async (c) => {
    const address = c.req.valid('param');
    const body = c.req.valid('json');
    await putSession(store, address, { ...body, messages: messageBatches(c, body) });
    const session = await getSession(store, address, firstPage);
    if (c.req.valid('query').wait) await waitUntilSearchable(store, address.space);
    return c.json(session, 200);
  });
  router.openapi(append, async (c) => {
    const address = c.req.valid('param');
    const body = c.req.valid('json');
    const result = await appendMessages(store, address, { ...body, messages: messageBatches(c, body) });
    if (c.req.valid('query').wait) await waitUntilSearchable(store, address.space);
    return c.json(result, 200);
  });
}
