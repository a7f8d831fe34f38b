import type { Command } from 'commander';
import { addAgentFlags } from '../../service/agent-flags.ts';

export function addHookCommands(program: Command): void {
  addAgentFlags(program.command('hook').description('handle a Claude Code hook event, given on standard input'))
    // Any other exit code shows as an error in the agent, even when the fault is in the flags.
    .exitOverride(() => process.exit(0))
    .action(async (flags) => (await import('./hook.ts')).hook(flags));
}
