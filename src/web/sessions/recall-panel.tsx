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
        Separate from the context: {count(session.messageCount, 'message')} in the archive, whatever is compacted.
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
