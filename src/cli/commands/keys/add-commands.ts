import { type Command, Option } from 'commander';
import { addFolderFlags, repeated, wholeNumber } from '../../flags.ts';

const load = (): Promise<typeof import('./keys.ts')> => import('./keys.ts');

/** Keys belong to the service, and not to one space. */
function addServiceFlags(command: Command): Command {
  return addFolderFlags(command)
    .addOption(new Option('--url <url>', 'use the service at this address (THREADKEEP_URL)').conflicts('data'))
    .option('--json', 'print JSON only');
}

export function addKeyCommands(program: Command): void {
  const key = program.command('key').description('make, list and revoke access keys');

  addServiceFlags(
    key
      .command('create')
      .description('make a key, and print it this once')
      .argument('<name>', 'who or what uses it')
      .option('--space <name>', 'limit it to this space; can be repeated (default: every space)', repeated)
      .option('--read-only', 'limit it to reading'),
  ).action(async (name, flags) => (await load()).createKey(name, flags));

  addServiceFlags(
    key
      .command('list')
      .description('list keys, oldest first')
      .option('--limit <n>', 'how many keys (default: 100)', wholeNumber)
      .option('--cursor <cursor>', 'go on from an earlier page'),
  ).action(async (flags) => (await load()).listKeys(flags));

  addServiceFlags(
    key.command('revoke').description('refuse a key from now on').argument('<id>', "the key's id"),
  ).action(async (id, flags) => (await load()).revokeKey(id, flags));
}
