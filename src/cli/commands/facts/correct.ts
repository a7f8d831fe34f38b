import { Problem } from '../../../support/problem.ts';
import { readText } from '../../read-text.ts';
import { findSession } from '../../service/find-session.ts';
import { withConnection } from '../../service/with-connection.ts';
import { printJson, tell } from '../../terminal/output.ts';
import { type FactFlags, withFact } from './facts.ts';

interface CorrectFlags extends FactFlags {
  summary?: string;
  quote?: string;
  file?: string;
}

async function replaceSummary(session: string, summaryId: string, file: string, flags: CorrectFlags): Promise<void> {
  const text = (await readText(file, 'summary')).replaceAll('\r\n', '\n').trim();
  await withConnection(flags, async (connection) => {
    const summary = await connection.call(async (client) =>
      client.correctSummary(await findSession(client, session), summaryId, { text }),
    );
    if (flags.json) printJson(summary);
    else tell(`The summary ${summary.id} now reads as the file does. Its earlier version is kept.`);
  });
}

export function correct(session: string, words: string[], flags: CorrectFlags): Promise<void> {
  const { message: messageId, summary: summaryId, quote, file, kind, reason, scope } = flags;
  if (!messageId && !summaryId) throw new Problem(400, 'Name what is outdated, with --message or --summary.');
  if (!file === (words.length === 0))
    throw new Problem(400, 'Give either the words that hold instead or, for a whole summary, --file.');
  if (file && summaryId) return replaceSummary(session, summaryId, file, flags);
  return withFact(flags, async (client) => {
    const corrects = { sessionId: await findSession(client, session), messageId, summaryId, quote };
    return client.saveFact({ text: words.join(' '), kind, reason, scope, corrects });
  });
}
