import { Button, Drawer } from '@mantine/core';
import { Scale } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Session } from '../../client/index.ts';
import { Outdated, useOutdated } from '../conversation/outdated.tsx';
import { useAddress } from '../shell/address.ts';
import { Markdown } from '../text/markdown.tsx';
import type { Finder } from '../text/ranges.ts';
import { Notice } from '../ui/failure.tsx';
import { moment } from '../ui/format.ts';

interface SummaryDrawerProps {
  session: Session;
  find?: Finder;
  onJump: (messageId?: string) => void;
}

export function SummaryDrawer({ session, find, onJump }: SummaryDrawerProps): ReactNode {
  const { params, to, change } = useAddress();
  const summary = session.summaries.find(({ id }) => id === params.summary);
  const outdatedIn = useOutdated(session.id);
  const close = (): void => change({ summary: undefined }, { replace: true });
  return (
    <Drawer opened={!!params.summary} onClose={close} position="right" size={680} title="Compaction summary">
      {params.summary && !summary && <Notice>This session no longer has that summary.</Notice>}
      {summary && (
        <div className="stack">
          <div className="meta">
            <span>Written {moment(summary.createdAt)}</span>
            {summary.correctedAt && <span>Corrected {moment(summary.correctedAt)}</span>}
          </div>
          {summary.lastMessageId && (
            <div className="row">
              {summary.text && (
                <Button
                  component={Link}
                  href={to('audit', { id: session.id, summary: summary.id })}
                  leftSection={<Scale />}
                >
                  Audit against the originals
                </Button>
              )}
              <Button variant="default" onClick={() => onJump(summary.lastMessageId ?? undefined)}>
                Go to its last message
              </Button>
            </div>
          )}
          <Outdated words={outdatedIn(summary.id)} />
          {summary.text ? (
            <Markdown text={summary.text} ranges={find?.(summary.text)} />
          ) : (
            <Notice tone="info">The agent stored this summary encrypted, so it cannot be read or audited.</Notice>
          )}
        </div>
      )}
    </Drawer>
  );
}
