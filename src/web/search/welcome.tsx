import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useRead } from '../service/queries.ts';
import { useViewer } from '../service/viewer.tsx';
import { useAddress } from '../shell/address.ts';
import { Command, useCommandLine } from '../ui/command.tsx';
import { Empty } from '../ui/page.tsx';

/** What a space without sessions shows. */
export function Welcome(): ReactNode {
  const { space, to } = useAddress();
  const spaces = useRead(['status'], ({ client }) => client.status()).data?.spaces ?? [];
  const others = spaces.filter((each) => each.sessions > 0 && each.space !== space).slice(0, 8);
  const [{ readOnly, command }, commandLine] = [useViewer(), useCommandLine()];
  if (readOnly) return <Empty title={`Nothing is remembered in “${space}” yet`}>This key may only read.</Empty>;
  return (
    <section className="card welcome stack">
      <h2>Nothing is remembered here yet</h2>
      {!command && (
        <p className="muted">
          Your space is “{space}”. The commands below need Threadkeep installed, and your key in{' '}
          <code>THREADKEEP_API_KEY</code>.
        </p>
      )}
      <ol>
        <li>
          <b>Bring in your history</b>
          <p className="muted">This finds the logs of Claude Code, Codex, Gemini CLI and others on your machine.</p>
          <Command>{commandLine(['import'])}</Command>
          <Button component={Link} href={to('import')} variant="light">
            Or drop files here, such as a ChatGPT export
          </Button>
        </li>
        <li>
          <b>Give your agents the memory</b>
          <p className="muted">It shows each change to their settings before it makes it.</p>
          <Command>{commandLine(['setup'])}</Command>
        </li>
        <li>
          <b>Ask, and check</b>
          <p className="muted">Search in your own words, and audit what each compaction kept of the originals.</p>
        </li>
      </ol>
      {others.length > 0 && (
        <p className="row muted">
          Other spaces hold sessions:
          {others.map((other) => (
            <Link key={other.space} href={to('sessions', { space: other.space })}>
              {other.space}
            </Link>
          ))}
        </p>
      )}
    </section>
  );
}
