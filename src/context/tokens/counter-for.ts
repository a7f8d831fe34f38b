import QuickLRU from 'quick-lru';
import { hashText } from '../../support/hash.ts';
import { lazy } from '../../support/lazy.ts';
import { isObject } from '../../transcripts/input/json.ts';
import type { FormatName } from '../formats/format.ts';
import { formats } from '../formats/formats.ts';
import { countTools } from './count-tools.ts';
import type { TokenCounter } from './counter.ts';
import { MessageCounter, sum } from './message-counter.ts';
import { rulesFor } from './model-rules.ts';

/** The start of the reply. */
const PER_REQUEST = 3;

/** A system prompt and tools come again on every turn. */
const counts = new QuickLRU<string, number>({ maxSize: 1000 });

/** The tokenizer and the AI SDK are slow to load, and most commands count nothing. */
const slowModules = lazy(() => Promise.all([import('../../text/tokens.ts'), import('./tool-definitions.ts')]));

export async function counterFor(format: FormatName, model: string | undefined): Promise<TokenCounter> {
  const [{ encodings }, { toolDefinitions }] = await slowModules();
  const rules = rulesFor(format, model);
  const text = await encodings[rules.encoding]();
  const { asChatMessage } = formats[format];
  const messages = new MessageCounter(rules, text);

  function cached<Value>(kind: string, value: Value, count: (value: Value) => number): number {
    const key = `${format} ${rules.name} ${kind} ${hashText(JSON.stringify(value))}`;
    const tokens = counts.get(key) ?? count(value);
    counts.set(key, tokens);
    return tokens;
  }

  /** A string or a list of blocks is one message. The AI SDK also takes whole system messages. */
  function countSystem(system: unknown): number {
    const items = [system].flat().map((item) => (isObject(item) ? asChatMessage(item) : {}));
    const list = items.every((item) => 'role' in item) ? items : [{ role: 'system', content: system }];
    return sum(list, (message) => messages.message(message).tokens);
  }

  return {
    name: `${format} ${rules.name}`,
    perRequest: PER_REQUEST,
    text,
    encoding: rules.encoding,
    message: (message) => messages.message(asChatMessage(message)),
    system: (system) => (system ? cached('system', system, countSystem) : 0),
    tools: (tools) => cached('tools', toolDefinitions(tools), (list) => countTools(list, rules, text)),
  };
}
