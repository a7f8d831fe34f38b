import type { Command } from 'commander';
import { addAgentFlags } from '../../service/agent-flags.ts';

export function addMcpCommands(program: Command): void {
  addAgentFlags(program.command('mcp').description('serve the memory tools to an agent, over standard input')).action(
    async (flags) => (await import('./mcp.ts')).mcp(flags),
  );
}
