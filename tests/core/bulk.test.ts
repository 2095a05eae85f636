import { expect, test } from 'vitest';
import { parseScenarioFile } from '#core/scenario/file.ts';
import { takeBulk } from '#core/value/bulk.ts';
import { parseLiterals, showLiteral } from '#core/value/literal.ts';

const PAD = `"${'x'.repeat(40)}"`;
const ZEROS = Array(500_001).fill(0);
const HUGE = JSON.stringify(ZEROS);

test.each([
  ['numbers', '1.0, 1e-05, -0, -0.0', [1, 1e-5, { $number: '-0' }, { $number: '-0' }]],
  ['bare keys', '{a: true, 1.0: null}', [{ a: true, '1.0': null }]],
  ['text that looks like structure', '"a: [1], \\" # b"', ['a: [1], " # b']],
  ['a key named __proto__', '{"__proto__":1}', [JSON.parse('{"__proto__":1}')]],
])('%s are taken as YAML reads them', (_, items, values) => {
  const { rest, parts } = takeBulk(`a: [${items}, ${PAD}]\nb: 1`);
  expect([...parts]).toEqual([[3, [...values, JSON.parse(PAD)]]]);
  expect(rest).toMatch(/^a: \[ +\]\nb: 1$/);
});

test.each([
  '9007199254740993',
  '1e999',
  '007',
  'word',
  "'text'",
  '.nan',
  '*alias',
  '{"a": 1, a: 2}',
  '{<<: {}}',
  '!!set {"a": null}',
  '{args: [1]}',
  '1 # comment\n',
])('a list that holds %j is left to the parser', (item) => {
  const yaml = `[${item}, ${PAD}]`;
  expect(takeBulk(yaml)).toEqual({ rest: yaml, parts: new Map() });
});

test('brackets inside text are not taken', () => {
  expect(takeBulk(`a: |\n  [${PAD}]\nb: '[${PAD}]'\n# [${PAD}]`).parts.size).toBe(0);
});

test('a huge YAML file opens whole, with its aliases', () => {
  const { fixtures } = parseScenarioFile(
    `name: f\nprompt: x\nfixtures:\n- { args: [&all ${HUGE}, 1], expect: 2 }\n- { args: [], expect: *all }`,
  );
  expect(JSON.stringify(fixtures)).toBe(`[{"args":[${HUGE},1],"expect":2},{"args":[],"expect":${HUGE}}]`);
});

test('a mistake in a huge JSON file has its line', () => {
  const fixtures = [{ args: [ZEROS], expect: 1 }, { args: [] }];
  expect(() => parseScenarioFile(JSON.stringify({ name: 'f', prompt: 'x', fixtures }, null, 1))).toThrow(
    'line 500013: fixtures[1]: needs exactly one',
  );
});

test('the editor reads back a huge cell, and text with as many commas', () => {
  const values = [{ text: HUGE }, [-1.5, { $number: '-0' }]];
  expect(parseLiterals(values.map(showLiteral).join(', '))).toEqual(values);
  expect(() => parseLiterals(`"${HUGE}"] + [1`)).toThrow('more than 500,000 values');
});
