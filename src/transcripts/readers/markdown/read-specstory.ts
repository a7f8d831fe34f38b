import { splitInjected } from '../../injected-text.ts';
import type { FileTimes } from '../../input/file-times.ts';
import { speak, textPart, toolOutput } from '../../provider-parts.ts';
import type { KnownPart, Session, TranscriptEvent } from '../../types.ts';
import { splitTags } from '../split-tags.ts';
import { type MarkdownLine, textOf, titleOf, withoutRule } from './markdown-lines.ts';
import { type MarkdownReader, type Marker, readTurns } from './read-turns.ts';

interface Turn extends Marker {
  isUser: boolean;
  /** Written by or to a subagent. */
  sidechain: boolean;
  model?: string;
  time?: string;
}

const MARKER = /^_\*\*(User|Agent|Assistant)( - sidechain)?(?: \((.{0,200})\))?( - sidechain)?\*\*_$/i;
const SESSION = /<!-- [^<>\n]{0,60}?Session ([\w-]{8,100})(?: \(([^()\n]{1,60})\))?/i;
const COMPACTION = 'This session is being continued from a previous conversation';

function markerOf({ text, fenced }: MarkdownLine): Turn | undefined {
  const [, speaker, before, details = '', after] = (!fenced && MARKER.exec(text.trim())) || [];
  if (!speaker) return undefined;
  const isUser = speaker.toLowerCase() === 'user';
  // "claude-opus-4-6 2026-02-23 12:05:13Z", or Cursor's "model gpt-5, mode Agent".
  const [, model, time] = /^(?:(?:model )?([a-z][^\s,]*),?)?(?: mode \w+)? ?(.*)$/is.exec(details) ?? [];
  return { isUser, sidechain: !!(before ?? after), model: isUser ? undefined : model, time: isUser ? details : time };
}

function sessionOf(lines: MarkdownLine[], times: FileTimes): Session {
  const [, id, time] = SESSION.exec(textOf(lines)) ?? [];
  const title = titleOf(lines)
    ?.replace(/\(?\d{4}-\d\d-\d\d[ T][\d:Z+-]+\)?$/, '')
    .trim();
  // The id is the agent's. The prefix keeps this rendering from merging into the agent's own log.
  return { id: id && `specstory-${id}`, source: 'markdown', title: title || undefined, createdAt: times.read(time) };
}

function agentParts(text: string): KnownPart[] {
  return splitTags(text, ['think', 'tool-use', 'details']).flatMap(({ tag, attributes, inner }): KnownPart[] => {
    if (!tag) return textPart('text', inner);
    const stretches = splitTags(inner.replace(/^<details>|<\/details>$/g, ''), ['summary']);
    const label = stretches[1]?.inner ?? '';
    const body = stretches
      .filter((_, index) => index !== 1)
      .map((stretch) => stretch.inner)
      .join('\n')
      .trim();
    if (tag === 'think' || /^thought/i.test(label)) return textPart('reasoning', body);
    const toolName = /data-tool-name="([^"]+)"/.exec(attributes)?.[1] ?? /Tool use: \*\*([^*]+)/.exec(label)?.[1];
    // The arguments are rendered as prose above the output, so the first paragraph stands for them.
    const input = body.startsWith('```') ? label : body.split('\n\n', 1)[0];
    return [
      { type: 'tool-call', toolName: toolName ?? 'tool', input: toolOutput(input) },
      { type: 'tool-result', toolName, output: toolOutput(body) },
    ];
  });
}

function* readTurn(turn: Turn | undefined, lines: MarkdownLine[], times: FileTimes): Generator<TranscriptEvent> {
  if (!turn) return yield { type: 'session', session: sessionOf(lines, times) };
  const text = textOf(withoutRule(lines));
  const createdAt = times.read(turn.time);
  if (turn.isUser && text.startsWith(COMPACTION)) return yield { type: 'summary', summary: { text, createdAt } };
  const said = turn.isUser
    ? speak('user', turn.sidechain ? textPart('context', text) : splitInjected(text))
    : speak('assistant', agentParts(text));
  if (said) yield { type: 'message', message: { ...said, createdAt, model: turn.model } };
}

export function isSpecStory(lines: MarkdownLine[]): boolean {
  return lines.slice(0, 10).some(({ text }) => /^<!--.{0,40}SpecStory/i.test(text)) || lines.some(markerOf);
}

export const readSpecStory: MarkdownReader = (file, times) =>
  readTurns(file, { markerOf, readTurn: (turn, lines) => readTurn(turn, lines, times) });
