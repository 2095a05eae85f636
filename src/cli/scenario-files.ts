import { existsSync, globSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Refusal } from '#core/errors.ts';
import { parseScenarioFile, scenarioYaml } from '#core/scenario/file.ts';
import type { Scenario } from '#core/scenario/scenario.ts';
import { isFolder, jsonText, makeFolder, readTextFile, writeTextFile } from './files.ts';

const SCENARIO_FILE = /\.(ya?ml|json)$/i;

export function scenarioFilesIn(folder: string): string[] {
  const files = globSync('**/*', { cwd: folder, exclude: ['**/node_modules'] }).filter((name) =>
    SCENARIO_FILE.test(name),
  );
  if (files.length === 0) throw new Refusal(`${folder} holds no .yaml, .yml or .json file.`);
  return files.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).map((name) => join(folder, name));
}

export function readScenarioFile(path: string): Scenario {
  return parseScenarioFile(readTextFile(path), path);
}

/** These files, and those in these folders. `others` lie there too, and the command reads them for another purpose. */
export function scenarioFilesAt(paths: string[], others: string[]): string[] {
  const isScenario = (file: string): boolean => !others.some((other) => resolve(other) === resolve(file));
  return [
    ...new Set(paths.flatMap((path) => (isFolder(path) ? scenarioFilesIn(path).filter(isScenario) : [path]))),
  ];
}

/** One bad file refuses them all, so that none is left out unseen. */
export function readScenarios(files: string[]): Scenario[] {
  const problems: string[] = [];
  const byName = new Map<string, { file: string; scenario: Scenario }>();
  for (const file of files) {
    try {
      const scenario = readScenarioFile(file);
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
  return /\.json$/i.test(path) ? jsonText(scenario) : scenarioYaml(scenario);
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
