import type { OpenAPIHono } from '@hono/zod-openapi';
import { defineRoute } from '../../http/define-route.ts';
import { gives, mayTake, SESSION, SPACE, sessionParams, spaceParams } from '../../http/route-parts.ts';
import type { SearchDeps } from '../search/query-models.ts';
import { resume, sessionBrief } from './briefs.ts';
import { briefRequestSchema, briefSchema, resumeRequestSchema } from './schemas.ts';

const resumeWork = defineRoute({
  method: 'post',
  path: `${SPACE}/resume`,
  access: 'read',
  onReadOnlyNode: false,
  operationId: 'resume',
  summary: 'Get what an agent needs to carry on after a restart',
  ...mayTake(resumeRequestSchema, { params: spaceParams }),
  ...gives(briefSchema, 'The brief, as ready text and as items with their sources.'),
});

const brief = defineRoute({
  method: 'post',
  path: `${SESSION}/brief`,
  access: 'read',
  onReadOnlyNode: false,
  operationId: 'getBrief',
  summary: 'Get a brief of a session, to refer to it without pasting it',
  ...mayTake(briefRequestSchema, { params: sessionParams }),
  ...gives(briefSchema, 'The brief, as ready text and as items with their sources.'),
});

export function addBriefRoutes(router: OpenAPIHono, deps: SearchDeps): void {
  // Without a body nothing was parsed, so the defaults are still to be filled in.
  router.openapi(resumeWork, async (c) => {
    const request = resumeRequestSchema.parse(c.req.valid('json'));
    const shouldRecord = (): boolean => !c.get('grant').readOnly && !c.req.raw.signal.aborted;
    return c.json(await resume(deps, c.req.valid('param').space, request, shouldRecord), 200);
  });
  router.openapi(brief, async (c) =>
    c.json(await sessionBrief(deps, c.req.valid('param'), briefRequestSchema.parse(c.req.valid('json'))), 200),
  );
}
