import { fetchThroughProxy } from '../support/proxy-agent.ts';
import type { Manifest } from './manifest.ts';
import { pinOf } from './pins.ts';

const CHECKSUM = /^(?:[\da-f]{40}|[\da-f]{64})$/;

/** A file on the model hub, and what is known of its content. */
export interface HubFile {
  url: string;
  checksum?: string;
  size?: number;
}

/** HF_HUB_DOWNLOAD_TIMEOUT is in seconds, as in the hub's own client. */
function maxSilenceMs(): number {
  return (Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT) || 30) * 1000;
}

function hubUrl(): string {
  return (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');
}

/** A signal that aborts when the timer runs out. Refresh the timer at each sign of life. */
function silenceTimer(): { signal: AbortSignal; timer: NodeJS.Timeout; explain(error: unknown): unknown } {
  const controller = new AbortController();
  const { signal } = controller;
  return {
    signal,
    timer: setTimeout(() => controller.abort(), maxSilenceMs()),
    explain: (error) => (signal.aborted ? new Error(`${hubUrl()} sent nothing for ${maxSilenceMs() / 1000} s`) : error),
  };
}

async function describe(url: string): Promise<HubFile | undefined> {
  const { signal, timer, explain } = silenceTimer();
  try {
    // The hub tells a large file's checksum in its redirect, and the store behind it does not.
    const init = { method: 'HEAD', redirect: 'manual', compress: false, signal } as const;
    const { status, headers } = await fetchThroughProxy(url, init);
    if (status === 403 || status === 404) return undefined;
    const isHubs = status === 200 && headers.has('x-repo-commit');
    const tag = (headers.get('x-linked-etag') ?? (isHubs ? headers.get('etag') : ''))?.replace(/^W\/|"/g, '');
    const size = Number(headers.get('x-linked-size') ?? (status === 200 && headers.get('content-length')));
    return { url, checksum: tag && CHECKSUM.test(tag) ? tag : undefined, size: size || undefined };
  } catch (error) {
    throw explain(error);
  } finally {
    clearTimeout(timer);
  }
}

/** A mirror may hold only the main branch. That is as good as the pinned revision, if a checksum proves it. */
export async function findOnHub(manifest: Manifest, file: string): Promise<HubFile> {
  const { revision, checksums } = pinOf(manifest);
  const urlAt = (version: string): string => `${hubUrl()}/${manifest.hubId}/resolve/${version}/${file}`;
  const pinned = checksums[file];
  const found = (await describe(urlAt(revision))) ?? { url: urlAt(pinned ? 'main' : revision) };
  return { ...found, checksum: pinned ?? found.checksum };
}

export async function* readFromHub({ url }: HubFile): AsyncGenerator<Buffer> {
  const { signal, timer, explain } = silenceTimer();
  try {
    const { ok, status, body } = await fetchThroughProxy(url, { signal });
    if (!ok || !body) throw new Error(`${hubUrl()} answered ${status} for ${url.split('/').at(-1)}`);
    for await (const chunk of body) {
      timer.refresh();
      yield chunk as Buffer;
    }
  } catch (error) {
    throw explain(error);
  } finally {
    clearTimeout(timer);
  }
}
