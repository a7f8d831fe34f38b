import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type OutdatedWords, outdatedWords } from '../../client/outdated-words.ts';
import { shorten } from '../../support/text.ts';
import { useRead } from '../service/queries.ts';
import { useAddress } from '../shell/address.ts';

/** Finds what no longer holds in a message or summary of the session or, with `text`, in that part of it. */
export function useOutdated(sessionId: string): (id: string, text?: string) => OutdatedWords[] {
  const { data = [] } = useRead(['outdated', sessionId], ({ client }, signal) =>
    outdatedWords(client, sessionId, signal),
  );
  return (id, text = '') =>
    data.filter(({ id: where, quote }) => where === id && (quote.includes(text) || text.includes(quote)));
}

export function Outdated({ words }: { words: OutdatedWords[] }): ReactNode {
  const { to } = useAddress();
  return words.map(({ quote, factId, now }) => (
    <div className="notice outdated" data-tone="warn" key={`${quote} ${factId}`}>
      <History />
      <span>
        <Link href={to('facts', { fact: factId })}>Outdated</Link>: <s>{shorten(quote, 300)}</s>{' '}
        {now ? `Now: ${shorten(now, 300)}` : 'It no longer holds.'}
      </span>
    </div>
  ));
}
