import { TextInput } from '@mantine/core';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { Session } from '../../client/index.ts';
import { useAddress } from '../shell/address.ts';
import { count } from '../ui/format.ts';

export function RecallPanel({ session }: { session: Session }): ReactNode {
  const { to } = useAddress();
  return (
    <section className="stack tight" aria-label="Recall">
      <h2>Recall</h2>
      <p className="muted small">
        The archive holds {count(session.messageCount, 'message')} of this session. Compaction removes none of them, and
        searching adds nothing to the context.
      </p>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          navigate(to('search', { q: String(new FormData(event.currentTarget).get('q')), sessionId: session.id }));
        }}
      >
        <TextInput
          name="q"
          aria-label="Search this session"
          placeholder="Search this session"
          leftSection={<Search />}
        />
      </form>
    </section>
  );
}
