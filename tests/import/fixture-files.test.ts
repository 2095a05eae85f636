import { expect, test } from 'vitest';
import { parseFixtures } from '#import/fixtures.ts';

const tool = {
  export: 'price',
  reference: 'export const price = (zip: string, kilos: number, express = false): number => kilos;',
};
const CLEAN = 'zip,kilos,expect\n007,1.5,3\n1e3,1e3,4\n';
const FIXTURES = [
  { args: ['007', 1.5], expect: 3 },
  { args: ['1e3', 1000], expect: 4 },
];

test.each([
  ['a clean file', CLEAN],
  ['a byte order mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['semicolons', CLEAN.replaceAll(',', ';')],
  ['tabs', CLEAN.replaceAll(',', '\t')],
  ['blank rows and columns', '\n,,,\nzip,kilos,expect,\n007,1.5,3,\n,,,\n\n1e3,1e3,4,\n'],
  ['a title row', `Prices, by zip, 2024\n${CLEAN.replaceAll(',', ';')}`],
  ['other headings in another order', 'Expected Result,KILOS,Zip\n3,1.5,007\n4,1e3,1e3'],
  ['cells copied without their header', '007\t1.5\t\t3\n1e3\t1e3\t\t4'],
  ['a column of argument lists', 'args,expect\n"[""007"", 1.5]",3\n"\'1e3\', 1e3",4'],
  ['JSON', JSON.stringify(FIXTURES, null, '\t')],
  ['the fixtures of a JSON scenario', JSON.stringify({ name: 'price', fixtures: FIXTURES })],
  ['JSON Lines', `${FIXTURES.map((fixture) => JSON.stringify(fixture)).join('\r\n\r\n')}\r\n`],
  ['JSON keyed by parameter', '{"zip":"007","kilos":1.5,"expect":3}\n{"expect":4,"kilos":1e3,"zip":"1e3"}'],
])('%s gives the same fixtures', (_, text) => {
  expect(parseFixtures(text, tool).fixtures).toEqual(FIXTURES);
});

test('errors, hiding, labels, empty text and left-out arguments are read', () => {
  const text = 'name,zip,kilos,express,expect,throws,hidden\nfree,,0,,,positive,\n," a\nb ",2,TRUE,5,,Yes';
  expect(parseFixtures(text, tool).fixtures).toEqual([
    { name: 'free', args: ['', 0], throws: 'positive' },
    { args: [' a\nb ', 2, true], expect: 5, hidden: true },
  ]);
});

test('whatever was skipped or assumed is noted', () => {
  const { fixtures, notes } = parseFixtures('My cases\nword,expect,notes\nab,2,easy');
  expect(fixtures).toEqual([{ args: ['ab'], expect: 2 }]);
  expect(notes.join('\n')).toMatch(
    /Line 1 .* My cases\nexpect was read as numbers.*\nThe column notes was skipped/,
  );
});

test('without declared types, a heading or the fixtures at hand say which columns are text', () => {
  const padded = [{ args: ['007'], expect: 3 }];
  expect(() => parseFixtures('zip,expect\n12,2\n007,3')).toThrow('line 3: zip: "007" leaves open');
  expect(parseFixtures('zip:text,expect\n007,3').fixtures).toEqual(padded);
  expect(parseFixtures('zip,expect\n007,3', { fixtures: [{ args: ['a'], expect: 1 }] }).fixtures).toEqual(
    padded,
  );
});

test('a result that reads like a heading does not make its row the header', () => {
  const level = { export: 'level', reference: 'export function level(status: number): string {}' };
  expect(parseFixtures('404\terror\n200\tok', level).fixtures).toEqual([
    { args: [404], expect: 'error' },
    { args: [200], expect: 'ok' },
  ]);
  expect(() => parseFixtures('200,ok\n404,error\n301,moved', level)).toThrow('no header row');
  expect(parseFixtures('1,expect\n200,ok', level).fixtures).toEqual([{ args: [200], expect: 'ok' }]);
});

test('the type of `this` takes no column', () => {
  const twice = { export: 'twice', reference: 'export function twice(this: void, n: number): number {}' };
  expect(parseFixtures('n,expect\n2,4', twice).fixtures).toEqual([{ args: [2], expect: 4 }]);
});

test('a parameter may be called like a column', () => {
  const greet = { export: 'greet', reference: 'export function greet(name: string): string {}' };
  expect(parseFixtures('name,expect\n42,Hi 42', greet).fixtures).toEqual([{ args: ['42'], expect: 'Hi 42' }]);
});

test.each([
  ['zip;kilos;expect\na;1,5;3', 'line 2: kilos: "1,5" is not a plain number'],
  ['zip,kilos,expect\n"a\nb",1,2\nc,007,3', 'line 4: kilos:'],
  ['zip,kilos,expect\na,9007199254740993,3', 'would be rounded to 9007199254740992'],
  ['zip,kilos,expect\na,1,000,3', 'line 2: "3" is under no heading'],
  ['zip,kilos,expect\na,1', 'line 2: has 2 cells'],
  ['zip,kilos,expect\na,1,', 'line 2: needs a value for expect'],
  ['zip,kilos,expect\n"a,1,2\nb,1,2', 'line 2: Quoted field unterminated'],
  ['zip,kilos,expect,result\na,1,2,2', 'mean the same'],
  ['id,zip,kilos,expect\n1,a,1,2', 'no use for the columns id'],
  ['zip,kilos,expect\ncaf\ufffd,1,2', 'line 2: is not UTF-8'],
  ['zip,kilos,expect\na,,2', 'line 2: kilos: is empty'],
  ['zip,expect\na,2', 'no column for the argument kilos'],
  ['zip,kilos,expect\na,1,2\nb,1,2\nTotal,2,4', 'line 4: looks like a row of totals'],
  ['// cases\n[{"args":[1],"expect":1}]', 'Remove any comment'],
  ['a,1,2\nb,3,4', 'no header row'],
  ['zip,kilos,expect\n', 'no fixtures'],
  [
    '{"args":[1],"expect":1}\n{"args":[9007199254740993],"expect":1}',
    'line 2: 9007199254740993 would be rounded',
  ],
  ['[{"args":[1],"expect":1},\n{"args":1,"expect":1}]', 'line 2: args: must be a list'],
  [`zip,kilos,expect\n${'a,1,2\n'.repeat(2001)}`, 'holds 2000 at most'],
])('a file that cannot be read as meant is refused with the cause (%#)', (text, message) => {
  expect(() => parseFixtures(text, tool)).toThrow(message);
});
