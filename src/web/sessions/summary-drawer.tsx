import { Button, Drawer } from '@mantine/core';
import { Scale } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Session } from '../../client/index.ts';
import { Outdated, useOutdated } from '../conversation/outdated.tsx';
import { useAddress } from '../shell/address.ts';
import { Markdown } from '../text/markdown.tsx';
import { ANCHORS, type Finder } from '../text/ranges.ts';
import { Notice } from '../ui/failure.tsx';
import { moment } from '../ui/format.ts';
import { SummaryVersions } from './summary-versions.tsx';

interface SummaryDrawerProps {
  session: Session;
  find?: Finder;
  onJump: (messageId?: string) => void;
}

/** Keeps the passage in view while notices and versions arrive above it, until the reader takes over. */
function showPassage(content: HTMLElement | null): (() => void) | undefined {
  if (!content) return undefined;
  const observer = new ResizeObserver(() =>
    ANCHORS.map((selector) => content.querySelector(selector))
      .find(Boolean)
      ?.scrollIntoView({ block: 'center' }),
  );
  observer.observe(content);
  const stop = (): void => observer.disconnect();
  for (const input of ['wheel', 'pointerdown', 'keydown']) addEventListener(input, stop, { once: true, passive: true });
  return stop;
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
        <div className="stack" ref={showPassage}>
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
          <SummaryVersions sessionId={session.id} summary={summary} find={find} />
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
