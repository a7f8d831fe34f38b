/** Runs pieces of work with the same key one after another. */
export function takeTurns(): <Result>(key: string, work: () => Promise<Result>) => Promise<Result> {
  const queues = new Map<string, Promise<unknown>>();
  return (key, work) => {
    const result = (queues.get(key) ?? Promise.resolve()).then(work);
    const ended: Promise<unknown> = result.catch(() => {}).then(() => queues.get(key) === ended && queues.delete(key));
    queues.set(key, ended);
    return result;
  };
}

/** Like `takeTurns`, for work that is the same each time: callers share a run that has not begun. */
export function shareTurns(): (key: string, work: () => Promise<void>) => Promise<void> {
  const inTurn = takeTurns();
  const waiting = new Map<string, Promise<void>>();
  return (key, work) => {
    const run =
      waiting.get(key) ??
      inTurn(key, () => {
        waiting.delete(key);
        return work();
      });
    waiting.set(key, run);
    return run;
  };
}
