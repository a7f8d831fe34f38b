import { type RefObject, useEffect } from 'react';

// Where the reader was, so that Back and reload return there. A followed link starts afresh.

const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
let isReturning = arrival?.type !== 'navigate';
addEventListener('popstate', () => {
  isReturning = true;
});
// The router sends these.
for (const name of ['pushState', 'replaceState']) {
  addEventListener(name, () => {
    isReturning = false;
  });
}

const keyOf = (name: string): string => `place ${new URLSearchParams(location.search).get('space')} ${name}`;

export function notePlace(name: string, place: unknown): void {
  try {
    sessionStorage.setItem(keyOf(name), JSON.stringify(place));
  } catch {
    // The storage is full, which costs only the place.
  }
}

export function recallPlace<Place>(name: string): Place | undefined {
  return isReturning ? (JSON.parse(sessionStorage.getItem(keyOf(name)) ?? 'null') ?? undefined) : undefined;
}

/** Keeps an element's scroll position for each address. Its content may still be loading, so it waits for the room. */
export function useScrollPlace(scroller: RefObject<HTMLElement | null>, address: string): void {
  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const [name, href] = [`scroll ${address}`, location.href];
    let wanted = recallPlace<number>(name);
    const restore = (): void => {
      if (wanted === undefined) return;
      element.scrollTop = wanted;
      if (element.scrollTop >= wanted - 1) wanted = undefined;
    };
    const observer = new MutationObserver(restore);
    observer.observe(element, { childList: true, subtree: true });
    restore();
    const listening = new AbortController();
    const { signal } = listening;
    const note = (): void =>
      void (wanted === undefined && location.href === href && notePlace(name, element.scrollTop));
    element.addEventListener('scroll', note, { signal });
    for (const input of ['wheel', 'touchstart', 'keydown', 'pointerdown']) {
      addEventListener(input, () => (wanted = undefined), { signal, passive: true });
    }
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, [scroller, address]);
}
