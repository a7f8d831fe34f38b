import type { AgentFlags } from '../../service/agent-flags.ts';
import { runDetached } from '../../service/detached.ts';
import type { HookEvent } from './hook-event.ts';

export interface HookJob {
  event: HookEvent;
  flags: AgentFlags;
}

/** Leaves the archiving to a process of its own. A transcript only grows, so it loses nothing by running late. */
export function handOver(job: HookJob): void {
  runDetached('cli/commands/hook/hook-worker.js', job);
}
