import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Refusal } from '#core/errors.ts';
import { parseScenarioFile, scenarioYaml } from '#core/scenario-file.ts';
import type { Scenario } from '#core/scenario.ts';
import { makeFolder, readTextFile, writeTextFile } from './files.ts';

const SCENARIO_FILE = /\.(ya?ml|json)$/i;

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? filesIn(path) : SCENARIO_FILE.test(entry.name) ? [path] : [];
    });
}

/** Every scenario in these files and folders. One bad file refuses them all, so that none is left out unseen. */
export function readScenarios(paths: string[]): Scenario[] {
  const files = new Set(paths.flatMap((path) => (isFolder(path) ? filesIn(path) : [path])));
  if (files.size === 0)
    throw new Refusal(`There is no .yaml, .yml or .json file in ${paths.join(', ')}, so nothing ran.`);
  const problems: string[] = [];
  const byName = new Map<string, { file: string; scenario: Scenario }>();
  for (const file of files) {
    try {
      const scenario = parseScenarioFile(readTextFile(file), file);
      const twin = byName.get(scenario.name);
      if (twin) throw new Refusal(`${twin.file} and ${file} are both named ${scenario.name}. Rename one.`);
      byName.set(scenario.name, { file, scenario });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problems.push(error.message);
    }
  }
  if (problems.length > 0) throw new Refusal(problems.join('\n'));
  return Array.from(byName.values(), ({ scenario }) => scenario);
}

export function scenarioText(path: string, scenario: object): string {
  return /\.json$/i.test(path) ? `${JSON.stringify(scenario, null, 2)}\n` : scenarioYaml(scenario);
}

/** `out` names a file if it ends like one, and otherwise a folder. */
export function scenarioPath(out: string, name: string): string {
  return SCENARIO_FILE.test(out) ? out : join(out, `${name}.yaml`);
}

/** Writes all of the files, or none if one would replace a different file. */
export function writeScenarios(files: { path: string; scenario: object }[], force = false): void {
  const texts = files.map(({ path, scenario }) => ({ path, text: scenarioText(path, scenario) }));
  const taken = force
    ? []
    : texts.filter(({ path, text }) => existsSync(path) && readTextFile(path) !== text);
  if (taken.length > 0) {
    const paths = taken.map(({ path }) => path).join(', ');
    throw new Refusal(`Nothing was written, as it would replace ${paths}. Pass --force, or another --out.`);
  }
  for (const { path, text } of texts) {
    makeFolder(dirname(path));
    writeTextFile(path, text);
  }
}
