import type { Command } from 'commander';

export function addMaintenanceCommands(_program: Command): void {}
