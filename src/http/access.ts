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

export function requireKey(key: string): MiddlewareHandler {
  const digest = (text: string): Buffer => hash('sha256', text, 'buffer');
  const expected = digest(key);
  return (c, next) => {
    const given = /^bearer +(.+)$/i.exec(c.req.header('authorization') ?? '')?.[1] ?? '';
    if (!timingSafeEqual(digest(given), expected)) {
      throw new Problem(401, 'Send the service’s key as "Authorization: Bearer KEY".');
    }
    return next();
  };
}
