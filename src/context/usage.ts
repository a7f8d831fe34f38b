import { isObject } from '../transcripts/input/json.ts';
import { messageText } from '../transcripts/message-text.ts';
import type { Content } from '../transcripts/types.ts';
import type { Calibration } from './calibration.ts';
import { type Counted, counted, type History, sumTokens } from './history.ts';
import type { ContextRequest, ContextUsage } from './types.ts';
import type { View } from './view.ts';

type Breakdown = ContextUsage['breakdown'];
export type FixedTokens = Pick<Breakdown, 'system' | 'tools'>;

export function fixedTokens({ head, counter }: History, { system, tools }: Partial<ContextRequest>): FixedTokens {
  return {
    system: sumTokens(head) + (system ? counter.system(system) : 0),
    tools: tools ? counter.tools(tools) : 0,
  };
}

function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : textOf(Object(content).content ?? '');
  const parts = content.map((part) => {
    const text = part?.type === 'context' ? part.text : part?.content;
    return typeof text === 'string' ? { type: 'text', text } : part;
  });
  return messageText({ role: null, content: parts.filter(Boolean) as Content }).speech;
}

/** Moves each injected file's tokens out of the part that holds its text. */
function splitOffInjected(
  parts: Breakdown,
  { head, counter, format }: History,
  shown: Counted[],
  { injectedFiles = [], system }: Partial<ContextRequest>,
): ContextUsage['injectedFiles'] {
  if (injectedFiles.length === 0) return [];
  const read = (raw: unknown): string => textOf(isObject(raw) ? format.asChatMessage(raw) : raw);
  const places = {
    system: [system, ...head.map(({ raw }) => raw)].map(read),
    history: shown.filter(({ toolResults }) => toolResults === 0).map(({ raw }) => read(raw)),
  };
  return injectedFiles.map(({ label, text }) => {
    const place = (['system', 'history'] as const).find((name) =>
      places[name].some((held) => held.includes(text.trim())),
    );
    const tokens = place ? Math.min(counter.text(text), parts[place]) : 0;
    if (place) parts[place] -= tokens;
    parts.injected += tokens;
    return { label, tokens };
  });
}

export function usageOf(
  history: History,
  view: View,
  request: Partial<ContextRequest>,
  { fixed, window, calibration }: { fixed: FixedTokens; window: number; calibration: Calibration },
): ContextUsage {
  const shown = view.tail.flatMap((message) => message ?? []);
  const toolResults = shown.reduce((sum, message) => sum + message.toolResults, 0);
  const rules = view.rules?.text ? [counted(history, history.format.textMessage('user', view.rules.text))] : [];
  const parts: Breakdown = {
    ...fixed,
    injected: 0,
    summary: sumTokens(view.summary) - sumTokens(rules),
    history: sumTokens([...rules, ...shown]) - toolResults - (view.reminders?.tokens ?? 0) + history.counter.perRequest,
    toolResults,
    ...(view.reminders && { reminders: view.reminders.tokens }),
  };
  const files = splitOffInjected(parts, history, [...rules, ...shown], request);
  const estimate = Object.values(parts).reduce((sum, part) => sum + part, 0);
  const tokens = calibration.toProvider(estimate);
  const scale = tokens / (estimate || 1);
  // Rounding the running total, not each part, keeps the sum exact.
  let running = 0;
  const scaled = Object.entries(parts).map(([name, part]) => {
    const before = Math.round(running * scale);
    running += part;
    return [name, Math.round(running * scale) - before];
  });
  return {
    tokens,
    window,
    percent: percentOf(tokens, window),
    breakdown: Object.fromEntries(scaled),
    injectedFiles: files.map((file) => ({ ...file, tokens: Math.round(file.tokens * scale) })),
    corrected: calibration.isActive,
  };
}

export function describeUsage({ tokens, window, breakdown }: ContextUsage): string {
  const { system, injected, tools, summary, history, toolResults, reminders } = breakdown;
  return (
    `The request takes ${tokens} tokens, and the window holds ${window}: system prompt ${system}, injected files ` +
    `${injected}, tool schemas ${tools}, summary ${summary}, history ${history}, tool results ${toolResults}` +
    `${reminders ? `, reminders ${reminders}` : ''}.`
  );
}

export function percentOf(tokens: number, window: number): number {
  return Math.round((tokens / window) * 1000) / 10;
}
