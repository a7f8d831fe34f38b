import { join } from 'node:path';
import { Grants } from '../../src/features/keys/grants.ts';
import { openApp } from '../../src/service/app.ts';
import { createRouter } from '../../src/service/router.ts';
import { loadSettings } from '../../src/store/settings.ts';
import { modelDir } from '../support/folders.ts';

/** A service's parts, with real workers but no socket. Paths are within a space, `s` unless they start with a slash. */
export async function open(data: string, overrides = {}) {
  const config = join(import.meta.dirname, '../support/config.json');
  const app = await openApp(loadSettings({ config, data, modelDir, logLevel: 'silent', ...overrides }, {}));
  const router = createRouter(app, new Grants(app.store));
  async function call(method: string, path: string, body?: unknown) {
    const json = JSON.stringify(body ?? {});
    const headers = { host: 'localhost', 'content-type': 'application/json', 'content-length': `${json.length}` };
    const url = `/v1/spaces${path.startsWith('/') ? '' : '/s/'}${path}`;
    const response = await router.request(url, { method, headers, body: json });
    if (!response.ok) throw new Error(await response.text());
    return response.status === 204 ? undefined : response.json();
  }
  const find = async (query: string) => (await call('POST', 'recall', { query })).hits[0]?.messageId;
  return { ...app, ...app.store, call, find };
}
