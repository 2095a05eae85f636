import * as z from 'zod';
import { FAULT_KIND_NAMES } from './faults.ts';
import { LIMITS } from '../limits.ts';
import type { Expectation } from '../value/outcome.ts';
import { valueSchema } from '../value/schema.ts';
import type { Value } from '../value/value.ts';

export const GENERATED_FOLDER = 'src/tools/generated';

export type Fixture = { name?: string; args: Value[]; hidden?: boolean } & Expectation;

const source = z.string().min(1).max(LIMITS.sourceChars);

/** A fixture's fields, before the rule that it expects exactly one thing. */
export const fixtureFields = z.strictObject({
  name: z.string().max(200).optional(),
  args: z.array(valueSchema, { error: 'must be a list of arguments, such as ["a b"]' }),
  expect: valueSchema.optional(),
  throws: z
    .union([z.literal(true), z.string().min(1)], { error: 'must be true, or text from the error message' })
    .optional(),
  hidden: z.boolean().optional(),
});

export const fixtureSchema = fixtureFields
  .refine((fixture) => (fixture.expect === undefined) !== (fixture.throws === undefined), {
    error: 'needs exactly one of expect and throws',
  })
  .transform((fixture) => fixture as Fixture);

const faultChoiceSchema = z.union(
  [
    z.enum(['any', ...FAULT_KIND_NAMES]),
    z.strictObject({ find: source, replace: z.string().max(LIMITS.sourceChars) }),
    z.strictObject({ source }),
  ],
  { error: `must be any, ${FAULT_KIND_NAMES.join(', ')}, { find, replace } or { source }` },
);

const fields = z.strictObject({
  name: z.string().regex(/^[A-Za-z0-9][\w.-]{0,99}$/, {
    error:
      'must be up to 100 letters, digits, dots, hyphens and underscores, starting with a letter or digit',
  }),
  prompt: z.string().trim().min(1).max(LIMITS.promptChars),
  export: z.string().max(100).optional(),
  file: z
    .string()
    .max(200)
    .regex(/^(\w[\w.-]*\/)*\w[\w.-]*\.m?[jt]s$/, {
      error: 'must be a relative path inside the workspace that ends in .ts or .js',
    })
    .optional(),
  reference: source.optional(),
  start: z.enum(['build', 'reference']).optional(),
  fault: faultChoiceSchema.default('any'),
  attempts: z.int().min(1).max(LIMITS.attempts).default(3),
  tolerance: z.number().min(0).default(1e-9),
  /** A JavaScript expression over `args`. Fresh inputs that fail it are not used. */
  valid: z.string().trim().min(1).max(LIMITS.promptChars).optional(),
  /** Keeps the digest of the hidden fixtures from being guessed. */
  salt: z.string().min(16).max(200).optional(),
  fixtures: z.array(fixtureSchema).min(1).max(LIMITS.fixtures),
});

export const isJavaScriptName = (name: string): boolean =>
  /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(name);

const camelCase = (name: string): string =>
  name.replace(/[._-]+(.?)/g, (_, next: string) => next.toUpperCase());

/** One schema serves file, form and API. Its output is valid input. */
export const scenarioSchema = fields.transform((scenario, context) => {
  const report = (path: string[], message: string): void =>
    context.addIssue({ code: 'custom', path, message });
  const { name, fault, reference, fixtures } = scenario;
  const given = typeof fault === 'object';
  const start = scenario.start ?? (given ? 'reference' : 'build');
  const exportName = scenario.export ?? camelCase(name);

  if (!isJavaScriptName(exportName)) {
    report(['export'], `must name the function under test, and "${exportName}" is not a JavaScript name`);
  }
  if (given && start === 'build') report(['start'], 'must be reference when the fault is given');
  if (start === 'reference' && reference === undefined) {
    report(['reference'], `is required ${given ? 'when the fault is given' : 'with start: reference'}`);
  }
  if (given && 'find' in fault && reference !== undefined) {
    const count = reference.split(fault.find).length - 1;
    if (count !== 1) report(['fault', 'find'], `must occur once in the reference, and occurs ${count} times`);
  }
  if (fixtures.every((fixture) => fixture.hidden))
    report(['fixtures'], 'needs at least one that is not hidden');

  return { ...scenario, export: exportName, file: scenario.file ?? `${GENERATED_FOLDER}/${name}.ts`, start };
});

export type Scenario = z.output<typeof scenarioSchema>;
export type ScenarioInput = z.input<typeof scenarioSchema>;

export function expectationOf(fixture: Fixture): Expectation {
  return 'expect' in fixture ? { expect: fixture.expect } : { throws: fixture.throws };
}
