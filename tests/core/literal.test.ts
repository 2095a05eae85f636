import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseLiteral, parseLiterals, showLiteral } from '#core/value/literal.ts';
import { parseScenarioFile, scenarioYaml } from '#core/scenario/file.ts';
import { scenarioSchema } from '#core/scenario/scenario.ts';
import { encode, type Value } from '#core/value/value.ts';

const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({ unit: fc.constantFrom(...' \n\r\t#:-"\'0e1\ufffd\0') }),
);

/** As they arrive from the API. */
const values = fc
  .oneof(
    fc.anything({ withBigInt: true, withMap: true, withSet: true, stringUnit: 'binary' }),
    text,
    fc.date({ min: new Date(0), max: new Date('9999-01-01') }),
    fc.constantFrom(
      /a+\//g,
      new TypeError('no'),
      Uint8Array.of(1),
      { $date: 1 },
      JSON.parse('{"__proto__":1,"<<":{"a":1}}'),
    ),
  )
  .map((value) => JSON.parse(JSON.stringify(encode(value))) as Value);

test('every value reads back from the cell that shows it', async () => {
  await fc.assert(
    fc.property(values, (value) => void expect(parseLiteral(showLiteral(value))).toEqual(value)),
    { numRuns: 1000 },
  );
});

test('every scenario reads back from its YAML', async () => {
  await fc.assert(
    fc.property(values, text, (value, words) => {
      const scenario = scenarioSchema.parse({
        name: '007',
        export: 'bond',
        prompt: `a${words}b`,
        reference: `${words};${words}`,
        fixtures: [{ name: words, args: [value], expect: value }],
      });
      expect(parseScenarioFile(scenarioYaml(scenario))).toEqual(scenario);
    }),
    { numRuns: 500 },
  );
});

test('arguments are written as in a call', () => {
  expect(parseLiterals("'a', -0, -1n, { b: [undefined] }, new Map([[NaN, `x`]]),")).toEqual([
    'a',
    { $number: '-0' },
    { $bigint: '-1' },
    { b: [{ $undefined: true }] },
    { $map: [[{ $number: 'NaN' }, 'x']] },
  ]);
  expect(parseLiterals('')).toEqual([]);
});

test.each([
  ['hello', 'Text needs quotes: "hello"'],
  ['007', 'would lose its leading zero'],
  ['1 + 1', 'is not a plain value'],
  ['1], [2', 'is not a plain value'],
  ['1,5', 'Write one value'],
  ['9007199254740993', 'would be rounded'],
  ['new Date("01/02/2024")', 'takes an ISO date'],
  ['{ a: 1, a: 2 }', 'occurs twice'],
])('the cell %s is refused', (cell, message) => {
  expect(() => parseLiteral(cell)).toThrow(message);
});
