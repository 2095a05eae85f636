import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseScenarioFile } from '#core/scenario/file.ts';
import { folderWith } from '../support/folder.ts';
import { molt } from '../support/molt.ts';

const read = (cwd: string, path: string) => readFileSync(join(cwd, path), 'utf8');

async function created(files: Record<string, string>, name: string, ...args: string[]) {
  const cwd = folderWith(files);
  const result = await molt(['new', Object.keys(files)[0]!, '--export', name, ...args], { cwd });
  const path = `${name}.yaml`;
  return { ...result, scenario: existsSync(join(cwd, path)) ? parseScenarioFile(read(cwd, path)) : null };
}

const PRICE = {
  'src/price.ts': `import { readFileSync } from 'node:fs';
import { round } from './money.js';
import * as tax from './tax/index.ts';
import type { Missing } from 'some-package';

const scale = 1;
export const load = (path: string): Missing => readFileSync(path);

/** The price with tax. */
export function total(net: number, region: 'eu' | 'us'): number {
  if (net < 0) throw new Error('negative'); // no refunds
  return round(scale * net * (1 + tax.rates[region]));
}
console.log(total(1, 'eu'));
`,
  'src/money.ts': 'const scale = 100;\nexport const round = (n: number) => Math.round(n * scale) / scale;\n',
  'src/tax/index.ts': "export { default as rates } from './rates.json';\n",
  'src/tax/rates.json': '{ "eu": 0.2, "us": 0.07 }',
};

test('molt new bundles what the function needs, keeps its text, and records the examples', async () => {
  const { scenario, code } = await created(PRICE, 'total', '--args', '[9.99, "eu"]', '--args', '[-1, "us"]');
  expect(code).toBe(0);
  expect(scenario?.fixtures).toEqual([
    { args: [9.99, 'eu'], expect: 11.99 },
    { args: [-1, 'us'], throws: true },
  ]);
  expect(scenario?.reference).toContain(
    "/** The price with tax. */\nexport function total(net: number, region: 'eu' | 'us')",
  );
  expect(scenario?.reference).toContain('// no refunds');
  expect(scenario?.reference).not.toMatch(/readFileSync|console\.log|import /);
  expect(scenario?.prompt).toContain('The price with tax.');
  expect(scenario?.prompt).not.toContain('round(');
});

test('an argument is not retyped where the function takes text', async () => {
  const files = { 'a.ts': 'export const pad = (code: string, width: number) => code.padStart(width);' };
  expect(await created(files, 'pad', '--args', '[1e3, 5]')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Write "1e3" or 1000'),
    scenario: null,
  });
  const { scenario } = await created(files, 'pad', '--args', '["1e3", 0.4e1]');
  expect(scenario?.fixtures).toEqual([{ args: ['1e3', 4], expect: ' 1e3' }]);
});

test('without examples it makes arguments up from the types, and replaces no file unasked', async () => {
  const { scenario, cwd } = await created(PRICE, 'total');
  expect(scenario?.fixtures).toContainEqual({ args: [10, 'eu'], expect: 12 });
  const again = await molt(['new', 'src/price.ts', '--export', 'total', '--args', '[1, "us"]'], { cwd });
  expect(again).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
  expect(parseScenarioFile(read(cwd, 'total.yaml'))).toEqual(scenario);
});

test('made-up arguments of a type that holds itself are small, and of that type', async () => {
  const source = `interface Tree { value: number; children: Tree[]; next: Tree | null }
export function size({ children, next }: Tree): number {
  return children.reduce((sum, child) => sum + size(child), next ? 1 + size(next) : 1);
}`;
  const { fixtures } = (await created({ 'a.ts': source }, 'size')).scenario!;
  expect(fixtures.filter((fixture) => 'throws' in fixture)).toEqual([]);
  const sizes = fixtures.map((fixture) => Number('expect' in fixture && fixture.expect));
  expect(Math.max(...sizes)).toBeGreaterThan(2);
  expect(Math.max(...sizes)).toBeLessThan(10);
});

