import { type Command, Option } from 'commander';
import type { CommonFlags } from '../flags.ts';

export type AgentFlags = Pick<CommonFlags, 'space' | 'data' | 'url' | 'config'>;

/** Which memory an agent uses. The service is shared, so its other settings belong in the config file. */
export function addAgentFlags(command: Command): Command {
  return command
    .option('--space <name>', 'whose memory to use (default: THREADKEEP_SPACE, or "default")')
    .option('--data <dir>', 'the data folder')
    .addOption(new Option('--url <url>', 'use the service at this address (THREADKEEP_URL)').conflicts('data'))
    .option('--config <file>', 'a JSON file of settings');
}
