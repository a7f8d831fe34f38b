import type { Client } from '../../client/index.ts';
import type { Fact, FactChanges, FactInput, FactListQuery } from '../../features/facts/schemas.ts';
import { Problem } from '../../support/problem.ts';
import type { CommonFlags } from '../flags.ts';
import { projectFilter } from '../project-filter.ts';
import { readText } from '../read-text.ts';
import { findSession } from '../service/find-session.ts';
import { withConnection } from '../service/with-connection.ts';
import { commandLine, quote } from '../terminal/command-line.ts';
import { type TimeFormat, timeFormat } from '../terminal/format.ts';
import { block, joinDetails, table } from '../terminal/layout.ts';
import { paint, print, printJson, tell } from '../terminal/output.ts';

function stateOf({ scope, project, pinned, retiredAt }: Fact): string {
  return joinDetails([project ?? scope, pinned && 'pinned', retiredAt && 'retired']);
}

function renderFact(fact: Fact, time: TimeFormat, flags: CommonFlags): string {
  const versions = fact.versions
    .toReversed()
    .flatMap(({ text, reason, sessionId, messageId, createdAt }, age) => [
      ...(age > 0 ? [paint('dim', `Before, from ${time(createdAt)}:`)] : []),
      block(text),
      ...(reason ? [block(`Reason: ${reason}`)] : []),
      ...(sessionId
        ? [paint('dim', `  ${commandLine('show', flags, { from: messageId ?? undefined }, sessionId)}`)]
        : []),
    ]);
  const outdates = fact.outdates.flatMap(({ kind, id, quote }) => [
    paint('dim', `Outdated in ${joinDetails([`${kind} ${id}`])}:`),
    block(quote, '  ┆ '),
  ]);
  const details = joinDetails([fact.kind, stateOf(fact), time(fact.createdAt)]);
  return [`${paint('bold', fact.id)} ${details}`, ...versions, ...outdates].join('\n');
}

interface FactFlags extends CommonFlags, Pick<FactInput, 'kind' | 'reason' | 'scope' | 'project'> {
  session?: string;
  message?: string;
  pin?: boolean;
}

/** Makes a request that gives a fact, and prints it. */
function withFact(flags: CommonFlags, request: (client: Client) => Promise<Fact>, create = false): Promise<void> {
  return withConnection(
    flags,
    async (connection) => {
      const fact = await connection.call(request);
      if (flags.json) printJson(fact);
      else print(renderFact(fact, timeFormat(connection.settings.timeZone), flags));
    },
    { create },
  );
}

async function wordingOf(
  client: Client,
  words: string[],
  { reason, session, message }: FactFlags,
): Promise<Pick<FactInput, 'text' | 'reason' | 'sessionId' | 'messageId'>> {
  return {
    text: words.join(' '),
    reason,
    sessionId: session && (await findSession(client, session)),
    messageId: message,
  };
}

export function saveFact(words: string[], flags: FactFlags): Promise<void> {
  const { kind, scope, pin: pinned } = flags;
  const details = { kind, scope, pinned, project: flags.project && projectFilter(flags.project) };
  return withFact(
    flags,
    async (client) => client.saveFact({ ...(await wordingOf(client, words, flags)), ...details }),
    true,
  );
}

export function showFact(id: string, flags: CommonFlags): Promise<void> {
  return withFact(flags, (client) => client.getFact(id));
}

export function correctFact(id: string, words: string[], flags: FactFlags): Promise<void> {
  return withFact(flags, async (client) => client.correctFact(id, await wordingOf(client, words, flags)));
}

export function changeFact(id: string, changes: FactChanges, flags: CommonFlags): Promise<void> {
  return withFact(flags, (client) => client.changeFact(id, changes));
}

export function deleteFact(id: string, flags: CommonFlags): Promise<void> {
  return withConnection(flags, async (connection) => {
    await connection.call((client) => client.deleteFact(id, { wait: true }));
    tell(`Erased the fact ${id}.`);
  });
}

export function listFacts(flags: FactFlags & Partial<FactListQuery>): Promise<void> {
  return withConnection(flags, async (connection) => {
    const { kind, pinned, retired, limit, cursor, session, project } = flags;
    const page = await connection.call(async (client) => {
      const place = {
        sessionId: session && (await findSession(client, session)),
        project: project && projectFilter(project),
      };
      return client.listFacts({ kind, pinned, retired, limit, cursor, ...place });
    });
    if (flags.json) return printJson(page);
    if (page.facts.length === 0) return tell(`No such facts in the space "${connection.space}".`);
    print(
      table(
        ['ID', 'KIND', 'APPLIES IN', 'TEXT'],
        page.facts.map((fact) => [fact.id, fact.kind, stateOf(fact), fact.text]),
      ),
    );
    if (page.nextCursor) tell(`For more, add --cursor ${quote(page.nextCursor)}`);
  });
}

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
