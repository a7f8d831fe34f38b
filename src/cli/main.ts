#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { packagePath } from '../support/package-path.ts';
import { messageOf } from '../support/problem.ts';
import { addCommands } from './add-commands.ts';
import { addAuditCommands } from './commands/audit/add-commands.ts';
import { addCheckpointCommands } from './commands/checkpoints/add-commands.ts';
import { addFactCommands } from './commands/facts/add-commands.ts';
import { addForgetCommands } from './commands/forget/add-commands.ts';
import { addHookCommands } from './commands/hook/add-commands.ts';
import { addKeyCommands } from './commands/keys/add-commands.ts';
import { addMaintenanceCommands } from './commands/maintenance/add-commands.ts';
import { addMcpCommands } from './commands/mcp/add-commands.ts';
import { addSetupCommands } from './commands/setup/add-commands.ts';
import { fail } from './terminal/output.ts';

// A reader such as `head` may leave early. The command still finishes its work, and releases the data folder.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    if (stream === process.stdout) fail(`Cannot write the output: ${error.message}`);
  });
}

const { version, description } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
const program = new Command('threadkeep').description(description).version(version, '--version');
addCommands(program);
addAuditCommands(program);
addFactCommands(program);
addKeyCommands(program);
addMaintenanceCommands(program);
addForgetCommands(program);
addCheckpointCommands(program);
addMcpCommands(program);
addSetupCommands(program);
addHookCommands(program);
await program.parseAsync().catch((error: unknown) => fail(messageOf(error)));
