import type { Command } from 'commander';
import { each } from './option-types.ts';

/** These commands need the sandbox but no server. */
export function defineImports(program: Command): void {
  const writing = (command: Command): Command =>
    command.option('--force', 'replace files that exist').option('--json', 'print what was written as JSON');

  writing(
    program
      .command('new <file>')
      .description('start a scenario from a function in your own code')
      .requiredOption('--export <name>', 'the function')
      .option('--args <list>', `one example call's arguments, such as '["a b", 2]'; may be repeated`, each())
      .option('--fixtures <file>', 'examples as CSV, TSV, JSON or JSON Lines')
      .option('--name <name>', "default: the function's name")
      .option('--prompt <text>', "default: the function's comment and signature")
      .option('--out <file-or-dir>', 'default: NAME.yaml'),
  ).action(async (file, options) => (await import('./commands/new.ts')).newScenario(file, options));

  const importer = program
    .command('import')
    .description('turn a data set into scenarios, or add fixtures to one');
  const dataSet = (name: string, description: string): Command =>
    writing(importer.command(`${name} <file>`).description(description)).requiredOption(
      '--out <dir>',
      'folder for the scenario files',
    );

  dataSet('humanevalpack', "HumanEvalPack's JavaScript JSONL").action(async (file, options) =>
    (await import('./commands/import.ts')).humanEvalPack(file, options),
  );
  dataSet('exercism', "an exercise's canonical-data.json")
    .option('--solution <file>', 'a correct solution, to be the reference')
    .option('--export <name>', "the solution's function, where it is not named after the property")
    .option('--description <file>', "the exercise's instructions, for the prompt")
    .action(async (file, options) => (await import('./commands/import.ts')).exercism(file, options));
  importer
    .command('fixtures <file>')
    .description('add fixtures from CSV, TSV, JSON or JSON Lines to a scenario file')
    .requiredOption('--into <scenario>', 'the scenario file to add them to')
    .option('--json', 'print what was added as JSON')
    .action(async (file, options) => (await import('./commands/import.ts')).fixtures(file, options));
}
