import { clip, inert, plural, showCall, showExpectation } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import { signatureOf } from '#core/scenario/function-signature.ts';
import { retyping } from '#core/scenario/file.ts';
import { isJavaScriptName, scenarioSchema } from '#core/scenario/scenario.ts';
import { validate } from '#core/validate.ts';
import { valueSchema } from '#core/value/schema.ts';
import { markHidden } from '#core/scenario/hidden.ts';
import { readYaml } from '#core/scenario/yaml-source.ts';
import { bundleFunction } from '#import/bundle.ts';
import { guessCalls, promptFor } from '#import/examples.ts';
import type { FixtureEntry } from '#import/fixtures-reading.ts';
import { readFixtures } from '#import/fixtures.ts';
import { recordFixtures, recordGuesses, type OwnFunction } from '#import/record.ts';
import { readTextFile, readWithUnixLines } from '../files.ts';
import { MOLT, printJson, shellWord, warn } from '../output.ts';
import { withSandbox } from '../sandbox.ts';
import { scenarioPath, writeScenarios } from '../scenario-files.ts';

interface Options {
  export: string;
  args?: string[];
  fixtures?: string;
  name?: string;
  prompt?: string;
  out?: string;
  force?: boolean;
  json?: boolean;
}

const MOST_SHOWN = 20;
const GIVE_EXAMPLES = `Give examples with --args '["a b", 2]' or --fixtures FILE.`;

function exampleOf(text: string, declared: OwnFunction): FixtureEntry {
  const subject = `--args ${clip(text, 100)}`;
  const { data, spellingOf } = readYaml(text, subject);
  if (!Array.isArray(data))
    throw new Refusal(`${subject} must be a list of arguments, such as '["a b", 2]'.`);
  for (const [position, value] of data.entries()) {
    const takesText = (): boolean => signatureOf(declared)?.parameters[position]?.type === 'text';
    const objection = retyping(value, spellingOf([position]), takesText);
    if (objection) throw new Refusal(`${subject}: ${objection}.`);
  }
  return { args: validate(subject, valueSchema.array(), data) };
}

function examplesOf({ args = [], fixtures }: Options, declared: OwnFunction): FixtureEntry[] {
  const reading = fixtures === undefined ? null : readFixtures(readTextFile(fixtures), declared, fixtures);
  reading?.notes.forEach(warn);
  for (const { task, reason } of reading?.skipped ?? []) warn(`Skipped ${task}: ${reason}`);
  return [
    ...args.map((text) => exampleOf(text, declared)),
    ...(reading?.entries.map(({ entry }) => entry) ?? []),
  ];
}

export async function newScenario(file: string, options: Options): Promise<void> {
  if (!isJavaScriptName(options.export))
    throw new Refusal(`--export takes the name of a function, and "${options.export}" is not one.`);
  const source = readWithUnixLines(file);
  const declared = { export: options.export, reference: await bundleFunction(file, source, options.export) };
  const examples = examplesOf(options, declared);
  const guessed = examples.length === 0;
  const { fixtures, skipped } = await withSandbox((sandbox) =>
    guessed
      ? recordGuesses(sandbox, declared, guessCalls(source, declared.export))
      : recordFixtures(sandbox, declared, examples),
  );
  for (const { task, reason } of skipped) warn(`Skipped ${task}: ${reason}`);
  if (fixtures.length === 0)
    throw new Refusal(
      guessed
        ? `Made-up arguments got no answer from ${declared.export}. ${GIVE_EXAMPLES}`
        : 'No example could be recorded.',
    );

  const name = options.name ?? declared.export.replace(/[^\w]/g, '').replace(/^_+/, '');
  const scenario = {
    name,
    prompt: options.prompt ?? promptFor(source, declared.export),
    ...declared,
    start: 'reference',
    fixtures: markHidden(fixtures),
  };
  validate('The scenario', scenarioSchema, scenario);
  const path = scenarioPath(options.out ?? '.', name);
  writeScenarios([{ path, scenario }], options.force);
  if (options.json) return printJson({ file: path, scenario, skipped });

  const lines = [
    ...fixtures
      .slice(0, MOST_SHOWN)
      .map(
        (fixture) =>
          `  ${clip(`${showCall(declared.export, fixture.args)} gives ${showExpectation(fixture)}`, 200)}`,
      ),
    `Wrote ${path} with ${plural(fixtures.length, 'fixture')}. They record what the function does today, so read them.`,
    ...(guessed ? [`Their arguments are made up. ${GIVE_EXAMPLES}`] : []),
    `Next: ${MOLT} check ${shellWord(path)}`,
  ];
  console.log(inert(lines.join('\n')));
}
