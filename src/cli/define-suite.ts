import { Option, type Command } from 'commander';
import { AGENT_NAMES } from '#core/agent/registry.ts';
import { EDIT_FORMATS } from '#core/agent/agent.ts';
import { LIMITS } from '#core/limits.ts';
import { dollars, each, rate, wholeNumber } from './option-types.ts';

const FIXED_AT_THE_START =
  'agent model contender contenders repeat seed name concurrency conversation editFormat start estimate';

export function defineSuite(command: (usage: string, description: string) => Command): void {
  const choice = (flags: string, description: string, choices: readonly string[]): Option =>
    new Option(flags, description).choices(choices);

  command('suite [dir...]', 'run many scenarios against several contenders, and report')
    .optionsGroup('What runs:')
    .option(
      '--agent <name>',
      `${AGENT_NAMES.join(', ')}; each runs with every --model, if it takes one`,
      each(AGENT_NAMES),
    )
    .option('--model <provider/id>', 'once for each model to compare', each())
    .option('--contender <name>', 'once for each saved contender to compare', each())
    .option('--contenders <file>', 'a YAML or JSON list of contenders')
    .option(
      '--repeat <k>',
      'runs per scenario and contender (default: 1)',
      wholeNumber(LIMITS.suiteRepeats, 1),
    )
    .option('--seed <n>', 'the same seed gives the same faults (default: 1)', wholeNumber(2 ** 32 - 1))
    .addOption(
      choice(
        '--start <from>',
        'default: the reference wherever there is one; `reference` requires one, `build` lets each contender build',
        ['reference', 'build'],
      ),
    )
    .addOption(
      choice('--conversation <kind>', 'whether a repair remembers the build (default: fresh)', [
        'kept',
        'fresh',
      ]),
    )
    .addOption(choice('--edit-format <format>', 'how pi edits files (default: anchors)', EDIT_FORMATS))
    .option('--name <name>', "default: the folder's name")
    .option('--concurrency <n>', 'runs at once (default: MOLT_CONCURRENCY)', wholeNumber(LIMITS.queue, 1))
    .option('--max-cost <usd>', 'spend no more than this; with --retry, none removes the cap', (text) =>
      text === 'none' ? text : dollars(text),
    )
    .option('--estimate', 'print the likely cost, and run nothing')
    .addOption(
      new Option('--retry <suite>', 'run only the ERROR runs of an earlier suite again').conflicts(
        FIXED_AT_THE_START.split(' '),
      ),
    )
    .optionsGroup('The gate:')
    .option('--min-heal-rate <rate>', 'exit 1 if any contender heals less, such as 0.8', rate)
    .option('--against <report>', 'exit 1 if a scenario heals less often than in this JSON report')
    .option('--max-regressions <n>', 'regressions to allow (default: 0)', wholeNumber(LIMITS.suiteRuns))
    .option(
      '--max-errors <n>',
      'ERROR runs to allow before exit 2 (default: 0)',
      wholeNumber(LIMITS.suiteRuns),
    )
    .optionsGroup('Output:')
    .option('--out <dir>', 'write report.json, report.csv, junit.xml and receipts/')
    .option('--csv <file>', 'write one row per run')
    .option('--junit <file>', 'write JUnit XML')
    .option('--json', 'print the report as JSON')
    .action(async (paths, options) => (await import('./commands/suite.ts')).suite(paths, options));
}
