import { jsonSchema, type ToolSet, tool } from 'ai';
import type { Original } from '../summary/types.ts';
import { describeHistoryTools } from './definitions.ts';
import { runHistoryTool } from './run.ts';

/**
 * `history_read` and `history_grep` for the AI SDK, which runs them itself.
 *
 * @example
 * await generateText({ model, messages, tools: { ...myTools, ...historyTools(() => context.history()) } });
 */
export function historyTools(getHistory: () => Iterable<Original>): ToolSet {
  return Object.fromEntries(
    describeHistoryTools().map(({ name, description, schema }) => [
      name,
      tool({
        description,
        inputSchema: jsonSchema(schema),
        execute: (input) => runHistoryTool(name, input, getHistory()),
      }),
    ]),
  );
}
