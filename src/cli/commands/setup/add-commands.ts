import type { Command } from 'commander';
import { addAgentFlags } from '../../service/agent-flags.ts';

export function addSetupCommands(program: Command): void {
  addAgentFlags(
    program
      .command('setup')
      .description('connect your agents to this memory')
      .argument('[agent...]', 'claude-code, codex, gemini-cli (default: those that are installed)')
      .option('--dry-run', 'only show the change')
      .option('-y, --yes', 'make the change without asking')
      .option('--undo', 'remove what set-up added')
      .option('--no-hooks', 'give Claude Code the tools, but not the hooks'),
  ).action(async (agents, flags) => (await import('./setup.ts')).setup(agents, flags));
}
