import { writeFileSync } from 'node:fs';
import { Command, Option } from 'commander';
import { messageOf } from '../dist/support/problem.js';

// `npm run` starts at the package's root, but paths are meant from where it was typed.
process.chdir(process.env.INIT_CWD ?? '.');
// Exit handlers stop the service and remove scratch folders.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const program = new Command('npm run bench --');

function list(value: string): string[] {
  return value.split(',').map((item) => item.trim());
}

function benchmark(name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .option('--model <name>', "the embedding model, or a manifest's path");
}

function dataBenchmark(name: string, description: string): Command {
  return benchmark(name, description)
    .requiredOption('--data <dir>', 'a folder of .jsonl sets')
    .option('--keep <dir>', 'keep what is built here, and reuse it')
    .option('--out <file>', 'write the results as JSON');
}

function save(path: string | undefined, results: unknown): void {
  if (path) writeFileSync(path, `${JSON.stringify(results, null, 2)}\n`);
}

dataBenchmark('accuracy', 'recall@10 on labelled questions')
  .option('--sets <names>', 'file names without .jsonl (default: all)', list)
  .addOption(new Option('--modes <modes>', 'modes of recall').argParser(list).default(['fast', 'best']))
  .action(async (options) => save(options.out, await (await import('./accuracy/run.ts')).runAccuracy(options)));

benchmark('overlap', 'finding a point that was made before').action(async (options) =>
  (await import('./overlap/run.ts')).runOverlap(options),
);

await program.parseAsync().catch((error) => program.error(messageOf(error)));
