import type { ScenarioInput } from '#core/scenario/scenario.ts';

export interface Imported {
  scenarios: ScenarioInput[];
  skipped: { task: string; reason: string }[];
}
