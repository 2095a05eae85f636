import { clip, plural, showCall, showExpectation, showFailure } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import { scenarioSchema, type Fixture, type Scenario } from '#core/scenario/scenario.ts';
import { markHidden } from '#core/scenario/hidden.ts';
import { validate } from '#core/validate.ts';
import { encode, isFields } from '#core/value/value.ts';
import type { Sandbox } from '#sandbox/types.ts';
import { Verifier } from '#subjects/function/verifier.ts';
import { readExercise, type ExercismCase, type Exercise } from './exercism-cases.ts';
import type { Imported } from './imported.ts';

export interface ExercismOptions {
  /** An ES module that solves the exercise. */
  solution?: string;
  /** The solution's function, for a file with one property. */
  export?: string;
  description?: string;
}

/** One way to turn cases into calls. The data leaves that to each language's track. */
interface Convention {
  parameters: string[];
  fixtures: Fixture[];
}

/** Every third fixture is hidden, so the first two are safe to show. */
const EXAMPLES = 2;
const NAME_CHARS = 170;

function fixtureOf({ description, expected }: ExercismCase, args: unknown[]): Fixture {
  const base = { name: clip(description, NAME_CHARS), args: args.map((arg) => encode(arg)) };
  const error = isFields(expected) && Object.keys(expected).length === 1 ? expected.error : undefined;
  return typeof error === 'string'
    ? { ...base, throws: error || true }
    : { ...base, expect: encode(expected) };
}

/** First an argument for each input, then all inputs as one object; each with the errors' wording, then without. */
function conventionsOf(cases: ExercismCase[]): Convention[] {
  // One order for the property, so that the order of a case's keys cannot swap arguments.
  const keys = [...new Set(cases.flatMap(({ input }) => Object.keys(input)))];
  if (keys.length > LIMITS.columns) throw new Refusal(`Its cases have more than ${LIMITS.columns} inputs.`);
  const spread = ({ input }: ExercismCase): unknown[] =>
    keys
      .slice(0, keys.findLastIndex((key) => Object.hasOwn(input, key)) + 1)
      .map((key) => (Object.hasOwn(input, key) ? input[key] : undefined));
  return [
    { parameters: keys, fixtures: cases.map((one) => fixtureOf(one, spread(one))) },
    { parameters: [`{ ${keys.join(', ')} }`], fixtures: cases.map((one) => fixtureOf(one, [one.input])) },
  ].flatMap(({ parameters, fixtures }) => [
    { parameters, fixtures },
    {
      parameters,
      fixtures: fixtures.map((fixture) => ('throws' in fixture ? { ...fixture, throws: true } : fixture)),
    },
  ]);
}

function promptOf(
  exercise: Exercise,
  name: string,
  { parameters, fixtures }: Convention,
  description?: string,
): string {
  const errors = fixtures.flatMap((fixture) => ('throws' in fixture ? [fixture.throws] : []));
  const messages = [...new Set(errors.filter((error) => error !== true))].map((message) =>
    JSON.stringify(message),
  );
  const examples = fixtures
    .slice(0, EXAMPLES)
    .map((fixture) => clip(`${showCall(name, fixture.args)} gives ${showExpectation(fixture)}`, 1_000));
  return [
    `Write ${name}(${parameters.join(', ')}) for the exercise "${exercise.name}", as an ES module that exports it.`,
    description?.trim() || exercise.comments.map((line) => line.trim()).join('\n'),
    errors.length > 0 &&
      `For input that it cannot take, it throws an Error${messages.length > 0 ? ` with the message ${messages.join(' or ')}` : ''}.`,
    `For example:\n${examples.join('\n')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** The first scenario whose fixtures its reference passes. If none, the refusal tells of the nearest. */
async function firstSolved(candidates: Scenario[], sandbox: Sandbox): Promise<Scenario> {
  let nearest = { failed: Infinity, reason: '' };
  for (const scenario of candidates) {
    if (scenario.reference === undefined) return scenario;
    const { failed, failures } = await new Verifier(sandbox, scenario, 1).measure(
      scenario.reference,
      scenario.fixtures,
    );
    const [failure] = failures;
    if (!failure) return scenario;
    if (failed.length >= nearest.failed) continue;
    const reason = `The solution fails ${plural(failed.length, 'case')}. ${showFailure(scenario.export, failure, 300)}.`;
    nearest = { failed: failed.length, reason };
  }
  throw new Refusal(nearest.reason);
}

/** Makes one scenario for each property in a canonical-data.json. */
export async function importExercism(
  text: string,
  sandbox: Sandbox,
  options: ExercismOptions = {},
  subject = 'The file',
): Promise<Imported> {
  const exercise = readExercise(text, subject);
  const properties = Map.groupBy(exercise.cases, ({ property }) => property);
  if (options.export && properties.size > 1) {
    const names = [...properties.keys()].join(', ');
    throw new Refusal(
      `${subject} has several properties, so the solution must export them by name: ${names}.`,
    );
  }
  const { scenarios, skipped }: Imported = { scenarios: [], skipped: exercise.skipped };
  for (const [property, cases] of properties) {
    const name = properties.size > 1 ? `${exercise.name}-${property}` : exercise.name;
    const exportName = options.export ?? property;
    try {
      const candidates = conventionsOf(cases).map((convention) =>
        validate('The scenario', scenarioSchema, {
          name,
          prompt: promptOf(exercise, exportName, convention, options.description),
          export: exportName,
          ...(options.solution !== undefined && { reference: options.solution }),
          fixtures: markHidden(convention.fixtures),
        }),
      );
      scenarios.push(await firstSolved(candidates, sandbox));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      skipped.push({ task: `${name} (${plural(cases.length, 'case')})`, reason: error.message });
    }
  }
  return { scenarios, skipped };
}
