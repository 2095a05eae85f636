import * as z from 'zod';
import { problemSchema } from '../problem.ts';
import { outcomeSchema } from '../value/outcome.ts';
import { FAULT_KIND_NAMES, faultSchema } from './faults.ts';
import { fixtureFields, fixtureSchema } from './scenario.ts';

/** A mutant of the reference that no fixture catches. `before` and `after` are the lines that differ. */
const survivorSchema = z.object({
  kind: z.enum(FAULT_KIND_NAMES),
  line: z.int(),
  description: z.string(),
  before: z.string(),
  after: z.string(),
});
export type Survivor = z.infer<typeof survivorSchema>;

const calls = z.array(fixtureFields.shape.args);

/** The reply to `POST /api/scenarios/check`, which is 200 even for an invalid scenario. */
export const scenarioCheckSchema = z
  .object({
    ok: z.boolean().describe('True when there are no problems. Survivors are advice, not problems'),
    problems: z.array(problemSchema),
    fixtures: z
      .array(z.object({ ok: z.boolean(), hidden: z.boolean(), actual: outcomeSchema }))
      .describe('What the reference does on each fixture, in order. Empty when it could not be run'),
    fault: faultSchema
      .extend({ source: z.string() })
      .nullable()
      .describe('The fault that a run from the reference would use'),
    mutants: z.object({ total: z.int(), caught: z.int(), survivors: z.array(survivorSchema) }),
    suggestions: z
      .array(z.object({ fixture: fixtureSchema, catches: z.int() }))
      .describe('Fixtures for the author to accept, each with the number of survivors that it catches'),
    valid: z
      .object({ allowed: calls, refused: calls, conditions: z.array(z.string()) })
      .optional()
      .describe(
        'Fresh inputs unlike any fixture that `valid` lets by and rules out, and conditions that the fixtures meet',
      ),
  })
  .describe('What is wrong with it, and how many mutants its fixtures catch');
export type ScenarioCheck = z.infer<typeof scenarioCheckSchema>;
