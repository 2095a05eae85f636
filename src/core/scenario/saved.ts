import * as z from 'zod';
import type { Scenario } from './scenario.ts';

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

/** A scenario as lists show it. A bundled one has no version and no date. */
export interface ScenarioSummary {
  name: string;
  version: number | null;
  /** Its first few hundred characters. */
  prompt: string;
  fixtures: number;
  archived: boolean;
  savedAt: string | null;
}

export interface ScenarioPage {
  scenarios: ScenarioSummary[];
  next: string | null;
}

export interface ScenarioVersion {
  version: number;
  author: string | null;
  savedAt: string;
}

export interface ScenarioDetail {
  name: string;
  version: number | null;
  archived: boolean;
  scenario: Scenario;
  /** Newest first. */
  versions: ScenarioVersion[];
}

export interface Saved {
  name: string;
  version: number;
  /** False when the newest version already held exactly this. */
  created: boolean;
  /** Set when this save puts it in the place of a bundled scenario. */
  replacesBundled?: true;
}

/** How a request names one version of a scenario. */
export function versionedName(name: string, version: number | null): string {
  return version === null ? name : `${name}@${version}`;
}
