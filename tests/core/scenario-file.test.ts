import { expect, test } from 'vitest';
import { parseScenarioFile } from '#core/scenario/file.ts';
import { scenarioSchema } from '#core/scenario/scenario.ts';

const FILE = `name: add-one
prompt: Add one.
reference: |
  export const addOne = (n) => n + 1;
fixtures:
  - { args: [1], expect: 2 }
  - { args: [.nan], expect: { $number: NaN } }
`;

test('defaults are filled in, and the result is a valid scenario itself', () => {
  const scenario = parseScenarioFile(FILE);
  expect(scenario).toMatchObject({
    export: 'addOne',
    file: 'src/tools/generated/add-one.ts',
    start: 'build',
    fault: 'any',
    attempts: 3,
  });
  expect(scenario.fixtures[1]).toEqual({ args: [{ $number: 'NaN' }], expect: { $number: 'NaN' } });
  expect(scenarioSchema.parse(scenario)).toEqual(scenario);
});

test('JSON, CRLF and a byte order mark give the same scenario', () => {
  const scenario = parseScenarioFile(FILE);
  expect(parseScenarioFile(JSON.stringify(scenario, null, '\t'))).toEqual(scenario);
  expect(parseScenarioFile(`\ufeff${FILE.replaceAll('\n', '\r\n')}`)).toEqual(scenario);
});

test('a given fault implies starting from the reference', () => {
  expect(parseScenarioFile(`${FILE}fault: { find: '+', replace: '-' }`).start).toBe('reference');
});

test.each([
  ['  - { args: 3, expect: 2 }', 'line 8: fixtures[2].args: must be a list'],
  ['  - { args: [3] }', 'line 8: fixtures[2]: needs exactly one of expect and throws'],
  ['  - { args: [3], expected: 4 }', 'line 8: fixtures[2].expected: is not a known field'],
  [
    '  - { args: [{ $bigint: 12 }], expect: 4 }',
    'line 8: fixtures[2].args[0].$bigint: takes digits in quotes',
  ],
  ['fault: off-by-two', 'line 8: fault: must be any, off-by-one'],
  [
    'fault: { find: nowhere, replace: x }',
    'line 8: fault.find: must occur once in the reference, and occurs 0 times',
  ],
  ['attempts: 0', 'line 8: attempts:'],
  ['file: ../outside.ts', 'line 8: file: must be a relative path'],
  ['name: twice', 'line 8: Map keys must be unique'],
  ['export: [unclosed', 'line 8:'],
])('%s is refused with its field and line', (line, message) => {
  expect(() => parseScenarioFile(FILE + line)).toThrow(message);
});

test('an empty file and a missing field are named', () => {
  expect(() => parseScenarioFile('')).toThrow('must hold fields');
  expect(() => parseScenarioFile(FILE.replace('prompt: Add one.\n', ''))).toThrow('prompt: is required');
});

test('what pasting leaves behind is named', () => {
  expect(() => parseScenarioFile(FILE.replace('name: ', 'name:\u00a0'))).toThrow(
    'line 1: has a no-break space',
  );
  expect(() => parseScenarioFile(`\`\`\`yaml\n${FILE}\`\`\`\n`)).toThrow('line 1: is a Markdown fence');
});

test('aliases cannot blow a small file up', () => {
  const levels = Array.from({ length: 12 }, (_, n) => `x${n + 1}: &x${n + 1} [${Array(9).fill(`*x${n}`)}]`);
  expect(() => parseScenarioFile(['x0: &x0 [1]', ...levels].join('\n'))).toThrow(/alias/i);
});

const ZIP = `name: zip
prompt: Pad.
reference: 'export const zip = (code: string, width: number): string => code;'
fixtures:
  - `;

test.each([
  ['{ args: [007, 5], expect: a }', 'line 5: 007 would lose its leading zero'],
  ['{ args: [a, 9007199254740993], expect: a }', 'or { $bigint: "9007199254740993" }'],
  ['{ args: [a, 1e999], expect: a }', 'too large for a number'],
  ['{ args: [1e3, 5], expect: a }', 'line 5: fixtures[0].args[0]: 1e3 would be read as 1000'],
  ['{ args: [a, 5], expect: 1.10 }', 'fixtures[0].expect: 1.10 would be read as 1.1'],
  ['{ args: [a, 5], expect: }', 'fixtures[0].expect: is empty'],
  ['{ args: [caf\ufffd, 5], expect: a }', 'line 5: is not UTF-8'],
])('%s is never silently changed', (fixture, message) => {
  expect(() => parseScenarioFile(ZIP + fixture)).toThrow(message);
});

test('any spelling of a number is fine where the function takes one', () => {
  expect(parseScenarioFile(`${ZIP}{ args: [null, 1e3, 0x10, -0], throws: true }`).fixtures[0]?.args).toEqual([
    null,
    1000,
    16,
    { $number: '-0' },
  ]);
});

test('a file that is nested too deeply is told so once', () => {
  expect(() => parseScenarioFile(`a: ${'['.repeat(5_000)}`)).toThrow(
    /valid:\n {2}line 1: is nested more than 100 levels deep$/,
  );
});

test('aliases and merges give what they name, and one inside itself is refused', () => {
  const more = '  - &a { args: [3], expect: 4 }\n  - *a\n  - { <<: *a, args: [5] }\n';
  expect(parseScenarioFile(FILE + more).fixtures.slice(2)).toEqual([
    { args: [3], expect: 4 },
    { args: [3], expect: 4 },
    { args: [5], expect: 4 },
  ]);
  expect(() => parseScenarioFile(`${FILE}  - &a { args: [*a], expect: 1 }`)).toThrow(
    'line 8: the alias *a is inside itself',
  );
});
