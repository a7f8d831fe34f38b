export type OneAtATime = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** Runs each piece of work after those that were handed in before it have ended. */
export function oneAtATime(): OneAtATime {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}
