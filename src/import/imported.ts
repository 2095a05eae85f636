import * as z from 'zod';
import type { ScenarioInput } from '#core/scenario/scenario.ts';

export const skippedSchema = z.array(z.object({ task: z.string(), reason: z.string() }));

export interface Imported {
  scenarios: ScenarioInput[];
  skipped: z.infer<typeof skippedSchema>;
}
