import { AI_STUDIO_PROMPT } from '../../transcripts/file-names.ts';

/** OpenClaw renames finished sessions to `.jsonl.reset.<time>`, `.jsonl.deleted.<time>` or `.jsonl.imported-<time>`. */
const TRANSCRIPT =
  /\.(?:json|jsonl|ndjson|md|markdown|jsonl\.(?:reset|deleted|imported)[.-][^/]{1,40})(?:\.gz|\.zst)?$/i;
export const INNER_ZIP = /\.zip$/i;
const JUNK = /(?:^|\/)(?:__MACOSX\/|node_modules\/|\.git\/|\._)/;
/** OpenClaw's and Claude Code's records that repeat the transcript beside them. */
const AGENT_COPY =
  /(?:\.trajectory|\.checkpoint\.[^/]{1,80}|agent-acompact-[^/]{1,80})\.jsonl$|subagents\/model-calls\//i;
const EXPORTED_CONVERSATIONS = /^conversations(?:-\d+)?\.json$/i;

/** What exports and agents keep beside their conversations. */
const SIDE_FILES = new Set([
  'applet_access_history.json',
  'auth.json',
  '.credentials.json',
  'export_manifest.json',
  'group_chats.json',
  'memories.json',
  'message_feedback.json',
  'model_comparisons.json',
  'prod-mc-auth-mgmt-api.json',
  'prod-mc-billing.json',
  'projects.json',
  'sessions-index.json',
  'sessions.json',
  'settings.json',
  'shared_conversations.json',
  'shopping.json',
  'sora.json',
  'user.json',
  'user_settings.json',
  'users.json',
]);
/** Files that the user uploaded to ChatGPT, and Claude.ai's projects. */
const EXPORT_ATTACHMENT = /(?:^|\/)(?:file[-_][^/]{1,300}|projects\/[^/]{1,300}\.json)$/;

const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The entries of a ZIP that could be transcripts, or ZIPs of them. Their content decides later. */
export function likelyTranscripts<Entry extends { path: string }>(entries: Entry[]): Entry[] {
  const isExport = entries.some(({ path }) => EXPORTED_CONVERSATIONS.test(baseName(path)));
  return entries.filter(
    ({ path }) =>
      (TRANSCRIPT.test(path) || INNER_ZIP.test(path) || AI_STUDIO_PROMPT.test(path)) &&
      !JUNK.test(path) &&
      !AGENT_COPY.test(path) &&
      !SIDE_FILES.has(baseName(path).toLowerCase()) &&
      !(isExport && EXPORT_ATTACHMENT.test(path)),
  );
}
