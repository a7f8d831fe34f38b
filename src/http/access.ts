import { hash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { Problem } from '../support/problem.ts';

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/** Without a key, any web page could reach the service through the user's browser, or by rebinding its own name. */
export function loopbackOnly(): MiddlewareHandler {
  return (c, next) => {
    const host = c.req.header('host') ?? '';
    const origin = c.req.header('origin');
    if (!isLoopback(host.replace(/:\d+$/, '')) || (origin !== undefined && origin !== `http://${host}`)) {
      throw new Problem(403, 'Without THREADKEEP_API_KEY, only loopback hosts and the service’s own pages are served.');
    }
    return next();
  };
}

function isKey(given: string | undefined, key: string): boolean {
  return timingSafeEqual(hash('sha256', given ?? '', 'buffer'), hash('sha256', key, 'buffer'));
}

export function requireKey(key: string): MiddlewareHandler {
  return (c, next) => {
    if (isKey(/^bearer +(.+)$/i.exec(c.req.header('authorization') ?? '')?.[1], key)) return next();
    throw new Problem(401, 'Send the service’s key as "Authorization: Bearer KEY".');
  };
}

/** On the proxy, `Authorization` belongs to the provider. */
export function requireProxyKey(key: string): MiddlewareHandler {
  return (c, next) => {
    if (isKey(c.req.header('x-threadkeep-key'), key)) return next();
    throw new Problem(401, 'Send Threadkeep’s key as "X-Threadkeep-Key: KEY".');
  };
}
