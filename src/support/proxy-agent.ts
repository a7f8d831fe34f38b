import type { Agent } from 'node:http';
import type { RequestInit, Response } from 'node-fetch';
import { lazy } from './lazy.ts';

/** To a network proxy these would mean its own machine. */
const THIS_MACHINE = new Set(['localhost', '127.0.0.1', '[::1]', '0.0.0.0']);

const environmentAgent = lazy(async () => new (await import('proxy-agent')).ProxyAgent());

/** The `agent` for a request that obeys HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY. It keeps no connection open. */
export async function proxyAgentFor(url: URL): Promise<Agent | false> {
  return THIS_MACHINE.has(url.hostname) ? false : environmentAgent();
}

/** Obeys the same variables, after each redirect too. Node's own `fetch` takes no such agent. */
export async function fetchThroughProxy(url: string, init: RequestInit): Promise<Response> {
  const [{ default: fetch }, agent] = await Promise.all([import('node-fetch'), environmentAgent()]);
  return fetch(url, { ...init, agent: ({ hostname }) => !THIS_MACHINE.has(hostname) && agent });
}
