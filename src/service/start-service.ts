import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Grants, isLoopback } from '../features/keys/grants.ts';
import { issueOwnerKey } from '../features/keys/owner-key.ts';
import { makePrivate } from '../store/make-private.ts';
import type { Settings } from '../store/settings.ts';
import { messageOf, Problem } from '../support/problem.ts';
import type { App } from './app.ts';
import { type AppHooks, openApp } from './app.ts';
import { gracefulServer } from './graceful-server.ts';
import { createRouter } from './router.ts';

export interface ServiceOptions extends AppHooks {
  /** Watch no files, leave the indexing backlog alone, and load the model only when a query needs it. For a short command. */
  passive?: boolean;
}

export interface Service {
  url: string;
  /** Refuses new requests, lets those under way finish, then releases the data folder. */
  close(): Promise<void>;
}

/** Below the 90 s that systemd waits. A command leaves sooner: those that went through it move on by themselves. */
const CLOSE_GRACE_MS = { serving: 60_000, passive: 5000 };

function urlOf({ address, port }: AddressInfo): string {
  const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** Readies an open app to be served. One that must not be served is closed. */
async function secureService(app: App): Promise<Grants> {
  const { data, host } = app.store.settings;
  try {
    makePrivate(data);
  } catch (error) {
    app.store.log.warn(`Other users may be able to read ${data}. Make this user its owner. (${messageOf(error)})`);
  }
  try {
    const grants = new Grants(app.store, issueOwnerKey(data));
    if (isLoopback(host) || grants.anyExist) return grants;
    const advice = 'Run "threadkeep key create NAME", set THREADKEEP_API_KEY, or use a loopback address.';
    throw new Problem(422, `Serving on ${host} needs a key. ${advice}`);
  } catch (error) {
    await app.close();
    throw error;
  }
}

/** Opens the data folder and listens. Throws `FolderInUse` when another process holds the folder. */
export async function startService(settings: Settings, options: ServiceOptions = {}): Promise<Service> {
  const { host, port } = settings;
  const app = await openApp(settings, options);
  const grants = await secureService(app);
  if (!options.passive) app.warmUp();
  // The tokenizer takes a third of a second to load, in one piece. Later that would hold up every request.
  if (!options.passive) await import('../text/tokens.ts');
  const { server, drain } = gracefulServer(getRequestListener(createRouter(app, grants).fetch));
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    await app.close();
    throw new Problem(409, `Cannot listen on ${host}:${port} (${messageOf(error)}). Choose another --port or --host.`);
  }
  const url = urlOf(server.address() as AddressInfo);
  if (!options.passive) app.sync.start();
  app.folder.announce(url);
  return {
    url,
    async close(): Promise<void> {
      app.folder.withdraw();
      await drain(options.passive ? CLOSE_GRACE_MS.passive : CLOSE_GRACE_MS.serving);
      await app.close();
    },
  };
}
