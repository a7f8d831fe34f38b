import { textPart } from './provider-parts.ts';
import { splitTags } from './readers/split-tags.ts';
import type { KnownPart } from './types.ts';

const INJECTED_TAGS = [
  'system-reminder',
  'environment_context',
  'environment_details',
  'user_instructions',
  'ide_opened_file',
  'ide_selection',
  'local-command-caveat',
  'local-command-stdout',
  'command-name',
  'command-message',
  'active_memory_plugin',
];
const INJECTED_START = /^(?:# AGENTS\.md instructions|\[Request interrupted)/;

/** Parts a user's turn into what the person typed and what their agent's harness added. */
export function splitInjected(text: string): KnownPart[] {
  if (INJECTED_START.test(text)) return textPart('context', text);
  return splitTags(text, [...INJECTED_TAGS, 'command-args']).flatMap(({ tag, inner }) =>
    textPart(tag && tag !== 'command-args' ? 'context' : 'text', inner),
  );
}
