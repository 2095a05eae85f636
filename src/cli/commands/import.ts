import { join } from 'node:path';
import { isSeq, parseDocument, visit } from 'yaml';
import { inert, plural } from '#core/text/describe.ts';
import { parseScenarioFile } from '#core/scenario/file.ts';
import type { Fixture } from '#core/scenario/scenario.ts';
import { addFixtures } from '#import/add-fixtures.ts';
import { importExercism } from '#import/exercism.ts';
import { importHumanEvalPack } from '#import/humanevalpack.ts';
import type { Imported } from '#import/imported.ts';
import { readTextFile, readWithUnixLines, writeTextFile } from '../files.ts';
import { EXIT, printJson, warn } from '../output.ts';
import { withSandbox } from '../sandbox.ts';
import { scenarioText, writeScenarios } from '../scenario-files.ts';

interface Options {
  out: string;
  force?: boolean;
  json?: boolean;
}

const DATA_SET_BYTES = 100_000_000;

function printOutcome(summary: string, skipped: Imported['skipped']): void {
  const lines = skipped.map(({ task, reason }) => `Skipped ${task}: ${reason}`);
  console.log(
    inert([...lines, `${summary}${skipped.length > 0 ? `, and skipped ${skipped.length}` : ''}.`].join('\n')),
  );
}

function deliver({ scenarios, skipped }: Imported, { out, force, json }: Options): void {
  const files = scenarios.map((scenario) => ({ path: join(out, `${scenario.name}.yaml`), scenario }));
  writeScenarios(files, force);
  if (json) printJson({ imported: files.length, files: files.map(({ path }) => path), skipped });
  else printOutcome(`Wrote ${plural(files.length, 'scenario')} to ${out}`, skipped);
  if (files.length > 0) return;
  warn('Nothing could be imported.');
  process.exitCode = EXIT.error;
}

export async function humanEvalPack(file: string, options: Options): Promise<void> {
  const text = readTextFile(file, DATA_SET_BYTES);
  deliver(await withSandbox((sandbox) => importHumanEvalPack(text, sandbox)), options);
}

export async function exercism(
  file: string,
  options: Options & { solution?: string; export?: string; description?: string },
): Promise<void> {
  const text = readTextFile(file);
  const [solution, description] = [options.solution, options.description].map(
    (path) => path && readWithUnixLines(path),
  );
  const given = { solution, description, export: options.export };
  deliver(await withSandbox((sandbox) => importExercism(text, sandbox, given, file)), options);
}

/** The file's own text with more fixtures, so that its comments and layout stay. Null if its list is an alias. */
function withMoreFixtures(path: string, text: string, added: Fixture[]): string | null {
  const document = parseDocument(text, { intAsBigInt: true });
  const list = document.get('fixtures');
  if (!isSeq(list)) return null;
  if (/\.json$/i.test(path)) {
    const scenario = parseDocument(text).toJS() as { fixtures: Fixture[] };
    return scenarioText(path, { ...scenario, fixtures: [...scenario.fixtures, ...added] });
  }
  for (const fixture of added) {
    const node = document.createNode(fixture, { flow: true, aliasDuplicateObjects: false });
    visit(node, {
      Scalar(key, scalar) {
        if (key !== 'key' && typeof scalar.value === 'string') scalar.type = 'QUOTE_DOUBLE';
      },
    });
    list.add(node);
  }
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}

export function fixtures(file: string, { into, json }: { into: string; json?: boolean }): void {
  const before = readWithUnixLines(into);
  const { scenario, added, skipped, notes } = addFixtures(
    parseScenarioFile(before, into),
    readTextFile(file),
    file,
  );
  if (added.length > 0)
    writeTextFile(into, withMoreFixtures(into, before, added) ?? scenarioText(into, scenario));
  notes.forEach(warn);
  if (json) printJson({ added, skipped, notes });
  else printOutcome(`Added ${plural(added.length, 'fixture')} to ${into}`, skipped);
}
