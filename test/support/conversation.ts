import type { Content, Message, Role } from '../../src/transcripts/types.ts';

type Turn = string | Message;

/** Messages with the ids m0, m1 and so on. A string is the user's. */
export const conversation = (...turns: Turn[]) =>
  turns.map((turn, index) => ({ ...(typeof turn === 'string' ? from('user', turn) : turn), id: `m${index}` }));

export const from = (role: Role, content: Content, name?: string): Message => ({ role, content, name });

export const assistant = (text: string) => from('assistant', text);

let calls = 0;

/** A call, and the message with its result. */
export function toolUse(toolName: string, input: unknown, output = 'ok', isError = false) {
  const toolCallId = `call-${++calls}`;
  return [
    from('assistant', [{ type: 'tool-call', toolCallId, toolName, input }]),
    from('tool', [{ type: 'tool-result', toolCallId, output, isError }]),
  ];
}
