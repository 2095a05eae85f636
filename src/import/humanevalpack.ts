import * as z from 'zod';
import { showOutcome } from '#core/text/describe.ts';
import { messageOf, Refusal } from '#core/errors.ts';
import { GENERATED_FOLDER, scenarioSchema, type Fixture, type Scenario } from '#core/scenario/scenario.ts';
import { validate } from '#core/validate.ts';
import type { Value } from '#core/value/value.ts';
import type { Sandbox } from '#sandbox/types.ts';
import { applySplices, insert } from '#faults/mutate/edit.ts';
import { Scopes } from '#faults/mutate/scope.ts';
import { isTarget, sitesOf, textOf, type Site } from '#faults/mutate/sites.ts';
import { withHiddenMarked } from '#subjects/function/fixtures.ts';
import { MOST_STEPS, Verifier } from '#subjects/function/verifier.ts';
import type { Imported } from './imported.ts';

const taskSchema = z.object({
  task_id: z.string(),
  prompt: z.string(),
  instruction: z.string().optional(),
  entry_point: z.string(),
  canonical_solution: z.string(),
  buggy_solution: z.string(),
  test: z.string(),
});
type Task = z.infer<typeof taskSchema>;

/** Some tests draw their inputs at random, and an import must give the same scenario each time. */
const SEED = 1;
const RECORDER = '$record';

