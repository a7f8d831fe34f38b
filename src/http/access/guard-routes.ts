import type { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { refuseWhenBehind } from '../../app/access/back-pressure.ts';
import { isLimited } from '../../app/access/grants.ts';
import type { App } from '../../app/app.ts';
import { routeOf } from '../route-of.ts';
import { pathConcealer, withPathsConcealed } from './conceal-paths.ts';
import { checkNeed, checkSpace, type Gate } from './gate.ts';
import { BULK_WRITES, needOf } from './route-needs.ts';

function methodAndRoute(c: Context): string | undefined {
  const route = routeOf(c);
  return route && `${c.req.method === 'HEAD' ? 'GET' : c.req.method} ${route}`;
}

/** Guards every route that is added after it, before any of a body is read. */
export function guardRoutes(router: OpenAPIHono, app: App, gate: Gate): void {
  const conceal = pathConcealer(app.settings);
  router.use(async (c, next) => {
    const route = methodAndRoute(c);
    const need = route ? needOf(route) : 'everything';
    if (need === 'nothing') {
      gate.admitToPublic(c);
      return next();
    }
    const secret = /^bearer +(.+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    const grant = await gate.admit(c, secret, 'Authorization: Bearer KEY');
    checkNeed(grant, need);
    return isLimited(grant) ? withPathsConcealed(c, next, conceal) : next();
  });
  // The space is decoded by the router, exactly as it is for the route.
  router.use('/v1/spaces/:space/*', (c, next) => {
    checkSpace(c.get('grant'), c.req.param('space'));
    if (BULK_WRITES.has(methodAndRoute(c) ?? '')) refuseWhenBehind(app, c.req.param('space'));
    return next();
  });
}
