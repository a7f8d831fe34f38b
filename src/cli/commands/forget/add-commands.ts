import type { Command } from 'commander';

export function addForgetCommands(_program: Command): void {}
