import { Argument, Command } from 'commander';
import { resolve } from 'node:path';
import { messageOf } from '#core/errors.ts';
import { wholeNumber } from '../src/cli/option-types.ts';
import makeTempRoot from '../tests/support/temp-root.ts';
import { BENCHMARKS } from './benchmarks.ts';
import { Bench, Skip, type Options } from './support/bench.ts';
import { rowOf, type Row } from './support/measurement.ts';
import { hardware, table } from './support/table.ts';

interface Outcome {
  name: string;
  rows: Row[];
  skipped?: string;
  error?: string;
}

const MOST = 2 ** 31 - 1;

const address = (url: string): string => url.replace(/\/+$/, '');
/** npm runs scripts in the package's folder, and says where it was called. */
const file = (path: string): string => resolve(process.env.INIT_CWD ?? '', path);
const names = Object.keys(BENCHMARKS) as (keyof typeof BENCHMARKS)[];

const program = new Command('npm run bench --')
  .description(
    "Measures Molt, beside the peers that you name. A ratio is Molt's figure over the peer's.\nExits 1 if a result is wrong. A missed target is only reported.",
  )
  .addArgument(new Argument('[name...]', 'the benchmarks to run; by default all').choices(names))
  .option(
    '--samples <n>',
    "samples of each figure, in place of each benchmark's own number",
    wholeNumber(MOST, 1),
  )
  .option('--scale <factor>', 'multiplies the numbers of runs, tasks, receipts and viewers', Number, 1)
  .option('--seed <n>', 'for generated inputs and for runs', wholeNumber(MOST), 1)
  .option(
    '--only <pattern>',
    'picks rows by name, in the benchmarks that have many',
    (text) => new RegExp(text, 'i'),
  )
  .option('--url <url>', 'measures this Molt, and leaves made-up runs and data in it', address)
  .option('--token <token>', "an admin's token for --url")
  .option('--humanevalpack <file>', "HumanEvalPack's JavaScript JSONL, in place of generated tasks", file)
  .option(
    '--humanevalplus <file>',
    "HumanEval+'s JSONL, as the oracle. Its solutions are run with python3",
    file,
  )
  .option('--rewrites <file>', "JSON that maps a HumanEvalPack task's id to a second solution", file)
  .option('--lab <url>', "Lab's worker, with no token. Start a new one for each benchmark", address)
  .option('--lab-pid <pid>', "Lab's process, for its memory", wholeNumber(MOST, 1))
  .option('--inspect <command>', "Inspect AI's `inspect`, with the openai package installed")
  .option('--promptfoo <command>', "promptfoo's command")
  .option('--stryker <command>', "StrykerJS's command, with mocha 11 and its runner installed beside it")
  .option('--json', 'prints one JSON document')
  .addHelpText(
    'after',
    `\nA peer's command runs in a temporary folder, so give its whole path.\n\nBenchmarks:\n${names.map((name) => `  ${name.padEnd(14)}${BENCHMARKS[name].about}`).join('\n')}`,
  )
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();

const options = program.opts<Options & { json?: boolean }>();
if (!(options.scale > 0)) program.error('--scale must be a number above 0.');
if (options.url && !options.token) program.error('--url needs --token.');

let current: Bench | undefined;

async function measure(name: keyof typeof BENCHMARKS): Promise<Outcome> {
  const rows: Row[] = [];
  current = new Bench(options);
  try {
    for await (const measurement of BENCHMARKS[name].run(current)) rows.push(rowOf(measurement));
    return { name, rows };
  } catch (error) {
    if (error instanceof Skip) return { name, rows, skipped: error.message };
    process.exitCode = 1;
    return { name, rows, error: messageOf(error) };
  } finally {
    await current.close();
  }
}

function show({ name, rows, skipped, error }: Outcome): string {
  const parts = [`## ${name}`, table(rows), skipped && `Skipped. ${skipped}`, error && `FAILED: ${error}`];
  return `\n${parts.filter(Boolean).join('\n\n')}`;
}

process.on('exit', makeTempRoot());
for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, async () => {
    await current?.close();
    process.exit(2);
  });

const report = options.json ? console.error : console.log;
report(hardware());
const benchmarks: Outcome[] = [];
for (const name of program.args.length > 0 ? (program.args as typeof names) : names) {
  const outcome = await measure(name);
  benchmarks.push(outcome);
  report(show(outcome));
}
if (options.json) console.log(JSON.stringify({ hardware: hardware(), benchmarks }, null, 2));
