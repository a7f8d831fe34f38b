import { asString, isObject } from '../input/json.ts';
import { type IdentifiedMessage, partsOfType, spokenText } from './statement.ts';

const USES = ['mentioned', 'read', 'changed'] as const;
type Use = (typeof USES)[number];

export interface TouchedFile {
  path: string;
  /** The most that was done with it. */
  use: Use;
  /** The last message that names it, and its index. */
  messageId: string;
  position: number;
  mentions: number;
}

const PATH_FIELD = /^(?:(?:absolute|relative|target|notebook|new|old)_?)?(?:file_?(?:path|name)?|path)s?$/i;
const COMMAND_FIELD = /^(?:cmd|command|script|code|input|patch)$/i;
const CHANGING_TOOL = /write|edit|creat|replace|patch|insert|delet|remov|renam|move|append|save/i;
const SEARCHING_TOOL = /grep|glob|search|find|list|^ls$/i;
const PATCHED = /(?:\*\*\* (?:(?:Add|Update|Delete) File|Move to): |^\+\+\+ b\/)((?:(?!\\n)[^\n\r"]){1,400})/gm;
const CHANGING_COMMAND = /^\s*(?:sudo )?(?:(?:git )?(?:rm|mv)|touch|tee|(?:sed|perl) -\w*i|gofmt -w)\b/;
const QUOTED = /'[^']{0,2000}'|"[^"]{0,2000}"/g;
/** A command inside code that calls the shell tool. */
const EMBEDDED = /\b(?:cmd|command)"?: ?"((?:[^"\\\n]|\\.){1,4000})"/g;
const HEREDOC = /<<-? ?['"]?(\w{1,30})['"]?(?=\s)/;
const PATH_CHARACTERS = /[\p{L}\p{N}_@~+.\-/\\:*$]+/gu;
const EXTENSIONS = new Set(
  `c cc cfg conf cpp cs css csv dart docx env ex go gradle h hpp html ini ipynb java jpg js json jsonl jsx kt lock log
  lua md mdx mjs mod pdf php png pptx proto py rb rs scala scss sh sql svelte svg swift tex tf toml ts tsv tsx txt vue
  xlsx xml yaml yml zig`.split(/\s+/),
);
const NOT_A_FILE =
  /[*$]|:\/\/|^\/dev\/|^www\.|^[\w-]+\.(?:com|org|io|net|dev)\/|^(?:node|next|vue|chart|express|react|three|d3)\.js$|^(?:console|process|math|res|response)\./i;

function asPath(word: string): string | undefined {
  if (word.length > 400 || !/[./]/.test(word)) return undefined;
  const path = word
    .replace(/[.:]+$/, '')
    .replace(/:\d[\d:-]*$/, '')
    .replace(/^(?:@|\.\/)+/, '');
  const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  const extension = /\.([a-z][a-z\d]{0,7})$/.exec(name)?.[1];
  const isKnown = extension ? EXTENSIONS.has(extension) && name !== `.${extension}` : false;
  const isFile =
    isKnown ||
    /^(?:Makefile|Dockerfile|\.env|\.gitignore)$/.test(name) ||
    (extension && /^[~/]/.test(path) && path.lastIndexOf('/') > 0);
  return isFile && !NOT_A_FILE.test(path) && !path.includes(':', 2) ? path : undefined;
}

function pathsIn(text: string): string[] {
  // Chinese prose touches a path on both sides.
  const spaced = text.replace(/(?<![/\\\p{sc=Han}])\p{sc=Han}+(?![\p{sc=Han}/\\]|\.[a-z])/gu, ' ');
  return (spaced.match(PATH_CHARACTERS) ?? []).flatMap((word) => asPath(word) ?? []);
}

/** A quoted argument is a path, or else a script, pattern or message whose paths were not touched. */
function withoutScript(quoted: string): string {
  return /^.[^\s|;&>]*$/.test(quoted) && !/^.s\W/.test(quoted) ? quoted : '';
}

function* inCommand(command: string): Generator<[string, Use]> {
  const patched = Array.from(command.matchAll(PATCHED), ([, path = '']) => path.trim());
  for (const path of patched) yield [path, 'changed'];
  if (patched.length > 0) return;
  const embedded = Array.from(command.matchAll(EMBEDDED), ([, inner = '']) =>
    inner.replaceAll('\\n', '\n').replaceAll('\\"', '"'),
  );
  let heredoc: string | undefined;
  for (const line of (embedded.join('\n') || command).split('\n')) {
    if (heredoc) {
      if (line.trim() === heredoc) heredoc = undefined;
      continue;
    }
    heredoc = HEREDOC.exec(line)?.[1];
    for (const step of line.replace(QUOTED, withoutScript).split(/&&|[;|]/)) {
      const [run = '', ...targets] = step.split(/(?<![=-])>/);
      for (const path of pathsIn(run)) yield [path, CHANGING_COMMAND.test(run) ? 'changed' : 'read'];
      for (const target of targets)
        for (const path of pathsIn(target.trim().split(' ', 1).join())) yield [path, 'changed'];
    }
  }
}

function* inCall(toolName: string, input: unknown): Generator<[string, Use]> {
  if (typeof input === 'string') yield* inCommand(input);
  if (!isObject(input)) return;
  // Some editors are one tool, whose command says what it does.
  const changes = CHANGING_TOOL.test(toolName) && input.command !== 'view';
  for (const [field, value] of Object.entries(input)) {
    const texts = [value].flat().flatMap((item) => asString(item) ?? []);
    if (COMMAND_FIELD.test(field)) yield* inCommand(texts.join(' '));
    if (!PATH_FIELD.test(field)) continue;
    for (const path of texts) {
      const mayBeFolder = !changes && (SEARCHING_TOOL.test(toolName) || field === 'path') && !/\.\w+$|file$/.test(path);
      if (!mayBeFolder && path.length <= 400 && !/[\r\n]/.test(path)) yield [path, changes ? 'changed' : 'read'];
    }
  }
}

function merge(into: TouchedFile, other: TouchedFile): void {
  if (USES.indexOf(other.use) > USES.indexOf(into.use)) into.use = other.use;
  if (other.position > into.position) Object.assign(into, { position: other.position, messageId: other.messageId });
  into.mentions += other.mentions;
}

/** Folds "src/a.ts" into "/repo/src/a.ts", where only one longer path ends so. */
function withoutShortForms(files: TouchedFile[]): TouchedFile[] {
  const byEnding = new Map<string, TouchedFile | 'several'>();
  const kept: TouchedFile[] = [];
  for (const file of files.toSorted((a, b) => b.path.length - a.path.length)) {
    const longer = byEnding.get(file.path);
    if (typeof longer === 'object') merge(longer, file);
    if (typeof longer === 'object' || (longer && file.use === 'mentioned')) continue;
    kept.push(file);
    for (const { index } of file.path.matchAll(/[/\\]/g)) {
      const ending = file.path.slice(index + 1);
      byEnding.set(ending, byEnding.has(ending) ? 'several' : file);
    }
  }
  return kept;
}

/** The files that tools changed, then those they read, then those that were only spoken of. Each kind latest first. */
export function findFiles(messages: IdentifiedMessage[]): TouchedFile[] {
  const files = new Map<string, TouchedFile>();
  for (const [position, message] of messages.entries()) {
    const named = pathsIn(spokenText(message)).map((path): [string, Use] => [path, 'mentioned']);
    const used = partsOfType(message, 'tool-call').flatMap(({ toolName, input }) => [...inCall(toolName, input)]);
    for (const [path, use] of [...named, ...used]) {
      const file = { path, use, position, messageId: message.id, mentions: 1 };
      const known = files.get(path);
      if (known) merge(known, file);
      else files.set(path, file);
    }
  }
  return withoutShortForms([...files.values()]).sort(
    (a, b) => USES.indexOf(b.use) - USES.indexOf(a.use) || b.position - a.position,
  );
}
