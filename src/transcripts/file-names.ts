// What a file's path says about it. The command and the dashboard choose a folder's files by these rules.

const SIDE_FILES = [
  // OpenClaw's traces, checkpoints and backups repeat the transcript beside them.
  /\.trajectory(?:\.jsonl|-path\.json)/,
  /\.checkpoint\..+\.jsonl/,
  /\.bak(?:$|[.-])/,
  /\.(?:lock|tmp)$/,
  /\.(?:sqlite|db)-(?:wal|shm|journal)$/,
  // Indexes, prompt histories and subagents' metadata.
  /^(?:sessions|sessions-index|logs)\.json$/,
  /^(?:history|session_index)\.jsonl$/,
  /\.meta\.json$/,
  // Claude Code's request for a summary, which the session's own log holds too.
  /^agent-acompact-.+\.jsonl$/,
  // Gemini CLI's half-written and unreadable files, and its project marker.
  /\.(?:tmp|unreadable)-/,
  /^\.project_root$/,
  // What Cline and Roo Code keep beside a task's messages.
  /^(?:ui_messages|task_metadata|context_history|history_item)\.json$/,
];

/** Claude Code's long tool output, and its record of model calls, which looks like a subagent's log. */
const SIDE_FOLDER = /[\\/][\da-f-]{36}[\\/]tool-results[\\/]|(?:^|[\\/])subagents[\\/]model-calls[\\/]/;

/** Whether agents keep this file beside their transcripts, so that a folder walk passes over it in silence. */
export function isAgentSideFile(path: string): boolean {
  const name = path.split(/[\\/]/).at(-1) ?? '';
  return SIDE_FILES.some((pattern) => pattern.test(name)) || SIDE_FOLDER.test(path);
}

export const SKIPPED_FOLDERS = new Set(['.git', 'node_modules']);
/** OpenClaw renames a finished session to `.jsonl.reset.<time>` or `.jsonl.deleted.<time>`. */
const TRANSCRIPT_NAME =
  /\.(?:jsonl(?:\..+)?|ndjson|json|traj|md|markdown|zip|gz|zst|sqlite)$|opencode[\w.-]{0,80}\.db$/i;
/** Google Drive keeps AI Studio's prompts in this folder, with no extension, beside their attachments. */
export const AI_STUDIO_PROMPT = /(?:^|[\\/])Google AI Studio[\\/][^\\/]+$(?<!\.\w{2,4})/;

/** Whether a file that was found in a folder is worth opening. */
export function mayBeTranscript(path: string): boolean {
  return (TRANSCRIPT_NAME.test(path) || AI_STUDIO_PROMPT.test(path)) && !isAgentSideFile(path);
}

export const MARKDOWN_NAME = /\.(?:md|markdown)$/i;
export const DATED_NAME = /(?:^|[\\/])(\d{4})[-_.](\d\d)[-_.](\d\d)(?!\d)[^\\/]*$/;

/** The places where agents keep memory: MEMORY.md, memory/ and its month or topic folders, and agent-memory/. */
export function isInMemoryPlace(path: string): boolean {
  const [name = '', ...folders] = path.toLowerCase().split(/[\\/]/).reverse();
  const inFolder = folders.slice(0, 2).some((folder) => /^(?:memory|agent-memory(?:-local)?)$/.test(folder));
  return MARKDOWN_NAME.test(name) && (name.startsWith('memory.') || (inFolder && !name.startsWith('readme.')));
}

/** Whether the path alone marks a file as a memory note, unlike a README. */
export function isMemoryNoteName(path: string): boolean {
  return isInMemoryPlace(path) || (MARKDOWN_NAME.test(path) && DATED_NAME.test(path));
}
