import type { Context } from 'hono';
import { matchedRoutes } from 'hono/route';

/** The pattern of the route that a request is for, such as `/v1/spaces/:space/recall`. It holds nothing of the caller's. */
export function routeOf(c: Context): string | undefined {
  return matchedRoutes(c).find(({ method, path }) => method !== 'ALL' || path.startsWith('/proxy/'))?.path;
}
