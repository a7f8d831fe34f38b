/** In all, for one call. */
const PATIENCE_MS = 30_000;

function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal?.addEventListener('abort', end);
  });
}

/** Repeats a request that got a 429, after its `Retry-After`. Such a request changed nothing. */
export async function whenNotBusy(send: () => Promise<Response>, signal: AbortSignal | undefined): Promise<Response> {
  for (let waited = 0; ; ) {
    const response = await send();
    const retryAfter = response.status === 429 && response.headers.get('retry-after');
    if (!retryAfter) return response;
    // Spread out, so that those who were refused together do not return together.
    const ms = Number(retryAfter) * 1000 + 50 + Math.random() * 200;
    waited += ms;
    if (!(waited <= PATIENCE_MS)) return response;
    await response.body?.cancel();
    if (!signal?.aborted) await pause(ms, signal);
    signal?.throwIfAborted();
  }
}
