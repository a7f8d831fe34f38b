import type { UseMutationResult } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import type { AuditOptions } from '../../client/parts/audit.ts';
import type { Service } from '../service/connection.tsx';
import { useWrite } from '../service/queries.ts';

export interface LongRun<Input = void> {
  run: UseMutationResult<unknown, Error, Input>;
  /** 0 to 1. */
  progress: number;
  stop: () => void;
}

/** An audit that reports its progress. Leaving the page stops it. */
export function useLongRun<Input = void>(
  start: (service: Service, options: AuditOptions, input: Input) => Promise<unknown>,
): LongRun<Input> {
  const [progress, setProgress] = useState(0);
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);
  const run = useWrite((service, input: Input) => {
    running.current = new AbortController();
    setProgress(0);
    return start(service, { signal: running.current.signal, onProgress: setProgress }, input);
  });
  function stop(): void {
    running.current?.abort();
    run.reset();
  }
  return { run, progress, stop };
}
