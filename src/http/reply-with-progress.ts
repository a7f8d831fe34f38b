import type { Context } from 'hono';
import { stream } from 'hono/streaming';
import type { Logger } from 'pino';
import { logOf } from './observe-requests.ts';
import { toProblemDocument } from './problems.ts';

export const NDJSON = 'application/x-ndjson';
const PROGRESS_INTERVAL_MS = 200;

/** Replies with the work's result, or, to a client that accepts NDJSON, with lines of progress before it. */
export async function replyWithProgress(
  c: Context,
  log: Logger,
  work: (onProgress: (fraction: number) => void) => Promise<object>,
): Promise<never> {
  let progress = 0;
  const running = work((fraction) => (progress = Math.max(progress, fraction)));
  if (!c.req.header('accept')?.includes(NDJSON)) return c.json(await running, 200) as never;

  c.header('content-type', NDJSON);
  return stream(c, async (output) => {
    const conceal = c.get('concealPaths') ?? String;
    const send = (event: object): Promise<unknown> => output.writeln(conceal(JSON.stringify(event)));
    const timer = setInterval(() => send({ progress }), PROGRESS_INTERVAL_MS);
    const outcome = await running.then(
      (result) => ({ result }),
      (error) => ({ problem: toProblemDocument(error, logOf(c, log)) }),
    );
    clearInterval(timer);
    await send(outcome);
  }) as never;
}
