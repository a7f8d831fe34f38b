import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer } from '@hono/node-server';
import { createPrivately } from '../app/access/make-private.ts';
import { type AppHooks, openApp } from '../app/app.ts';
import type { Settings } from '../app/settings.ts';
import { startSync } from '../app/sync/live-sync.ts';
import { messageOf, Problem } from '../support/problem.ts';
import { secureService } from './access/secure-service.ts';
import { createRouter } from './router.ts';

export interface ServiceOptions extends AppHooks {
  /** Watch no files, leave the indexing backlog alone, and load the model only when a query needs it. For a short command. */
  passive?: boolean;
}

export interface Service {
  url: string;
  /** Lets requests under way finish for a few seconds, then releases the data folder. */
  close(): Promise<void>;
}

const CLOSE_GRACE_MS = 5000;

function urlOf({ address, port }: AddressInfo): string {
  const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** Opens the data folder and listens. Throws `FolderInUse` when another process holds the folder. */
export async function startService(settings: Settings, options: ServiceOptions = {}): Promise<Service> {
  const { host, port } = settings;
  createPrivately();
  const app = await openApp(settings, options);
  const grants = await secureService(app);
  if (!options.passive) await app.warmUp();
  // A large upload may take longer than Node's default limit for a request.
  const server = createAdaptorServer({
    fetch: createRouter(app, grants).fetch,
    serverOptions: { requestTimeout: 0 },
  }) as Server;
  server.keepAliveTimeout = 65_000;
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    await app.close();
    throw new Problem(409, `Cannot listen on ${host}:${port} (${messageOf(error)}). Choose another --port or --host.`);
  }
  const url = urlOf(server.address() as AddressInfo);
  const sync = options.passive ? undefined : startSync(app);
  app.folder.announce(url);
  return {
    url,
    async close(): Promise<void> {
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      const deadline = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await once(server.close(), 'close');
      clearInterval(sweep);
      clearTimeout(deadline);
      await sync?.close();
      await app.close();
    },
  };
}