test('made-up arguments follow literal types, and leave out `this`', async () => {
  const source = 'export function f(this: void, a: 1n | -2n, b: -1, c: `x`) { return `${a} ${b} ${c}`; }';
  expect((await created({ 'a.ts': source }, 'f')).scenario?.fixtures).toEqual([
    { args: [{ $bigint: '1' }, -1, 'x'], expect: '1 -1 x' },
    { args: [{ $bigint: '-2' }, -1, 'x'], expect: '-2 -1 x' },
  ]);
});

test.each([
  [
    'CommonJS',
    {
      'a.js': 'const b = require("./b"); exports.shout = (s) => s.toUpperCase() + b;',
      'b.js': 'module.exports = "!";',
    },
  ],
  [
    'CommonJS that exports only it',
    { 'a.js': 'module.exports = function (s) { return s.toUpperCase() + "!"; };' },
  ],
  [
    'CommonJS that exports another function',
    {
      'a.js': 'const shout = (s) => s.toUpperCase() + "!";\nmodule.exports = (s) => shout(s).length; // main',
    },
  ],
  [
    'a re-export',
    { 'a.js': 'export * from "./b.js";', 'b.js': 'export const shout = (s) => s.toUpperCase() + "!";' },
  ],
  ['a default export', { 'a.js': 'export default function shout(s) { return s.toUpperCase() + "!"; }' }],
  [
    'a filled table',
    {
      'a.js':
        'const t = {};\nt.end = "!";\nconst f = (s) => s.toUpperCase() + t.end;\nexport { f as shout };',
    },
  ],
  [
    'a table that calls it back',
    {
      'a.js':
        'const by = new Map();\nby.set("a", () => shout("A") + "!");\nexport const shout = (s) => by.get(s)?.() ?? s.toUpperCase();',
    },
  ],
  [
    'a property of its own',
    { 'a.js': 'export function shout(s) { return s.toUpperCase() + shout.end; }\nshout.end = "!";' },
  ],
  [
    'checks of its own',
    {
      'a.js':
        'import assert from "node:assert";\nconst ends = ["!"];\nexport const shout = (s) => s.toUpperCase() + ends[0];\nends.forEach((end) => assert(shout(end)));',
    },
  ],
  ['a later assignment', { 'a.js': 'export let shout;\nshout = (s) => s.toUpperCase() + "!";' }],
  [
    'a line that starts with a semicolon',
    {
      'a.js':
        'const t = {}\nconst unused = 1\n;["end"].forEach((key) => (t[key] = "!"))\nexport const shout = (s) => s.toUpperCase() + t.end',
    },
  ],
  [
    'a comment that only sounds like CommonJS',
    { 'a.js': '// This script exports nothing.\nconst shout = (s) => s.toUpperCase() + "!";' },
  ],
])('it finds an untyped function behind %s', async (_, files) => {
  expect((await created(files, 'shout')).scenario?.fixtures).toContainEqual({ args: ['a'], expect: 'A!' });
});

test.each([
  ['import pad from "left-pad";\nexport const f = (s) => pad(s);', /a\.js imports "left-pad"/],
  ['import { g } from "./gone.js";\nexport const f = g;', /Could not resolve "\.\/gone\.js"/],
  ['export const g = 1;', /No matching export .* "f"/],
  ['export const f = () => Math.random();', /depends on chance/],
  ['export const f = () => process.cwd();', /process is not defined/],
  ['export const f = () => () => 1;', /no fixture can state/],
])('`%s` is refused with the cause', async (source, message) => {
  const result = await created({ 'a.js': source }, 'f', '--args', '[1]');
  expect(result).toMatchObject({ code: 2, scenario: null, stderr: expect.stringMatching(message) });
});

