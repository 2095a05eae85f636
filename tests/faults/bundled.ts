import { readdirSync, readFileSync } from 'node:fs';
import { parseScenarioFile } from '#core/scenario/file.ts';
import type { Scenario } from '#core/scenario/scenario.ts';

const folder = new URL('../../scenarios/', import.meta.url);

export const bundledScenarios: Scenario[] = readdirSync(folder).map((file) =>
  parseScenarioFile(readFileSync(new URL(file, folder), 'utf8'), file),
);
