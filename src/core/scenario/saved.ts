import * as z from 'zod';
import { nextSchema } from '../api/fields.ts';
import { runSummarySchema } from '../api/runs.ts';
import { scenarioSchema } from './scenario.ts';

export const scenarioFilterSchema = z.object({
  q: z.string().max(200).optional(),
  archived: z.stringbool().optional(),
  cursor: z.string().max(100).optional(),
});
export type ScenarioFilter = z.infer<typeof scenarioFilterSchema>;

export const saveRequestSchema = z.strictObject({
  scenario: z.looseObject({}),
  /** The newest version that the author knows of; 0 for none. Left out, the save cannot conflict. */
  basedOn: z.int().min(0).optional(),
});

export const scenarioHeadSchema = z.object({
  name: z.string(),
  version: z.int().nullable().describe('Null for a bundled scenario'),
  archived: z.boolean(),
});

/** A scenario as lists show it. A bundled one has no version and no date. */
const scenarioSummarySchema = scenarioHeadSchema.extend({
  prompt: z.string().describe('Its first few hundred characters'),
  fixtures: z.int(),
  savedAt: z.iso.datetime().nullable(),
});
export type ScenarioSummary = z.infer<typeof scenarioSummarySchema>;

export const scenarioPageSchema = z.object({ scenarios: z.array(scenarioSummarySchema), next: nextSchema });
export type ScenarioPage = z.infer<typeof scenarioPageSchema>;

const scenarioVersionSchema = z.object({
  version: z.int(),
  author: z.string().nullable(),
  savedAt: z.iso.datetime(),
});
export type ScenarioVersion = z.infer<typeof scenarioVersionSchema>;

const scenarioDetailSchema = scenarioHeadSchema.extend({
  scenario: scenarioSchema,
  versions: z.array(scenarioVersionSchema).describe('Newest first'),
});
export type ScenarioDetail = z.infer<typeof scenarioDetailSchema>;

export const scenarioHistorySchema = scenarioDetailSchema.extend({ runs: z.array(runSummarySchema) });
export type ScenarioHistory = z.infer<typeof scenarioHistorySchema>;

export const savedSchema = z.object({
  name: z.string(),
  version: z.int(),
  created: z.boolean().describe('False when the newest version already held exactly this'),
  replacesBundled: z
    .literal(true)
    .optional()
    .describe('Set when this save puts it in the place of a bundled scenario'),
});
export type Saved = z.infer<typeof savedSchema>;

/** How a request names one version of a scenario. */
export function versionedName(name: string, version: number | null): string {
  return version === null ? name : `${name}@${version}`;
}
