import * as z from 'zod';
import { FAULT_KIND_NAMES } from '#core/scenario/faults.ts';
import { outcomeSchema } from '#core/value/outcome.ts';
import type { Saved, ScenarioDetail, ScenarioPage } from '#core/scenario/saved.ts';
import { fixtureFields, scenarioSchema } from '#core/scenario/scenario.ts';
import { previewSchema } from '#import/preview.ts';
import type { UploadResult } from '#import/upload.ts';
import { next, problems, time } from './common.ts';
import { run } from './runs.ts';

const name = z.string();
const version = z.int().nullable().describe('Null for a bundled scenario');

export const archived = z.object({ name, archived: z.boolean() });

export const scenarioPage = z.object({
  scenarios: z.array(
    archived.extend({ version, prompt: z.string(), fixtures: z.int(), savedAt: time.nullable() }),
  ),
  next,
}) satisfies z.ZodType<ScenarioPage>;

export const scenarioDetail = archived.extend({
  version,
  scenario: scenarioSchema,
  versions: z.array(z.object({ version: z.int(), author: z.string().nullable(), savedAt: time })),
  runs: z.array(run),
  diff: z
    .array(z.object({ change: z.enum(['added', 'removed', 'same', 'gap']), line: z.int(), text: z.string() }))
    .optional(),
}) satisfies z.ZodType<ScenarioDetail>;

export const saved = z.object({
  name,
  version: z.int(),
  created: z.boolean(),
  replacesBundled: z.literal(true).optional(),
}) satisfies z.ZodType<Saved>;

export const imported = z.object({
  saved: z.array(saved.extend({ fixtures: z.int() })),
  skipped: z.array(z.object({ task: z.string(), reason: z.string() })),
  notes: z.array(z.string()),
  previews: z.array(previewSchema).optional(),
}) satisfies z.ZodType<UploadResult>;

const calls = z.array(fixtureFields.shape.args);
const edit = z.object({ kind: z.enum(FAULT_KIND_NAMES), line: z.int(), description: z.string() });

export const scenarioCheck = z
  .object({
    ok: z.boolean(),
    problems,
    fixtures: z.array(z.object({ ok: z.boolean(), hidden: z.boolean(), actual: outcomeSchema })),
    fault: edit
      .extend({ kind: z.enum([...FAULT_KIND_NAMES, 'replace', 'source']), source: z.string() })
      .nullable(),
    mutants: z.object({
      total: z.int(),
      caught: z.int(),
      survivors: z.array(edit.extend({ before: z.string(), after: z.string() })),
    }),
    suggestions: z.array(z.object({ fixture: fixtureFields, catches: z.int() })),
    valid: z.object({ allowed: calls, refused: calls, conditions: z.array(z.string()) }).optional(),
  })
  .describe('What is wrong with it, and how many mutants its fixtures catch');
