import { Document, isCollection, visit } from 'yaml';
import type { Problem } from '../errors.ts';
import { signatureOf, type FunctionSignature } from './function-signature.ts';
import { scenarioSchema, type Scenario } from './scenario.ts';
import { refuseProblems, validate } from '../validate.ts';
import { isFields } from '../value/value.ts';
import { checkEncoding, readYaml, type YamlSource } from './yaml-source.ts';

/** Reads YAML or JSON. Throws a Refusal that names the field and line of each problem. */
export function parseScenarioFile(text: string, subject = 'The scenario'): Scenario {
  checkEncoding(text, subject);
  const source = readYaml(text, subject);
  if (!isFields(source.data)) {
    throw refuseProblems(subject, [
      { field: '', message: 'must hold fields such as name, prompt and fixtures', line: 1 },
    ]);
  }
  const scenario = validate(subject, scenarioSchema, source.data, source.lineOf);
  const problems = retypedValues(scenario, source);
  if (problems.length > 0) throw refuseProblems(subject, problems);
  return scenario;
}

/** Objects to an unquoted `1e3`, `1.10` or `NULL` where the tool takes or returns text, and to an empty value. */
export function retyping(
  value: unknown,
  written: string | undefined,
  takesText: () => boolean,
): string | null {
  if (value !== null && typeof value !== 'number' && typeof value !== 'boolean') return null;
  if (written === undefined || written === String(value) || written === '~') return null;
  if (written === '') return 'is empty. Write null, or "" for empty text';
  return takesText()
    ? `${written} would be read as ${value}, where the tool uses text. Write "${written}" or ${value}`
    : null;
}

function retypedValues(scenario: Scenario, { spellingOf, lineOf }: YamlSource): Problem[] {
  const { fixtures } = scenario;
  const problems: Problem[] = [];
  let signature: FunctionSignature | null | undefined;

  function takesText(position: number | 'expect'): boolean {
    signature ??= signatureOf(scenario);
    const declared = position === 'expect' ? signature?.returns : signature?.parameters[position]?.type;
    if (declared) return declared === 'text';
    return fixtures.some(
      (fixture) => typeof (position === 'expect' ? expectOf(fixture) : fixture.args[position]) === 'string',
    );
  }

  for (const [index, fixture] of fixtures.entries()) {
    for (const [position, value] of [...fixture.args.entries(), ['expect', expectOf(fixture)] as const]) {
      const path = ['fixtures', index, ...(position === 'expect' ? [position] : ['args', position])];
      const message = retyping(value, spellingOf(path), () => takesText(position));
      const field = `fixtures[${index}].${position === 'expect' ? position : `args[${position}]`}`;
      if (message) problems.push({ field, message, line: lineOf(path) });
    }
  }
  return problems;
}

function expectOf(fixture: Scenario['fixtures'][number]): unknown {
  return 'expect' in fixture ? fixture.expect : undefined;
}

const FIXTURE_LINE_CHARS = 90;

/** A scenario, finished or not, as a person would write it: code in blocks, and a short fixture on one line. */
export function scenarioYaml(scenario: object): string {
  const document = new Document(scenario, { aliasDuplicateObjects: false });
  const fixtures = document.get('fixtures');
  if (isCollection(fixtures)) {
    visit(fixtures, {
      Collection(_, node, path) {
        if (path.length > 1) node.flow = true;
        if (path.length === 1) node.flow = JSON.stringify(node).length <= FIXTURE_LINE_CHARS;
      },
      Scalar(key, node) {
        if (key !== 'key' && typeof node.value === 'string') node.type = 'QUOTE_DOUBLE';
      },
    });
  }
  // Bare, `<<` would merge, and `checkEncoding` would take U+FFFD for damage.
  visit(document, {
    Scalar(_, node) {
      if (/^<<$|\ufffd/.test(String(node.value))) node.type = 'QUOTE_DOUBLE';
    },
  });
  return document
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true, blockQuote: 'literal', flowCollectionPadding: false })
    .replaceAll('\ufffd', '\\uFFFD');
}
