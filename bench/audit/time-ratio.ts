import { printTable } from '../print.ts';
import { withService } from '../service.ts';
import { SpaceApi } from '../space-api.ts';
import { timed } from '../statistics.ts';
import type { RealSummary } from './real-summaries.ts';

async function audit(url: string, body: object): Promise<void> {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`${url}/v1/audit`, { method: 'POST', headers, body: JSON.stringify(body) });
  const reply = await response.text();
  if (!response.ok || JSON.parse(reply).warnings?.length)
    throw new Error(`The audit was not whole: ${reply.slice(-300)}`);
}

/** Indexes each summary's messages and audits it, through one service whose models are loaded. */
export async function timeRatios(
  summaries: RealSummary[],
  options: { model?: string; entailer?: string },
): Promise<object[]> {
  if (options.entailer) process.env.THREADKEEP_ENTAILER = options.entailer;
  return withService({ model: options.model }, async ({ url }) => {
    const index = (space: string, messages: object[]): Promise<unknown> =>
      new SpaceApi(url, space).send('PUT', '/sessions/session?wait=true', { messages });
    const greeting = [{ id: 'first', role: 'user', content: 'Always greet me in French, as I am learning it.' }];
    await index('warm-up', greeting);
    await audit(url, { messages: greeting, summary: 'The user studies a language.' });
    const times = [];
    for (const { name, text, messages } of summaries) {
      const indexMs = (await timed(() => index(`space-${times.length}`, messages))).ms;
      const auditMs = (await timed(() => audit(url, { messages, summary: text }))).ms;
      times.push({ name, indexMs, auditMs });
    }
    const rows = times.map(({ name, indexMs, auditMs }) => [
      name,
      indexMs.toFixed(),
      auditMs.toFixed(),
      (auditMs / indexMs).toFixed(1),
    ]);
    printTable('Time', ['Summary', 'Indexing, ms', 'Audit, ms', 'Ratio'], rows);
    return times;
  });
}
