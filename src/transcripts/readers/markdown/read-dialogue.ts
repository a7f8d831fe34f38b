import { isInMemoryPlace } from '../../file-names.ts';
import { userTurn } from '../../injected-text.ts';
import type { FileTimes } from '../../input/file-times.ts';
import { messageFrom, textParts } from '../../parts.ts';
import { toolOutput } from '../../provider-parts.ts';
import type { Role, TranscriptEvent } from '../../types.ts';
import type { TextReader } from '../format.ts';
import { type MarkdownLine, textOf, titleOf, withoutRule } from './markdown-lines.ts';
import { type MarkdownReader, type Marker, readTurns } from './read-turns.ts';

interface Turn extends Marker {
  role: Role;
  /** How the marker is written: a heading, bold or plain. */
  style: 'heading' | 'bold' | 'plain';
  time?: string;
}

const SPEAKERS: [Role, string][] = [
  ['user', 'user|human|you|me|prompt'],
  ['assistant', 'assistant|ai|agent|bot|chatgpt|claude|gemini|copilot|github copilot|cursor|response'],
  ['system', 'system'],
  ['tool', 'tool'],
];
const MARKER = new RegExp(
  [
    String.raw`^(?:\[(?<before>\d[^\]]{3,40})\] )?(?<heading>#{1,6} +)?(?<bold>\*\*|__)?`,
    String.raw`(?:\p{Extended_Pictographic}[\p{Extended_Pictographic}\u200d\ufe0f]{0,6} ?)?`,
    `(?:${SPEAKERS.map(([role, names]) => `(?<${role}>${names})`).join('|')})(?: said)?`,
    String.raw`(?:\*\*|__)?(?: [(\[](?<after>[^)\]]{1,60})[)\]])?(?:\*\*|__)?(?: ?(?<colon>[:：])(?:\*\*|__)?(?<rest>.*)|\s*)$`,
  ].join(''),
  'isu',
);

function parseMarker({ text, fenced }: MarkdownLine): Turn | undefined {
  const groups = fenced ? undefined : MARKER.exec(text)?.groups;
  const role = groups && SPEAKERS.find(([speaker]) => groups[speaker])?.[0];
  if (!role || !(groups.heading ?? groups.bold ?? groups.colon)) return undefined;
  const time = [groups.before, groups.after].find((detail) => /^\d|\d:\d\d|, \d{4}/.test(detail ?? ''));
  return { role, style: groups.heading ? 'heading' : groups.bold ? 'bold' : 'plain', rest: groups.rest, time };
}

const EXPORT_LINE = /^[-*_> ]{0,4}(?:exported|date|created|saved)(?: on| at)?[\s:*_]{1,6}([^\n]{6,80})/im;

/** The date in a line such as "Exported on 3/14/2026 at 09:15:00 CET". Noon stands in for its clock. */
function exportDate(preface: string, times: FileTimes): string | undefined {
  const written = EXPORT_LINE.exec(preface)?.[1] ?? '';
  const [, first, second, year] = /^(\d\d?)[/.](\d\d?)[/.](\d{4})/.exec(written) ?? [];
  // Of the two ways to read 3/4/2026, the later is taken, unless it is yet to come.
  const readings = year
    ? [`${year}-${first}-${second}`, `${year}-${second}-${first}`]
    : [/^.*?\d{4}(?:[-/.]\d\d?){0,2}/.exec(written)?.[0]];
  const dates = readings.flatMap((date) => times.peek(`${date} 12:00`) ?? []).sort();
  return dates.findLast((date) => Date.parse(date) <= Date.now()) ?? dates[0];
}

function saidBy(role: Role, text: string): ReturnType<typeof userTurn> {
  if (role === 'user') return userTurn(text);
  return messageFrom(
    role,
    role === 'tool' ? [{ type: 'tool-result', output: toolOutput(text) }] : textParts('text', text),
  );
}

/**
 * The reader for turns marked `## User`, `**User:**` or `Human:`, if the lines hold both roles. A file keeps to one
 * style, so a line in another, such as "User: root" in a reply, is no marker.
 */
function dialogueReader(sample: MarkdownLine[]): MarkdownReader | undefined {
  const turns = sample.flatMap((line) => parseMarker(line) ?? []);
  const has = (style: Turn['style'], role: Role): boolean =>
    turns.some((turn) => turn.style === style && turn.role === role);
  const style = [...new Set(turns.map((turn) => turn.style))].find(
    (each) => has(each, 'user') && has(each, 'assistant'),
  );
  if (!style) return undefined;

  return (file, times) =>
    readTurns<Turn>(file, {
      markerOf: (line) => [parseMarker(line)].find((turn) => turn?.style === style),
      *readTurn(turn, lines): Generator<TranscriptEvent> {
        const text = textOf(withoutRule(lines));
        const title = turn ? undefined : titleOf(lines);
        if (!turn)
          yield {
            type: 'session',
            session: { source: 'markdown', title, guessedAt: exportDate(text, times), rewritten: true },
          };
        const said = turn
          ? saidBy(turn.role, text)
          : messageFrom('system', textParts('context', title && !text.includes('\n') ? '' : text));
        if (said) yield { type: 'message', message: { ...said, createdAt: times.read(turn?.time) } };
      },
    });
}

export const dialogue: TextReader = {
  layout: 'text',
  read(file, { text, lines }, times) {
    // Notes quote dialogue. OpenClaw's repeat the end of a session, whose own log is the transcript.
    const quotesDialogue = isInMemoryPlace(file.name) || /^- \*\*Session Key\*\*:/m.test(text.slice(0, 1000));
    return quotesDialogue ? undefined : dialogueReader(lines)?.(file, times);
  },
};
