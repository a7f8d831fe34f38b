import { Button } from '@mantine/core';
import { useLocalStorage, useMediaQuery } from '@mantine/hooks';
import { ArrowDownToLine } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { Session } from '../../client/index.ts';
import { ContextGauge } from '../context/context-gauge.tsx';
import { ContextPanel } from '../context/context-panel.tsx';
import { useContextSize } from '../context/use-context-size.ts';
import { Conversation } from '../conversation/conversation.tsx';
import { useOutline } from '../conversation/use-messages.ts';
import { useRead } from '../service/queries.ts';
import { useAddress } from '../shell/address.ts';
import { findPassage } from '../text/ranges.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Heading } from '../ui/page.tsx';
import { Handovers } from './handovers.tsx';
import { RecallPanel } from './recall-panel.tsx';
import { SessionMeta } from './session-meta.tsx';
import { SummaryDrawer } from './summary-drawer.tsx';

/** The panel is open beside a wide conversation, and on request above a narrow one. */
function usePanel(): [boolean, (isOpen: boolean) => void] {
  const atOnce = { getInitialValueInEffect: false };
  const wide = useLocalStorage({ key: 'context-panel', defaultValue: true, ...atOnce });
  const narrow = useState(false);
  const [isOpen, setOpen] = useMediaQuery('(min-width: 1100px)', true, atOnce) ? wide : narrow;
  return [isOpen, setOpen];
}

function SessionView({ session }: { session: Session }): ReactNode {
  const { params, change } = useAddress();
  const { id, updatedAt, messageCount, summaries } = session;
  const version = [updatedAt, messageCount, summaries.map((summary) => summary.id)];
  const outline = useOutline({ id }, version);
  const size = useContextSize(session, version);
  const [isOpen, setOpen] = usePanel();
  const [jumps, setJumps] = useState(0);
  const find = useMemo(
    () => (params.terms || params.at ? findPassage(params.terms?.split(' ') ?? [], params.at) : undefined),
    [params.terms, params.at],
  );
  const target = useMemo(
    () => (params.message ? { messageId: params.message, find, jumps } : undefined),
    [params.message, find, jumps],
  );

  function jumpTo(message?: string): void {
    change({ message, terms: undefined, at: undefined, summary: undefined }, { replace: true });
    setJumps(jumps + 1);
  }

  return (
    <>
      <Heading
        title={session.title ?? session.derivedTitle ?? id}
        lead={<SessionMeta session={session} />}
        actions={
          <>
            <Button
              variant="default"
              leftSection={<ArrowDownToLine />}
              onClick={() => jumpTo(outline.data?.ids.at(-1))}
            >
              Latest
            </Button>
            <ContextGauge size={size.data} isOpen={isOpen} onToggle={() => setOpen(!isOpen)} />
          </>
        }
      />
      <div className="session">
        <div className="pane">
          <Loaded query={outline}>
            {(data) => <Conversation label="Conversation" thread={{ id }} outline={data} target={target} />}
          </Loaded>
        </div>
        {isOpen && (
          <aside>
            <Loaded query={size}>{(data) => <ContextPanel session={session} size={data} onJump={jumpTo} />}</Loaded>
            <RecallPanel session={session} />
            <Handovers sessionId={id} />
          </aside>
        )}
      </div>
      <SummaryDrawer session={session} find={find} onJump={jumpTo} />
    </>
  );
}

export function SessionPage(): ReactNode {
  const { id = '' } = useAddress().params;
  const session = useRead(['session', id], ({ client }) => client.getSession(id, { limit: 1 }), {
    refetchInterval: 10_000,
  });
  return (
    <div className="workspace">
      <Loaded query={session}>{(data) => <SessionView session={data} />}</Loaded>
    </div>
  );
}
