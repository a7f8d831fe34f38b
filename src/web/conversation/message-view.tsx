import { memo, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { Message } from '../../client/index.ts';
import { providerParts } from '../../transcripts/provider-parts.ts';
import type { KnownPart } from '../../transcripts/types.ts';
import type { Finder } from '../text/ranges.ts';
import { capitalised, moment } from '../ui/format.ts';
import { MessagePart } from './message-part.tsx';

interface MessageViewProps {
  message: Message;
  /** The message's own address. */
  href: string;
  isTarget: boolean;
  find?: Finder;
}

function partsOf({ role, content }: Message): KnownPart[] {
  return providerParts(content).map((part, index) => {
    if (part.type === 'text' && role === 'tool') return { type: 'tool-result', output: part.text };
    // Only a reader's own file part has the extracted text.
    const given = content[index];
    return part.type === 'file' && typeof given === 'object' && typeof given.text === 'string'
      ? { ...part, text: given.text }
      : part;
  });
}

export const MessageView = memo(function MessageView({ message, href, isTarget, find }: MessageViewProps): ReactNode {
  const { role, name, createdAt } = message;
  const parts = partsOf(message);
  const speaks = parts.length === 0 || parts.some(({ type }) => type === 'text');
  return (
    <article className="message" data-role={speaks ? role : 'step'} aria-current={isTarget || undefined}>
      {speaks && (
        <header>
          <b>{name ?? capitalised(role ?? 'note')}</b>
          <Link href={href} title="Link to this message">
            {message.timeIsGuess ? 'Undated' : <time dateTime={createdAt}>{moment(createdAt)}</time>}
          </Link>
        </header>
      )}
      {parts.map((part, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a message's parts never move.
        <MessagePart key={index} part={part} find={find} />
      ))}
    </article>
  );
});
