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
