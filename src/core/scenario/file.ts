import { Document, visit } from 'yaml';
import type { Problem } from '../problem.ts';
import { signatureOf } from './function-signature.ts';
import { scenarioSchema, type Fixture, type Scenario } from './scenario.ts';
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

/** Objects to an unquoted `1e3`, `1.10` or `NULL` where the function takes or returns text, and to an empty value. */
export function retyping(
  value: unknown,
  written: string | undefined,
  takesText: () => boolean,
): string | null {
  if (value !== null && typeof value !== 'number' && typeof value !== 'boolean') return null;
  if (written === undefined || written === String(value) || written === '~') return null;
  if (written === '') return 'is empty. Write null, or "" for empty text';
  return takesText()
    ? `${written} would be read as ${value}, where the function uses text. Write "${written}" or ${value}`
    : null;
}

function retypedValues(scenario: Scenario, { spellingOf, lineOf }: YamlSource): Problem[] {
  const { fixtures } = scenario;
  const problems: Problem[] = [];
  const signature = signatureOf(scenario);
  const fieldsOf = (fixture: Fixture): (readonly [number | 'expect', unknown])[] => [
    ...fixture.args.entries(),
    ['expect', 'expect' in fixture ? fixture.expect : undefined],
  ];
  const holdingText = new Set(
    fixtures.flatMap(fieldsOf).flatMap(([position, value]) => (typeof value === 'string' ? position : [])),
  );

  function takesText(position: number | 'expect'): boolean {
    const declared = position === 'expect' ? signature?.returns.type : signature?.parameters[position]?.type;
    return declared ? declared === 'text' : holdingText.has(position);
  }

  for (const [index, fixture] of fixtures.entries()) {
    for (const [position, value] of fieldsOf(fixture)) {
      const path = ['fixtures', index, ...(position === 'expect' ? [position] : ['args', position])];
      const message = retyping(value, spellingOf(path), () => takesText(position));
      const field = `fixtures[${index}].${position === 'expect' ? position : `args[${position}]`}`;
      if (message) problems.push({ field, message, line: lineOf(path) });
    }
  }
  return problems;
}

const FIXTURE_LINE_CHARS = 90;

/** A value on one line. The library's document would take a kilobyte for each element. */
function flow(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(', ')}]`;
  return isFields(value) ? `{${pairsOf(value).join(', ')}}` : quoted(value);
}

/** `checkEncoding` would take a bare U+FFFD for damage. */
const quoted = (value: unknown): string => JSON.stringify(value).replaceAll('\ufffd', '\\uFFFD');

function pairsOf(fields: object): string[] {
  const isPlain = (key: string): boolean => /^(?!(true|false|null)$)[a-z_$][\w$]*$/i.test(key);
  return Object.entries(fields)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${isPlain(key) ? key : quoted(key)}: ${flow(item)}`);
}

function fixtureYaml(fixture: object): string {
  const pairs = pairsOf(fixture);
  const line = `{${pairs.join(', ')}}`;
  return `  - ${line.length <= FIXTURE_LINE_CHARS ? line : pairs.join('\n    ')}\n`;
}

/** A scenario, finished or not, as a person would write it: code in blocks, and a short fixture on one line. */
export function scenarioYaml(scenario: object): string {
  const { fixtures, ...fields } = scenario as { fixtures?: object[] };
  const document = new Document(fields, { aliasDuplicateObjects: false });
  // Bare, `<<` would merge, and `checkEncoding` would take U+FFFD for damage.
  visit(document, {
    Scalar(_, node) {
      if (/^<<$|\ufffd/.test(String(node.value))) node.type = 'QUOTE_DOUBLE';
    },
  });
  const head = document
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true, blockQuote: 'literal', flowCollectionPadding: false })
    .replaceAll('\ufffd', '\\uFFFD');
  if (!fixtures) return head;
  return `${head}fixtures:${fixtures.length > 0 ? '' : ' []'}\n${fixtures.map(fixtureYaml).join('')}`;
}
