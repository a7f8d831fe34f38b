import { setImmediate as nextTick } from 'node:timers/promises';

/** Other requests get their turn after this long. */
const SLICE_MS = 10;

/** Long work that may be paused wherever it yields. */
export type Steps<Result = void> = Generator<void, Result>;

/** Lets other requests in between two long steps. From an I/O callback, one `setImmediate` comes before any is read. */
export async function letOthersIn(): Promise<void> {
  await nextTick();
  await nextTick();
}

/** Await the returned function often in a long loop. It lets other requests in whenever a slice of time is used up. */
export function timeSlicer(): () => Promise<void> | undefined {
  let end = performance.now() + SLICE_MS;
  return () => {
    if (performance.now() < end) return undefined;
    return nextTick().then(() => {
      end = performance.now() + SLICE_MS;
    });
  };
}

export async function mapInSlices<Item, Result>(
  items: Iterable<Item>,
  map: (item: Item, index: number) => Result | Promise<Result>,
): Promise<Result[]> {
  const pause = timeSlicer();
  const results: Result[] = [];
  for (const item of items) {
    await pause();
    results.push(await map(item, results.length));
  }
  return results;
}

/** Runs steps, and lets other requests in between slices of them. `around` wraps each slice, as in a transaction. */
export async function inSlices<Result>(
  steps: Steps<Result>,
  around: <Step>(slice: () => Step) => Step = (slice) => slice(),
): Promise<Result> {
  for (; ; await nextTick()) {
    const last = around(() => {
      const end = performance.now() + SLICE_MS;
      let step = steps.next();
      while (!step.done && performance.now() < end) step = steps.next();
      return step;
    });
    if (last.done) return last.value;
  }
}

export function atOnce<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

export function* chunksOf<Item>(items: Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
