import { statSync } from 'node:fs';
import { request } from '#client/http.ts';
import { plural } from '#core/text/describe.ts';
import { problemsOf, Refusal } from '#core/errors.ts';
import type { ScenarioCheck } from '#core/scenario/check.ts';
import { parseScenarioFile } from '#core/scenario/file.ts';
import type { Scenario } from '#core/scenario/scenario.ts';
import { readYaml } from '#core/scenario/yaml-source.ts';
import { checkScenario, unscored } from '#subjects/function/check/index.ts';
import { showCheck, type FileCheck } from '../check-view.ts';
import { remoteServer } from '../connect.ts';
import { readEnvironment } from '../environment.ts';
import { readTextFile } from '../files.ts';
import { EXIT, printJson, viewFor } from '../output.ts';
import { withSandbox } from '../sandbox.ts';
import { scenarioFilesIn } from '../scenario-files.ts';

type Checker = (scenario: Scenario) => Promise<ScenarioCheck>;

async function checkFile(file: string, checker: Checker): Promise<FileCheck> {
  let text: string, scenario: Scenario;
  try {
    text = readTextFile(file);
    scenario = parseScenarioFile(text, file);
  } catch (error) {
    return { file, ...unscored(problemsOf(error)) };
  }
  const result = await checker(scenario);
  if (result.ok) return { file, ...result };
  const { lineOf } = readYaml(text, file);
  const pathOf = (field: string): (string | number)[] =>
    (field.match(/\w+/g) ?? []).map((key) => (/^\d+$/.test(key) ? Number(key) : key));
  const problems = result.problems.map((problem) => ({ ...problem, line: lineOf(pathOf(problem.field)) }));
  return { file, ...result, problems };
}

export async function check(path: string, { json }: { json?: boolean }): Promise<void> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Refusal(`Cannot read ${path}: there is no such file or folder.`);
  const files = stats.isDirectory() ? scenarioFilesIn(path) : [path];
  const view = viewFor(process.stdout);

  const checks: FileCheck[] = [];
  const checkAll = async (checker: Checker): Promise<void> => {
    for (const file of files) {
      const result = await checkFile(file, checker);
      checks.push(result);
      if (!json) console.log(showCheck(view, result));
    }
  };
  // A check stores nothing, so locally it needs only the sandbox, which starts far sooner than a server.
  const remote = remoteServer(readEnvironment());
  if (remote) await checkAll((scenario) => request(remote, 'POST', '/api/scenarios/check', { scenario }));
  else await withSandbox((sandbox) => checkAll((scenario) => checkScenario(sandbox, scenario)));

  const invalid = checks.filter(({ ok }) => !ok).length;
  if (json) printJson(stats.isDirectory() ? { ok: invalid === 0, scenarios: checks } : checks[0]);
  else if (stats.isDirectory())
    console.log(`\n${plural(checks.length, 'scenario')}, ${invalid} with problems.`);
  process.exitCode = invalid === 0 ? EXIT.ok : EXIT.failed;
}
