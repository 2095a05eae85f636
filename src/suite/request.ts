import * as z from 'zod';
import { LIMITS } from '#core/limits.ts';
import { contenderChoiceSchema } from '#core/api/contenders.ts';
import { runOptionsSchema, runRequestSchema } from '#core/api/runs.ts';

export const contendersSchema = z
  .array(contenderChoiceSchema, { error: 'must be a list of contenders' })
  .min(1, 'must list a contender')
  .max(LIMITS.suiteContenders);
const contenders = contendersSchema.default([{}]);
const repeat = z.int().min(1).max(LIMITS.suiteRepeats).default(1);
const scenarios = z.array(runRequestSchema.shape.scenario).max(LIMITS.suiteScenarios);

export const suiteRequestSchema = runOptionsSchema
  .pick({ seed: true, editFormat: true, conversation: true })
  .extend({
    name: z.string().trim().min(1).max(200).default('Suite'),
    scenarios: scenarios.default([]),
    contenders,
    repeat,
    concurrency: z.int().min(1).max(LIMITS.queue).optional(),
    maxCostUsd: z.number().positive().optional(),
    start: z
      .enum(['reference', 'build'])
      .optional()
      .describe(
        'By default a scenario starts from its reference if it has one. `reference` requires one, and `build` leaves the start to each scenario',
      ),
    /** A draft takes more scenarios, and waits to be started. */
    draft: z.boolean().default(false),
  });
export type SuiteRequest = z.input<typeof suiteRequestSchema>;
export type ParsedSuiteRequest = z.output<typeof suiteRequestSchema>;

export const moreScenariosSchema = z.strictObject({ scenarios });

export const estimateRequestSchema = z.strictObject({
  scenarios: z.int().min(0).max(LIMITS.suiteScenarios),
  contenders,
  repeat,
});

export const retryQuerySchema = z.strictObject({
  maxCostUsd: z
    .union([z.literal('none').transform(() => null), z.coerce.number().positive()], {
      error: 'must be a number of US dollars above 0, or none',
    })
    .optional()
    .describe('A new cap for the whole suite, or `none`. Left out, the cap stays'),
});

export const shareQuerySchema = z.strictObject({ receipts: z.stringbool().default(false) });

export const suiteFilterSchema = z.object({
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, { error: 'must be the `next` of an earlier page' })
    .optional(),
});

export const reportQuerySchema = z.object({ format: z.enum(['json', 'csv', 'junit']).default('json') });
