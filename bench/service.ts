import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { readManifest } from '../dist/inference/manifest.js';
import { ensureModelFiles } from '../dist/inference/model-files.js';
import { announcedUrl } from '../dist/store/announcement.js';
import { loadSettings } from '../dist/store/settings.js';
import { packagePath } from '../dist/support/package-path.js';
import { scratchFolder } from './scratch-folder.ts';

export interface Service {
  url: string;
  pid: number;
  stop(): Promise<void>;
}

interface ServiceOptions {
  data?: string;
  model?: string;
  env?: Record<string, string>;
}

/** The service would answer without a model that it is still downloading. */
async function downloadModels(model: string | undefined): Promise<void> {
  const settings = loadSettings({ model });
  for (const manifest of [readManifest(settings.model, 'embedding'), readManifest(settings.reranker, 'reranking')]) {
    await ensureModelFiles({ manifest, folder: settings.modelDir }, () => {});
  }
}

/** Runs the built service on a free loopback port. Without `data` it gets a scratch folder. */
export async function startService(options: ServiceOptions): Promise<Service> {
  const { data = scratchFolder(), model } = options;
  const flags = ['--data', data, '--host', '127.0.0.1', '--port', '0', ...(model ? ['--model', model] : [])];
  await downloadModels(model);
  const staleUrl = announcedUrl(data);
  const child = spawn(process.execPath, [packagePath('dist/cli/main.js'), 'serve', ...flags], {
    stdio: ['ignore', 'ignore', 'inherit'],
    env: { ...process.env, THREADKEEP_LOG_LEVEL: 'warn', THREADKEEP_API_KEY: '', ...options.env },
  });
  const exited = once(child, 'exit');
  const kill = (): boolean => child.kill();
  process.prependListener('exit', kill);
  while (child.exitCode === null && child.signalCode === null) {
    const url = announcedUrl(data);
    if (url && url !== staleUrl) {
      return {
        url,
        pid: Number(child.pid),
        async stop(): Promise<void> {
          process.off('exit', kill);
          kill();
          await exited;
        },
      };
    }
    await sleep(50);
  }
  throw new Error('The service ended before it was listening.');
}

export async function withService<Result>(
  options: ServiceOptions,
  use: (service: Service) => Promise<Result>,
): Promise<Result> {
  const service = await startService(options);
  return use(service).finally(service.stop);
}