/** The lines of a JSONL file, or the items of a JSON list, each as JSON. */
function recordsOf(text: string): { place: string; json: string }[] {
  if (!/^\s*\[/.test(text))
    return text.split(/\r\n?|\n/).map((json, index) => ({ place: `line ${index + 1}`, json }));
  try {
    const items = JSON.parse(text.trim()) as unknown[];
    return items.map((item, index) => ({ place: `item ${index + 1}`, json: JSON.stringify(item) }));
  } catch (error) {
    throw new Refusal(`The file is not JSON: ${messageOf(error)}`);
  }
}

/** Reads HumanEvalPack's JavaScript JSONL. Every line that is not blank ends up in one of the two lists. */
export async function importHumanEvalPack(text: string, sandbox: Sandbox): Promise<Imported> {
  const { scenarios, skipped }: Imported = { scenarios: [], skipped: [] };
  for (const { place, json } of recordsOf(text)) {
    if (json.trim() === '') continue;
    let label = place;
    try {
      const task = validate('The task', taskSchema, JSON.parse(json.trim()));
      label = task.task_id;
      const scenario = await scenarioOf(task, sandbox);
      if (scenarios.some(({ name }) => name === scenario.name))
        throw new Refusal('An earlier task has this id.');
      scenarios.push(scenario);
    } catch (error) {
      // Anything else is the sandbox's failure, and says nothing about the task.
      if (!(error instanceof Refusal || error instanceof SyntaxError)) throw error;
      const reason = error instanceof Refusal ? error.message : `It does not parse: ${error.message}`;
      skipped.push({ task: label, reason });
    }
  }
  return { scenarios, skipped };
}

async function scenarioOf(task: Task, sandbox: Sandbox): Promise<Scenario> {
  const { name: exportName, statement } = entryOf(task);
  const [reference, faulty] = [task.canonical_solution, task.buggy_solution].map((solution) =>
    asModule(task.prompt + solution, statement.start),
  ) as [string, string];
  const name = `humanevalpack-${task.task_id.split('/').at(-1)}`;
  const scenario = validate('The scenario', scenarioSchema, {
    name,
    prompt: `${task.instruction ?? task.prompt.trim()}\n\nThe file is an ES module that exports ${exportName}.`,
    export: exportName,
    file: `${GENERATED_FOLDER}/${name}.js`,
    reference,
    fault: { source: faulty },
    tolerance: toleranceOf(task.test),
    fixtures: await recordCalls(reference, exportName, task.test, sandbox),
  });

  const verifier = new Verifier(sandbox, scenario, SEED);
  const { failed, steps } = await verifier.measure(reference, scenario.fixtures);
  if (failed.length > 0)
    throw new Refusal('Its solution gives other results when each call runs on its own.');
  const cases = scenario.fixtures.map((fixture, index) => ({ ...fixture, steps: steps[index] }));
  // Many bugs are endless loops, which the tight budget of a screening ends at once.
  if ((await verifier.screen([faulty], cases))[0]?.failed.length === 0) {
    throw new Refusal('Its bug changes the result of none of the calls that its test makes.');
  }
  return withHiddenMarked(sandbox, scenario);
}

/** The margin in assertions such as `Math.abs(a - b) < 1e-6`. */
function toleranceOf(test: string): number | undefined {
  const margins = [...test.matchAll(/<\s*(\de-\d+|0\.000\d+)/g)].map(([, margin]) => Number(margin));
  return margins.length > 0 ? Math.min(...margins) : undefined;
}

/** A script may assign to variables that it never declares. In a module that throws. */
function missingDeclarations(sites: Site[]): string {
  const scopes = new Scopes(sites);
  const names = sites
    .filter((site) => site.node.type === 'Identifier' && isTarget(site) && scopes.isGlobal(site))
    .map((site) => textOf(site));
  return names.length > 0 ? `let ${[...new Set(names)].join(', ')};\n` : '';
}

/** The functions that a script declares at its top level, each with the statement that does so. */
function functionsOf(sites: Site[]): { name: string; statement: Site }[] {
  const [program] = sites as [Site];
  return new Scopes(sites).nearby(program, 'callables', program.end).map(({ name, site }) => ({
    name,
    statement: program.children.find(({ end }) => end >= site.end) as Site,
  }));
}

function entryOf({ prompt, canonical_solution, entry_point }: Task): { name: string; statement: Site } {
  const functions = functionsOf(sitesOf(prompt + canonical_solution)).filter(
    ({ statement }) => statement.start < prompt.length,
  );
  // The data set sometimes spells an entry point in another letter case than its code does.
  const entry =
    functions.find(({ name }) => name === entry_point) ??
    functions.find(({ name }) => name.toLowerCase() === entry_point.toLowerCase());
  if (!entry) throw new Refusal(`Its prompt declares no function named ${entry_point}.`);
  return entry;
}

function asModule(script: string, entryStart: number): string {
  const source = `${applySplices(script, [insert(entryStart, 'export ')]).trim()}\n`;
  try {
    return missingDeclarations(sitesOf(source)) + source;
  } catch {
    // A bug may be a syntax error.
    return source;
  }
}

/**
 * Runs the test in the sandbox, with the function's name shadowed by a recorder. The reference
 * is outside that scope, so the calls that it makes on itself are not recorded.
 */
async function recordCalls(
  reference: string,
  name: string,
  test: string,
  sandbox: Sandbox,
): Promise<Fixture[]> {
  const sites = sitesOf(test);
  const testFunction = functionsOf(sites).find((declared) => /^test/i.test(declared.name));
  const source = `${reference}
    export function ${RECORDER}() {
      const [$tool, $calls] = [${name}, []];
      let $failures = 0;
      {
        const console = { log() {}, assert(holds) { if (!holds) $failures++; } };
        const ${name} = (...args) => {
          const before = structuredClone(args);
          const result = $tool(...args);
          $calls.push({ args: before, expect: structuredClone(result) });
          return result;
        };
        {
          ${missingDeclarations(sites)}${test}
          ;${testFunction ? `if ($calls.length === 0) ${testFunction.name}();` : ''}
        }
      }
      return { calls: $calls, failures: $failures };
    }`;
  const recorder = new Verifier(sandbox, { export: RECORDER, tolerance: 0 }, SEED);
  const outcome = (await recorder.observe([source], [{ args: [], steps: MOST_STEPS }]))[0]?.[0]?.outcome;
  if (outcome?.status !== 'returned') {
    throw new Refusal(`On its own solution, its test ${outcome ? showOutcome(outcome) : 'did not run'}`);
  }
  const { calls = [], failures } = outcome.value as {
    calls?: { args: Value[]; expect: Value }[];
    failures?: number;
  };
  if (failures) throw new Refusal('Its solution fails its own test.');
  if (calls.length === 0) throw new Refusal(`Its test makes no call of ${name} that can be recorded.`);
  return [...new Map(calls.map((call) => [JSON.stringify(call.args), call])).values()];
}
