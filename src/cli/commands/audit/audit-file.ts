import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { auditSummary } from '../../../audit/audit-summary.ts';
import { auditConversation } from '../../../features/audits/audit-conversation.ts';
import { auditLimits, withinLimits } from '../../../features/audits/audit-limits.ts';
import { type AuditOptions, auditTools } from '../../../features/audits/audit-tools.ts';
import { presentAudit } from '../../../features/audits/present-audit.ts';
import {
  type Conversation,
  PLAIN_SOURCE,
  plainSource,
  readConversations,
} from '../../../features/audits/read-conversations.ts';
import type { Audit, SessionAudit } from '../../../features/audits/schemas.ts';
import { withAuditModels } from '../../../features/audits/with-audit-models.ts';
import { maskSecrets } from '../../../masking/mask-secrets.ts';
import type { Settings } from '../../../store/settings.ts';
import { Problem } from '../../../support/problem.ts';
import { NotATranscript } from '../../../transcripts/read-transcript.ts';
import type { CommonFlags } from '../../flags.ts';
import { settingsOf } from '../../settings-of.ts';
import { showDownload } from '../../terminal/download-progress.ts';
import { tell, warn } from '../../terminal/output.ts';

export interface AuditFileFlags extends CommonFlags {
  summary?: string;
  session?: string;
  judge?: boolean;
}

const NAMED_MATCHES = 5;
const MOST_BYTES_PER_CHARACTER = 3;

async function sizeOf(path: string): Promise<number> {
  const info = await stat(path).catch((error) => {
    throw error.code === 'ENOENT' ? new Problem(404, `There is no file ${path}.`) : error;
  });
  if (!info.isFile()) throw new Problem(422, `${path} is a folder or a pipe. Name a file.`);
  return info.size;
}

async function readText(path: string, { maskSecrets: masks }: Settings): Promise<string> {
  if (path !== '-' && (await sizeOf(path)) > auditLimits.sourceLength * MOST_BYTES_PER_CHARACTER) {
    throw new Problem(413, `${path} is too large to audit as a text.`);
  }
  const text = new TextDecoder().decode(await (path === '-' ? buffer(process.stdin) : readFile(path)));
  const name = path === '-' ? 'Standard input' : path;
  if (/[\0\ufffd]/.test(text)) throw new Problem(422, `${name} is not UTF-8 text. Save it as UTF-8.`);
  if (text.trim() === '') throw new Problem(422, `${name} is empty.`);
  const lines = stripVTControlCharacters(text).replace(/\r\n?/g, '\n');
  return masks ? maskSecrets(lines) : lines;
}

/** The conversations that pass `isWanted`; with `--session`, the one that it names. */
async function chosen(
  path: string,
  settings: Settings,
  start: string | undefined,
  isWanted: (conversation: Conversation) => boolean,
): Promise<Conversation[]> {
  const found: Conversation[] = [];
  for await (const conversation of readConversations(path, settings, warn)) {
    if (conversation.id === start) return [conversation];
    if (conversation.id.startsWith(start ?? '') && isWanted(conversation)) found.push(conversation);
  }
  if (start && found.length === 0) throw new Problem(404, `${path} has nothing to audit in a session "${start}".`);
  return found;
}

async function readSource(path: string, settings: Settings, session: string | undefined): Promise<Conversation> {
  const found = await chosen(path, settings, session, ({ messages }) => messages.length > 0).catch(async (error) => {
    if (!(error instanceof NotATranscript)) throw error;
    const text = await readText(path, settings);
    // Read as prose, a damaged transcript would give verdicts that look right and are not.
    if (/^\s*(?:\[\s*)?\{\s*"/.test(text)) throw error;
    return [plainSource(text)];
  });
  const [source] = found;
  if (!source) throw new Problem(422, `${path} holds no messages.`);
  if (source.id === PLAIN_SOURCE) tell(`${path} is no transcript, so it is read as one plain text.`);
  if (found.length === 1) return source;
  const named = found.slice(0, NAMED_MATCHES).map(({ id }) => id);
  throw new Problem(409, `${path} holds ${found.length} sessions, such as ${named.join(', ')}. Name one: --session ID`);
}

/** Audits in this process, with no data folder. */
export async function auditFile(
  path: string,
  flags: AuditFileFlags,
  onProgress: (share: number) => void,
): Promise<Audit | SessionAudit> {
  const settings = settingsOf(flags);
  await sizeOf(path);
  const optionsFor = (index: number, count: number): AuditOptions => ({
    judge: flags.judge,
    onProgress: ({ done, total }) => onProgress((index + done / (total || 1)) / count),
  });
  if (flags.summary !== undefined) {
    if (flags.summary === '-' && process.stdin.isTTY) tell('Type or paste the summary, then press Ctrl-D.');
    const summary = await readText(flags.summary, settings);
    const source = await readSource(path, settings, flags.session);
    const messages = await withinLimits(source.messages, summary);
    return withAuditModels(settings, showDownload, async (models) =>
      presentAudit(
        await auditSummary(messages, summary, {
          ...auditTools(models, optionsFor(0, 1)),
          originalsIncomplete: source.incomplete,
        }),
      ),
    );
  }
  const conversations = await chosen(path, settings, flags.session, ({ summaries }) => summaries.length > 0);
  return withAuditModels(settings, showDownload, async (models) => {
    const parts: SessionAudit[] = [];
    for (const [index, conversation] of conversations.entries()) {
      parts.push(await auditConversation(models, conversation, optionsFor(index, conversations.length)));
    }
    return {
      faithful: parts.every(({ faithful }) => faithful),
      audits: parts.flatMap(({ audits }) => audits),
      skipped: parts.flatMap(({ skipped }) => skipped),
      chain: parts.flatMap(({ chain }) => chain),
      moreLosses: parts.reduce((sum, { moreLosses }) => sum + moreLosses, 0),
    };
  });
}