test('--fixtures keeps text as text, fills in what is blank, and lists a row that disagrees', async () => {
  const files = {
    'a.ts': 'export const size = (code: string): number => code.length;',
    'rows.csv': '\ufeffCode;Expect\r\n007;3\r\n1e3;\r\n\r\nab;5\r\n',
  };
  const { scenario, stderr } = await created(files, 'size', '--fixtures', 'rows.csv');
  expect(scenario?.fixtures).toEqual([
    { args: ['007'], expect: 3 },
    { args: ['1e3'], expect: 3 },
  ]);
  expect(stderr).toContain('Skipped size("ab"): It returned 2; expected 5.');
});

test("molt import fixtures adds to a file and keeps the author's comments", async () => {
  const cwd = folderWith({
    's.yaml': '# mine\nname: size\nprompt: x\nfixtures:\n  - { args: ["a"], expect: 1 } # first\n',
    'rows.csv': 'text,expect\n007,3\na,2\n"two\nlines",9\n',
  });
  const { stdout } = await molt(['import', 'fixtures', 'rows.csv', '--into', 's.yaml'], { cwd });
  expect(stdout).toContain('Skipped size("a"): It expects 2, and an earlier fixture expects 1.');
  expect(read(cwd, 's.yaml')).toMatch(/^# mine\n[^]*# first\n/);
  expect(parseScenarioFile(read(cwd, 's.yaml')).fixtures.map(({ args }) => args)).toEqual([
    ['a'],
    ['007'],
    ['two\nlines'],
  ]);
});

test('molt import humanevalpack writes a file per task, lists the rest, and fails if there is none', async () => {
  const task = {
    task_id: 'JavaScript/1',
    prompt: 'const twice = (n) => {\n',
    entry_point: 'twice',
    canonical_solution: '  return n * 2\n}\n',
    buggy_solution: '  return n * 3\n}\n',
    test: 'console.assert(twice(4) === 8)',
  };
  const cwd = folderWith({
    'pack.jsonl': `\ufeff${JSON.stringify(task)}\r\n{"task_id":\r\n`,
    'none.jsonl': '[]',
  });
  const { code, stdout } = await molt(['import', 'humanevalpack', 'pack.jsonl', '--out', 'out', '--json'], {
    cwd,
  });
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { imported: 1, skipped: [{ task: 'line 2' }] }]);
  expect(parseScenarioFile(read(cwd, 'out/humanevalpack-1.yaml'))).toMatchObject({
    start: 'reference',
    fixtures: [{ args: [4], expect: 8 }],
  });
  expect((await molt(['import', 'humanevalpack', 'none.jsonl', '--out', 'out'], { cwd })).code).toBe(2);
});

test('a row marked hidden reveals no other in the file, and hides its twin', async () => {
  const rows = [1, 2, 3, 4].map((n) => `  - { args: [${n}], expect: ${2 * n} } # row ${n}\n`);
  const cwd = folderWith({
    's.yaml': `name: double\nprompt: x\nfixtures:\n${rows.join('')}`,
    'rows.csv': 'n,expect,hidden\n7,14,yes\n1,2,yes\n8,16,\n',
  });
  await molt(['import', 'fixtures', 'rows.csv', '--into', 's.yaml'], { cwd });
  const { fixtures } = parseScenarioFile(read(cwd, 's.yaml'));
  expect(fixtures.filter(({ hidden }) => hidden).map(({ args }) => args[0])).toEqual([1, 3, 7]);
  expect(read(cwd, 's.yaml')).toContain('# row 3');
});

test('molt import fixtures leaves no file too large to open', async () => {
  const text = `name: size\nprompt: x\nfixtures:\n  - { args: ["a"], expect: 1 }\n#${'x'.repeat(7_999_900)}\n`;
  const cwd = folderWith({ 's.yaml': text, 'rows.csv': `text,expect\n${'b'.repeat(100)},100\n` });
  const { stderr } = await molt(['import', 'fixtures', 'rows.csv', '--into', 's.yaml'], { cwd });
  expect(stderr).toContain('Nothing was added, as s.yaml would be larger than 8000000 bytes');
  expect(read(cwd, 's.yaml') === text).toBe(true);
});
