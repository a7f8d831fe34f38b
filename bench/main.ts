import { writeFileSync } from 'node:fs';
import { Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../dist/support/problem.js';
import { steps } from './speed/steps.ts';
import { scenarios } from './stalls/scenarios.ts';

// `npm run` starts at the package's root, but paths are meant from where it was typed.
process.chdir(process.env.INIT_CWD ?? '.');
// Exit handlers stop the service and remove scratch folders.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const program = new Command('npm run bench --');

function list(value: string): string[] {
  return value.split(',').map((item) => item.trim());
}

function listOf(choices: readonly string[]): (value: string) => string[] {
  return (value) => {
    if (list(value).every((item) => choices.includes(item))) return list(value);
    throw new InvalidArgumentError(`Use ${choices.join(', ')}.`);
  };
}

function size(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Expected whole numbers above 0, such as 10000.');
  return Number(value);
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

dataBenchmark('accuracy', 'recall@10 on labelled questions, beside keyword search')
  .option('--sets <names>', 'file names without .jsonl (default: all)', list)
  .option('--modes <modes>', 'modes of recall', listOf(['fast', 'best']), ['fast', 'best'])
  .option('--baseline-only', 'run only the keyword baseline, which needs no service')
  .action(async (options) => save(options.out, await (await import('./accuracy/run.ts')).runAccuracy(options)));

benchmark('work', 'questions about real coding sessions')
  .requiredOption('--data <dir>', 'a folder with sessions/ and questions.jsonl')
  .option('--more-questions <file>', 'more questions to fit on, and more that have no answer')
  .option('--keep <dir>', 'keep what is built here, and reuse it')
  .option('--modes <modes>', 'modes of recall', listOf(['fast', 'best']), ['fast', 'best'])
  .action(async (options) => (await import('./work/recall.ts')).runWorkRecall(options));

benchmark('remind', 'how often recall on the prompt speaks, and whether it is right')
  .requiredOption('--data <dir>', 'a folder with sessions/ and questions.jsonl')
  .option('--questions <file>', 'ask these questions instead')
  .option('--keep <dir>', 'keep what is built here, and reuse it')
  .option('--out <file>', 'write each real prompt that brought something, with its text, as JSON')
  .action(async (options) => (await import('./work/reminders.ts')).runReminders(options));

benchmark('briefs', "what a brief keeps of real sessions' rules and decisions")
  .requiredOption('--data <dir>', 'a folder with sessions/ and rules.jsonl')
  .option('--keep <dir>', 'keep what is built here, and reuse it')
  .option('--out <file>', 'write each brief and what it missed as JSON')
  .action(async (options) => save(options.out, await (await import('./work/briefs.ts')).runBriefs(options)));

benchmark('import', 'CPU time from files to keyword search, beside only unzipping and parsing them')
  .requiredOption('--data <dir>', 'a folder with sessions/, which holds .jsonl.gz files')
  .option('--beside <main.js>', "another build's command, to measure too")
  .action(async (options) => (await import('./work/import-time.ts')).runImportTime(options));

benchmark('large-import', 'time and memory of one very large import, as it goes')
  .option('--messages <count>', 'how many are generated', size, 1_000_000)
  .action(async (options) => (await import('./upkeep/large-import.ts')).runLargeImport(options));

dataBenchmark('signals', 'what each ranking signal adds, and its fitted weight')
  .addOption(program.createOption('--mode <mode>', 'the mode of recall').choices(['fast', 'best']).default('fast'))
  .action(async (options) => save(options.out, await (await import('./signals/run.ts')).runSignals(options)));

dataBenchmark('speed', 'time and memory against size, beside the peers')
  .option('--sizes <counts>', 'numbers of passages', (value) => list(value).map(size), [10_000, 100_000, 1_000_000])
  .option('--only <steps>', 'what to measure', listOf(steps), [...steps])
  .option('--orama-up-to <count>', 'the largest size at which Orama runs', size, 100_000)
  .option('--writes-up-to <count>', 'writes and the import run at the largest size up to this', size, 100_000)
  .option('--sessions <dir>', 'also import and time real sessions: a folder with sessions/ and questions.jsonl')
  .option('--plot <file>', 'write median time against size as SVG')
  .action(async (options) => save(options.out, await (await import('./speed/run.ts')).runSpeed(options)));

benchmark('start', 'how long an agent waits for the MCP server and for the prompt hook, beside a bare Node')
  .option('--rounds <count>', 'timed runs for each row', size, 30)
  .option('--data <dir>', 'a folder with sessions/ and questions.jsonl, for the hook (default: one short session)')
  .option('--keep <dir>', 'keep what is built here, and reuse it')
  .action(async (options) => (await import('./start/run.ts')).runStart(options));

benchmark('disk', "the index's size after many single writes and restarts, beside a fresh build")
  .option('--messages <count>', 'messages at the start', size, 1000)
  .option('--appends <count>', 'single messages after those', size, 900)
  .option('--restart-every <count>', 'appends between two restarts', size, 300)
  .action(async (options) => (await import('./upkeep/disk.ts')).runDisk(options));

program
  .command('doctor')
  .description("doctor's time against the number of spaces")
  .option('--spaces <counts>', 'numbers of spaces', (value) => list(value).map(size), [100, 1000])
  .option('--keep <dir>', 'keep what is built here, and reuse it')
  .action(async (options) => (await import('./upkeep/doctor.ts')).runDoctor(options));

benchmark('overlap', 'finding a point that was made before').action(async (options) =>
  (await import('./overlap/run.ts')).runOverlap(options),
);

program
  .command('why')
  .description('how often a written line or a commit leads to its session')
  .requiredOption('--data <dir>', 'a folder of Claude Code logs, which may be gzipped')
  .option('--keep <dir>', 'keep the data folder here, and reuse it')
  .option('--space <name>', 'the space in that folder', 'team')
  .action(async (options) => (await import('./why/run.ts')).runWhy(options));

program
  .command('proxy')
  .description('a turn on a long history through the proxy, beside a bare proxy')
  .option('--tokens <count>', 'the size of the history', size, 200_000)
  .option('--turns <count>', 'timed turns for each row', size, 60)
  .action(async (options) => (await import('./proxy/run.ts')).runProxy(options));

program
  .command('context')
  .description('what survives compaction, beside a sliding window')
  .requiredOption('--data <dir>', 'a folder with transcripts/ and recall/beam.jsonl')
  .option('--windows <sizes>', 'context windows in tokens', (value) => list(value).map(size), [16_000, 32_000])
  .option('--out <file>', 'write the results as JSON, with each last summary')
  .action(async (options) => save(options.out, await (await import('./context/run.ts')).runContext(options)));

program
  .command('context-rules')
  .description('how many of the rules and decisions in real sessions survive compaction')
  .requiredOption('--data <dir>', 'a folder with sessions/ and rules.jsonl')
  .option('--windows <sizes>', 'context windows in tokens', (value) => list(value).map(size), [16_000, 32_000])
  .option('--out <file>', 'write the results as JSON, with each last summary')
  .action(async (options) => save(options.out, await (await import('./context/real-rules.ts')).runRealRules(options)));

benchmark('load', 'errors, lost writes, latency and memory under many clients')
  .option('--minutes <count>', 'how long the clients run', size, 10)
  .option('--clients <count>', 'how many run at once', size, 32)
  .option('--pause <ms>', "a client's mean pause between its requests", size, 250)
  .option('--out <file>', 'write the results as JSON')
  .action(async (options) => save(options.out, await (await import('./load/run.ts')).runLoad(options)));

benchmark('stalls', 'the longest wait for /health during a large request, in idle recalls')
  .option('--only <scenarios>', 'what to measure', listOf(Object.keys(scenarios)), Object.keys(scenarios))
  .option('--out <file>', 'write the results as JSON')
  .action(async (options) => save(options.out, await (await import('./stalls/run.ts')).runStalls(options)));

const auditSteps = ['summedits', 'planted', 'time'];
benchmark('audit', 'wrong claims found, false alarms, and time')
  .requiredOption('--data <dir>', 'a folder with transcripts/ and audit/summedits-{dev,test}.jsonl')
  .option('--entailer <name>', "the entailment model, or a manifest's path")
  .option('--only <steps>', 'what to measure', listOf(auditSteps), auditSteps)
  .addOption(program.createOption('--split <name>', 'the part of SummEdits').choices(['dev', 'test']).default('test'))
  .option('--logs <dir>', 'logs with real summaries, instead of transcripts/')
  .option('--seed <number>', 'the seed of the planted errors', size, 3)
  .option('--plants <count>', 'errors of each kind in each summary', size, 4)
  .option('--keep <dir>', "keep the entailment model's answers here, and reuse them")
  .option('--out <file>', 'write the results as JSON, with each claim and each planted error')
  .action(async (options) => save(options.out, await (await import('./audit/run.ts')).runAudit(options)));

await program.parseAsync().catch((error) => program.error(messageOf(error)));
