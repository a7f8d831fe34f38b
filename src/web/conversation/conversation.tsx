import { Skeleton } from '@mantine/core';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import type { Outline } from '../../features/dashboard/schemas.ts';
import { useAddress } from '../shell/address.ts';
import { Failure, Notice } from '../ui/failure.tsx';
import { Branch } from './branch.tsx';
import { Divider } from './divider.tsx';
import { MessageView } from './message-view.tsx';
import { Outdated, useOutdated } from './outdated.tsx';
import { type Thread, useMessages } from './use-messages.ts';
import { type Target, useDestination, usePosition } from './use-position.ts';

interface ConversationProps {
  label: string;
  thread: Thread;
  outline: Outline;
  target?: Target;
}

const NEIGHBOURS = 20;

/** Only the messages near the viewport are fetched and rendered. */
export function Conversation({ label, thread, outline, target }: ConversationProps): ReactNode {
  const { ids, dividers, branches } = outline;
  const { to } = useAddress();
  const outdatedIn = useOutdated(thread.id);
  const scroller = useRef<HTMLElement>(null);
  const list = useVirtualizer({
    count: ids.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 72,
    overscan: 8,
    paddingStart: 8,
    paddingEnd: 24,
    useFlushSync: false,
  });
  const rows = list.getVirtualItems();
  const at = useMemo(() => (target ? ids.indexOf(target.messageId) : -1), [ids, target]);
  const targetBranch = at < 0 ? branches.findLast((branch) => branch.ids.includes(target?.messageId ?? '')) : undefined;
  const targetIndex = targetBranch ? Math.max(0, targetBranch.after) : at;
  const destination = useDestination(`${thread.id} ${thread.summaryId}`, ids, target, targetIndex);
  const { index: goal } = destination;
  const around = goal < 0 ? [] : [Math.max(0, goal - NEIGHBOURS), goal, Math.min(ids.length - 1, goal + NEIGHBOURS)];
  const { byId, failed } = useMessages(thread, outline, [...around, ...rows.map(({ index }) => index)]);
  // The jump waits for the neighbours, whose heights decide where it ends.
  const isLoaded = goal >= 0 && around.every((index) => byId.has(ids[index] ?? ''));
  const notePosition = usePosition(list, ids, destination, isLoaded);

  // A row that scrolls away is removed, and the scroll keys would go with its focus.
  const focused = useRef<Element>(null);
  useLayoutEffect(() => {
    const isLost = focused.current?.isConnected === false && document.activeElement === document.body;
    if (isLost) scroller.current?.focus({ preventScroll: true });
  });

  function goToAnEnd(event: KeyboardEvent): void {
    if (event.key !== 'Home' && event.key !== 'End') return;
    event.preventDefault();
    scroller.current?.focus();
    list.scrollToIndex(event.key === 'Home' ? 0 : ids.length - 1);
  }

  const dividersAfter = (index: number): ReactNode => [
    ...branches
      .filter(({ after }) => after === index)
      .map((branch) => (
        <Branch
          key={branch.cursor}
          sessionId={thread.id}
          branch={branch}
          target={branch === targetBranch ? target : undefined}
        />
      )),
    ...dividers.filter(({ after }) => after === index).map((each) => <Divider key={each.summaryId} {...each} />),
  ];
  return (
    <div className="conversation">
      <Failure error={failed?.error} onRetry={failed?.refetch} />
      {target && targetIndex < 0 && <Notice>That message is not here. It may have been deleted.</Notice>}
      <section
        ref={scroller}
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard.
        tabIndex={0}
        onKeyDown={goToAnEnd}
        onScroll={notePosition}
        onFocus={(event) => {
          focused.current = event.target;
        }}
      >
        {ids.length === 0 && dividersAfter(-1)}
        <div className="rail" style={{ height: list.getTotalSize() }}>
          {rows.map(({ index, key, start }) => {
            const message = byId.get(ids[index] ?? '');
            return (
              <div key={key} ref={list.measureElement} data-index={index} style={{ top: start }}>
                {index === 0 && dividersAfter(-1)}
                {message ? (
                  <MessageView
                    message={message}
                    href={to('session', { id: thread.id, message: message.id })}
                    isTarget={index === at}
                    find={index === at ? target?.find : undefined}
                  />
                ) : (
                  <Skeleton height={48} my={12} animate={!failed} />
                )}
                {message && <Outdated words={outdatedIn(message.id)} />}
                {dividersAfter(index)}
              </div>
            );
          })}
        </div>
      </section>
    </div>
  );
}
