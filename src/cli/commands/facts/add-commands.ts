import type { Command } from 'commander';

export function addFactCommands(_program: Command): void {}
