import { Brain, CircleAlert, CornerDownRight, Paperclip, ScrollText, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { isObject } from '../../transcripts/input/json.ts';
import type { KnownPart } from '../../transcripts/types.ts';
import { LongText } from '../text/long-text.tsx';
import type { Finder } from '../text/ranges.ts';
import { Fold } from '../ui/fold.tsx';

const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value, null, 2));

/** One field a line, with strings as they are: JSON would escape a file's line breaks. */
function argumentsOf(input: unknown): string {
  if (!isObject(input)) return asText(input);
  return Object.entries(input)
    .map(([name, value]) => `${name}: ${asText(value)}`)
    .join('\n');
}

function folded(part: Exclude<KnownPart, { type: 'text' }>): { icon: ReactNode; name: string; text: string } {
  switch (part.type) {
    case 'tool-call':
      return { icon: <Wrench />, name: part.toolName, text: argumentsOf(part.input) };
    case 'tool-result':
      return part.isError
        ? { icon: <CircleAlert color="var(--bad)" />, name: 'Error', text: part.output }
        : { icon: <CornerDownRight />, name: 'Result', text: part.output };
    case 'reasoning':
      return { icon: <Brain />, name: 'Thinking', text: part.text };
    case 'context':
      return { icon: <ScrollText />, name: 'Injected context', text: part.text };
    case 'file':
      return { icon: <Paperclip />, name: part.name ?? part.mediaType ?? 'Attachment', text: part.text ?? '' };
  }
}

/** All but speech is folded, unless it holds a highlight. */
export function MessagePart({ part, find }: { part: KnownPart; find?: Finder }): ReactNode {
  if (part.type === 'text') return <LongText text={part.text} find={find} />;
  const { icon, name, text } = folded(part);
  const findHere = part.type === 'reasoning' || part.type === 'context' ? undefined : find;
  const label = (
    <>
      {icon}
      <b>{name}</b>
      <span className="preview">{text.slice(0, 160)}</span>
    </>
  );
  return (
    <Fold label={label} open={Boolean(findHere?.(text).length)}>
      <LongText text={text || 'No text.'} find={findHere} isCode={part.type !== 'reasoning'} />
    </Fold>
  );
}
