// What the providers demand of a message list. It shares no code with src/, so that it can judge it.

// biome-ignore lint/suspicious/noExplicitAny: the lists under test may have any shape.
export type Json = any;

const MAX_BREAKPOINTS = 4;

export const partsOf = (message: Json): Json[] =>
  typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : (message.content ?? []);

const ofType = (message: Json, type: string) => partsOf(message).filter((part) => part?.type === type);

function* openaiFaults(messages: Json[]) {
  let awaited = new Set<string>();
  const unanswered = () =>
    `An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. The following tool_call_ids did not have response messages: ${[...awaited].join(', ')}`;
  for (const [index, { role, content, tool_calls, tool_call_id, function_call }] of messages.entries()) {
    if (!['system', 'developer', 'user', 'assistant', 'tool', 'function'].includes(role)) {
      yield `Invalid value for 'messages[${index}].role': '${role}'.`;
    }
    if (content == null && !tool_calls && !function_call) yield `Invalid value for 'messages[${index}].content': null.`;
    if (content?.length === 0 && Array.isArray(content)) yield `Invalid 'messages[${index}].content': empty array.`;
    if (tool_calls?.length === 0) yield `Invalid 'messages[${index}].tool_calls': empty array.`;
    if (role === 'tool') {
      if (awaited.delete(tool_call_id)) continue;
      yield `messages[${index}]: messages with role 'tool' must be a response to a preceeding message with 'tool_calls'.`;
    }
    if (awaited.size > 0) yield unanswered();
    awaited = new Set((tool_calls ?? []).map((call: Json) => call.id));
  }
  if (awaited.size > 0) yield unanswered();
}

/** Anthropic's limit counts the marks of tools, system prompt and messages together. */
export function tooManyBreakpoints(blocks: Json[]) {
  const nested = blocks.flatMap((block) => (Array.isArray(block.content) ? block.content : []));
  const found = [...blocks, ...nested].filter((block) => block.cache_control).length;
  if (found <= MAX_BREAKPOINTS) return undefined;
  return `A maximum of ${MAX_BREAKPOINTS} blocks with cache_control may be provided. Found ${found}.`;
}

function* anthropicFaults(messages: Json[]) {
  if (messages[0].role !== 'user') yield 'messages: first message must use the "user" role';
  const usedIds = new Set<string>();
  let awaited = new Set<string>();
  const unanswered = (index: number) =>
    `messages.${index}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${[...awaited].join(', ')}. Each \`tool_use\` block must have a corresponding \`tool_result\` block in the next message.`;
  for (const [index, message] of messages.entries()) {
    const at = `messages.${index}`;
    const parts = partsOf(message);
    if (!['user', 'assistant', 'system'].includes(message.role)) yield `${at}: Unexpected role "${message.role}"`;
    if (message.content.length === 0) {
      if (message.role === 'assistant' && index === messages.length - 1) continue;
      yield `${at}: all messages must have non-empty content except for the optional final assistant message`;
    }
    const inResults = ofType(message, 'tool_result').flatMap(({ content }) => (Array.isArray(content) ? content : []));
    if ([...parts, ...inResults].some((part) => part.type === 'text' && part.text.trim() === '')) {
      yield `${at}: text content blocks must contain non-whitespace text`;
    }
    for (const [place, result] of ofType(message, 'tool_result').entries()) {
      if (message.role !== 'user') yield `${at}: \`tool_result\` blocks can only be in \`user\` messages`;
      if (parts[place] !== result) yield `${at}: \`tool_result\` blocks must come first in the content`;
      if (awaited.delete(result.tool_use_id)) continue;
      yield `${at}: unexpected \`tool_use_id\` found in \`tool_result\` blocks: ${result.tool_use_id}. Each \`tool_result\` block must have a corresponding \`tool_use\` block in the previous message.`;
    }
    if (awaited.size > 0) yield unanswered(index - 1);
    awaited = new Set();
    for (const { id, input } of ofType(message, 'tool_use')) {
      if (message.role !== 'assistant') yield `${at}: \`tool_use\` blocks can only be in \`assistant\` messages`;
      if (input?.constructor !== Object) yield `${at}: tool_use.input: Input should be a valid dictionary`;
      if (usedIds.has(id)) yield `${at}: \`tool_use\` ids must be unique`;
      usedIds.add(id);
      awaited.add(id);
    }
  }
  if (awaited.size > 0) yield unanswered(messages.length - 1);
  yield tooManyBreakpoints(messages.flatMap(partsOf));
}

function* aiSdkFaults(messages: Json[]) {
  const awaited = new Set<string>();
  const answerable = new Set<string>();
  const callOfApproval = new Map<string, string>();
  const unanswered = () => `Tool results are missing for tool calls ${[...awaited].join(', ')}.`;
  for (const [index, message] of messages.entries()) {
    const { role, content } = message;
    const at = `messages.${index}`;
    if (!['system', 'user', 'assistant', 'tool'].includes(role)) yield `${at}: unknown role "${role}"`;
    if (role === 'system' && typeof content !== 'string') yield `${at}: a system message holds a string`;
    if (role === 'tool' && !Array.isArray(content)) yield `${at}: a tool message holds a list`;
    if ((role === 'user' || role === 'system') && awaited.size > 0) yield unanswered();
    for (const { type, toolCallId, approvalId, providerExecuted } of partsOf(message)) {
      if (type === 'tool-call') {
        answerable.add(toolCallId);
        if (!providerExecuted) awaited.add(toolCallId);
      } else if (type === 'tool-result') {
        if (!answerable.delete(toolCallId)) yield `${at}: the result ${toolCallId} has no call`;
        awaited.delete(toolCallId);
      } else if (type === 'tool-approval-request') {
        if (!answerable.has(toolCallId)) yield `${at}: the approval request ${approvalId} has no call`;
        callOfApproval.set(approvalId, toolCallId);
      } else if (type === 'tool-approval-response') {
        if (!callOfApproval.has(approvalId)) yield `${at}: the approval ${approvalId} has no request`;
        awaited.delete(callOfApproval.get(approvalId) ?? '');
      }
    }
  }
  if (awaited.size > 0) yield unanswered();
}

const faultsOf = { openai: openaiFaults, anthropic: anthropicFaults, 'ai-sdk': aiSdkFaults };

/** The first rule that the list breaks as a request to a model. A last call without its result breaks one too. */
export function brokenRule(format: keyof typeof faultsOf, messages: readonly unknown[]): string | undefined {
  if (messages.length === 0) return 'messages: at least one message is required';
  for (const fault of faultsOf[format]([...messages])) if (fault) return fault;
  return undefined;
}
