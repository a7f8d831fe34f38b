import type { Virtualizer } from '@tanstack/react-virtual';
import { useEffect, useMemo, useRef } from 'react';
import { notePlace, recallPlace } from '../shell/places.ts';
import { ANCHORS, type Finder } from '../text/ranges.ts';

/** A new object scrolls there again. */
export interface Target {
  messageId: string;
  find?: Finder;
}

/** The message at the top of the view, and how much of it has scrolled past. */
interface Place {
  messageId: string;
  offset: number;
}

type List = Virtualizer<HTMLElement, Element>;

/** The row to go to: where the reader left off, after Back or a reload, and else the target's. */
export interface Destination {
  placeName: string;
  index: number;
  offset?: number;
}

export function useDestination(
  threadName: string,
  ids: string[],
  target: Target | undefined,
  targetIndex: number,
): Destination {
  const placeName = `conversation ${threadName} ${target?.messageId}`;
  // biome-ignore lint/correctness/useExhaustiveDependencies: new messages must not move the reader, but a new target does.
  return useMemo(() => {
    const place = recallPlace<Place>(placeName);
    const index = place ? ids.indexOf(place.messageId) : -1;
    return index < 0 ? { placeName, index: targetIndex } : { placeName, index, offset: place?.offset };
  }, [placeName, target, targetIndex < 0]);
}

/** How far the view must still move. Rows are measured as they appear, so one step is not enough. */
function distanceTo({ index, offset }: Destination, view: HTMLElement): number | undefined {
  const row = view.querySelector(`[data-index="${index}"]`);
  if (!row) return undefined;
  const { top, height } = view.getBoundingClientRect();
  const below = (element: Element): number => element.getBoundingClientRect().top - top;
  if (offset !== undefined) return below(row) + Math.min(offset, row.clientHeight);
  const message = row.querySelector('[aria-current]') ?? row;
  const mark = ANCHORS.map((selector) => message.querySelector(selector)).find(Boolean);
  const isFarDown = mark && below(mark) - below(message) > height / 2;
  return isFarDown ? below(mark) - height / 3 : below(message) - Math.min(96, height / 4);
}

const HOLD_MS = 700;

/** Goes to the destination once `isLoaded`, and holds it while the rows settle. The returned function notes the place. */
export function usePosition(list: List, ids: string[], destination: Destination, isLoaded: boolean): () => void {
  const reached = useRef<Destination>(undefined);
  useEffect(() => {
    const view = list.scrollElement;
    if (!view || !isLoaded || reached.current === destination) return;
    const listening = new AbortController();
    const release = (): void => {
      reached.current = destination;
      listening.abort();
    };
    for (const input of ['wheel', 'touchstart', 'keydown', 'pointerdown']) {
      view.addEventListener(input, release, { signal: listening.signal, passive: true });
    }
    let until = performance.now() + HOLD_MS;
    function step(view: HTMLElement): void {
      if (performance.now() > until && !listening.signal.aborted) release();
      if (listening.signal.aborted) return;
      const distance = distanceTo(destination, view);
      const before = view.scrollTop;
      view.scrollTop =
        distance === undefined ? (list.measurementsCache[destination.index]?.start ?? 0) : before + distance;
      if (Math.abs(view.scrollTop - before) > 1) until = performance.now() + HOLD_MS;
      requestAnimationFrame(() => step(view));
    }
    step(view);
    return () => listening.abort();
  }, [list, destination, isLoaded]);

  return () => {
    if (destination.index >= 0 && reached.current !== destination) return;
    const top = list.scrollElement?.scrollTop ?? 0;
    const row = list.getVirtualItemForOffset(top);
    if (row) notePlace(destination.placeName, { messageId: ids[row.index], offset: top - row.start });
  };
}
