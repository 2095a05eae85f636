import { join } from 'node:path';
import { isMap, isSeq, parseDocument, visit, type Document, type Node } from 'yaml';
import { Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import { inert, plural } from '#core/text/describe.ts';
import { parseScenarioFile } from '#core/scenario/file.ts';
import type { Fixture, Scenario } from '#core/scenario/scenario.ts';
import { hasTooManyTokens } from '#core/scenario/yaml-size.ts';
import { readYaml } from '#core/scenario/yaml-source.ts';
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

/** The file's own text with the fixtures of `after`, so that its comments and layout stay. Null if they cannot. */
function withFixtures(path: string, text: string, before: Fixture[], after: Fixture[]): string | null {
  if (/\.json$/i.test(path))
    return scenarioText(path, { ...(readYaml(text, path).data as object), fixtures: after });
  if (hasTooManyTokens(text)) return null;
  const document = parseDocument(text, { intAsBigInt: true, uniqueKeys: false });
  const list = document.get('fixtures');
  if (!isSeq(list)) return null;
  for (const [index, fixture] of after.entries()) {
    const item = list.items[index];
    if (index >= before.length) list.add(nodeOf(document, fixture));
    else if (fixture.hidden === before[index]?.hidden) continue;
    // A mark on an alias or its anchor would reach other fixtures too.
    else if (isMap(item) && !item.anchor) item.set('hidden', fixture.hidden);
    else return null;
  }
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}

function nodeOf(document: Document, fixture: Fixture): Node {
  const node = document.createNode(fixture, { flow: true, aliasDuplicateObjects: false });
  visit(node, {
    Scalar(key, scalar) {
      const isText = typeof scalar.value === 'string';
      if (isText && (key !== 'key' || scalar.value === '<<')) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return node;
}

function rewrite(path: string, text: string, before: Scenario, after: Scenario): void {
  const inPlace = withFixtures(path, text, before.fixtures, after.fixtures);
  const written = inPlace ?? scenarioText(path, after);
  if (Buffer.byteLength(written) > LIMITS.requestBytes)
    throw new Refusal(`Nothing was added, as ${path} would be larger than ${LIMITS.requestBytes} bytes.`);
  writeTextFile(path, written);
  if (inPlace === null) warn(`${path} was written anew, without its comments and layout.`);
}

export async function fixtures(
  file: string,
  { into, json }: { into: string; json?: boolean },
): Promise<void> {
  const text = readWithUnixLines(into);
  const before = parseScenarioFile(text, into);
  const { scenario, added, changed, skipped, notes } = await withSandbox((sandbox) =>
    addFixtures(sandbox, before, readTextFile(file), file),
  );
  if (changed) rewrite(into, text, before, scenario);
  notes.forEach(warn);
  if (json) printJson({ added, skipped, notes });
  else printOutcome(`Added ${plural(added.length, 'fixture')} to ${into}`, skipped);
}
