import { expect, test } from 'vitest';
import { parseFixtures } from '#import/fixtures.ts';

const toolOf = (signature: string) => ({ export: 'f', reference: `export function f${signature} {}` });
const TEXT = '(text: string): string';
const LENGTH = '(text: string): number';
const MAYBE = '(text: string): string | null';
const MINUS = '(a: number, b: number): number';

/** Each fixture as its arguments and then its result. */
const read = (signature: string, text: string) =>
  parseFixtures(text, toolOf(signature)).fixtures.map((fixture) => [
    ...fixture.args,
    'expect' in fixture ? fixture.expect : { throws: fixture.throws },
  ]);

// prettier-ignore
test.each([
  ['rows of spaces and of empty text', TEXT, 'text,expect\n"   ",""\n"",""\n  ,\nb,b', [['   ', ''], ['', ''], ['  ', ''], ['b', 'b']]],
  ['a first result that reads like a heading', TEXT, 'E3\terror\nA1\tok', [['E3', 'error'], ['A1', 'ok']]],
  ['a later row that reads like a header', TEXT, 'a\tb\ntext\tresult', [['a', 'b'], ['text', 'result']]],
  ['everyday headings', TEXT, 'input\toutput\na\tb', [['a', 'b']]],
  ['a heading that cannot be a result', LENGTH, 'word\tresult\nab\t2', [['ab', 2]]],
  ['a pasted cell of two lines', LENGTH, 'text\texpect\n"a\nb"\t3\nsize 5"\t7', [['a\nb', 3], ['size 5"', 7]]],
  ['null where the result may be null', MAYBE, 'text,expect\nnull,null\na,"null"\nb,""', [['null', null], ['a', 'null'], ['b', '']]],
  ['null under a heading that says text', MAYBE, 'text,expect:text\na,null', [['a', 'null']]],
  ['an argument that may be missing', '(text: string | undefined): Promise<string | null>', 'text,expect\nundefined,null', [[{ $undefined: true }, null]]],
  ['a point that another number explains', MINUS, 'a;b;expect\n1.200;0.5;0.7', [[1.2, 0.5, 0.7]]],
  ['a point that the heading explains', MINUS, 'a:number;b;expect\n1.125;1;0', [[1.125, 1, 0]]],
  ['a space after each comma', '(n: number, text: string): string', 'n, text, expect\n1, a b, "x, y"\n2,c, " d"', [[1, 'a b', 'x, y'], [2, 'c', ' d']]],
  ['JSON Lines of pairs', MINUS, '[[17, 0], 17]\n[[13, 13], 0]\n', [[17, 0, 17], [13, 13, 0]]],
  ['one pair', MINUS, '[[17, 0], 17]\n', [[17, 0, 17]]],
  ['a JSON list of pairs', '(list)', '[\n[[[2, 1]], [1, 2]],\n[[[]], []]\n]', [[[2, 1], [1, 2]], [[], []]]],
  ['a label beside every argument', '(who, greeting)', 'name,who,greeting,expect\nfirst,Ann,Hi,Hi Ann', [['Ann', 'Hi', 'Hi Ann']]],
])('%s are read as written', (_, signature, text, rows) => {
  expect(read(signature, text)).toEqual(rows);
});

test.each([
  [
    LENGTH,
    'text\texpect\n"open\t1\nplain\t1\nsize 5"\t2',
    'line 2: opens a quote that closes on a later line',
  ],
  [LENGTH, 'text\texpect\n"hello"\t7', 'line 2: has "hello" in quotes'],
  [TEXT, 'E3\tresult\nA1\tok', 'unclear whether line 1 (E3 result) is the header'],
  [TEXT, 'text\tTEXT2\na\tA', 'unclear whether line 1'],
  [TEXT, '```csv\ntext,expect\na,a\n```', 'line 4: is a Markdown fence'],
  [TEXT, 'E3,error\nA1,ok', 'no header row'],
  [TEXT, 'text,expect\n"""a""",b', 'line 2: text: Every cell is in quotes'],
  [TEXT, 'text,expect\na, b\nc, d', 'line 2: expect: has spaces that may be only padding'],
  [
    '(who, greeting)',
    'name,greeting,expect\nAnn,Hello,Hello Ann',
    'argument who, and the column name may be',
  ],
  ["(who, greeting = 'Hi')", 'name,word,expect\nAnn,Hello,Hello Ann', 'the column name may be'],
  ['(a, b)', 'b,expect\n1,2', 'no column for the argument a'],
  ['(n)', 'id,n\n1,2', 'no use for the columns id'],
  [MAYBE, 'text,expect\na,NULL', 'line 2: expect: "NULL" may be text or no value'],
  [MAYBE, 'text,expect\na,', 'line 2: needs a value for expect'],
  [MINUS, 'a;b;expect\n1.200;1.000;200', 'line 2: a: "1.200" may have a decimal point or a thousands mark'],
  [MINUS, '1.200\t1\t2', 'a thousands mark'],
  [MINUS, '{"a":1,"b":1,"expect":0}\n{"b":1,"expect":0}', 'line 2: a: is empty'],
  [MINUS, '[[1, 1], 0]\n[[0, 0], NaN]', 'line 2: NaN is not JSON'],
  [MINUS, '[[1, 1], 0]\n[1, 1, 0]', 'line 2: must be an object such as'],
  ['(list: number[])', '[[1, 2], 3]\n[[4, 5], 9]', 'line 1: has 2 arguments, and the function takes 1'],
])('for f%s, %j is refused with its cause', (signature, text, message) => {
  expect(() => read(signature, text)).toThrow(message);
});

test('without a reference, the fixtures at hand tell how many arguments there are, and whether null is text', () => {
  const fixtures = [{ args: ['Bo', 'Hi'], expect: 'Hi Bo' }];
  expect(() => parseFixtures('name,greeting,expect\nAnn,Hi,Hi Ann', { fixtures })).toThrow(
    'may be that or a label',
  );
  const sheet = 'who,greeting,expect\nAnn,Hi,null';
  expect(() => parseFixtures(sheet, { fixtures })).toThrow('may be text or no value');
  expect(
    parseFixtures(sheet, { fixtures: [...fixtures, { args: ['', ''], expect: null }] }).fixtures,
  ).toEqual([{ args: ['Ann', 'Hi'], expect: null }]);
});

test('a row that gives no fixture is listed', () => {
  const { fixtures, skipped } = parseFixtures('x,y\ntext,expect\na,a\n,\n\ntext,expect', toolOf(TEXT));
  expect(fixtures).toEqual([{ args: ['a'], expect: 'a' }]);
  expect(skipped).toEqual([
    { task: 'line 1 (x,y)', reason: 'It is above the header.' },
    { task: 'line 4 (,)', reason: 'It is blank. For empty text, write "" in its cells.' },
    { task: 'line 6 (text,expect)', reason: 'It repeats the header.' },
  ]);
});
