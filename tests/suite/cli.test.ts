import { XMLParser } from 'fast-xml-parser';
import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Papa from 'papaparse';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { built } from '#local/paths.ts';
import { folderWith } from '../support/folder.ts';
import { ADMIN_TOKEN, molt, serve, type Molt } from '../support/molt.ts';
import { named, startModels } from './models.ts';

let models: Awaited<ReturnType<typeof startModels>>;
let app: Molt;
let bare: Molt;
let cwd: string;

const suite = (args: string, server = app, env = {}) =>
  molt(['suite', ...args.split(' ')], {
    cwd,
    env: { MOLT_URL: server.url, MOLT_TOKEN: ADMIN_TOKEN, ...env },
  });
const read = (path: string) => readFileSync(join(cwd, path), 'utf8');

beforeAll(async () => {
  models = await startModels();
  [app, bare] = await Promise.all([serve(models.env), serve()]);
  cwd = folderWith({
    'scenarios/a.json': named('a'),
    'other/deep/b.json': named('b'),
    'bad/a.json': named('a'),
    'bad/b.yaml': 'name: b\nprompt: x\nfixtures: 3\n',
    'empty/README.md': '',
    'rivals/a.json': named('a'),
    'rivals/contenders.yaml': `\ufeff- label: terse\r\n  systemPrompt: |\r\n    Be terse.\r\n- model: quitter\r\n`,
    'typo.yaml': '- model: good\n- modle: good\n',
    'map.json': { model: 'good' },
  });
  const accepted = await suite('scenarios --json');
  writeFileSync(join(cwd, 'accepted.json'), accepted.stdout);
});
afterAll(() => Promise.all([app.stop(), bare.stop(), models.close()]));

test('--json is one document with the counts', () => {
  expect(JSON.parse(read('accepted.json'))).toMatchObject({ total: 1, healed: 1, failed: 0, errors: 0 });
});

test('it prints a table, writes every format, and exits 1 if any model is under the rate', async () => {
  const { code, stdout, stderr } = await suite(
    'scenarios other --model good --model quitter --min-heal-rate 50% --out out',
  );
  expect(stdout).toMatch(/^b +1\/1 +0\/1 \(gave_up\)$/m);
  expect(stdout).toMatch(/openai-compatible\/good +100% +34\.2% to 100% +2 +0 +0/);
  expect(stderr).toContain('quitter healed 0 of 2 (0%), which is under --min-heal-rate 50%');
  expect(code).toBe(1);
  expect(JSON.parse(read('out/report.json')).gate.outcome).toBe('failed');
  expect(readdirSync(join(cwd, 'out/receipts'))).toHaveLength(4);
  const { data } = Papa.parse(read('out/report.csv'), { header: true, skipEmptyLines: true });
  expect(data).toMatchObject([
    { scenario: 'a', verdict: 'HEALED' },
    { reason: 'gave_up' },
    { scenario: 'b' },
    {},
  ]);
});

test('contenders come from a file, which may lie among the scenarios, and from those saved', async () => {
  await app.json('PUT', '/api/admin/contenders/bar', { agent: 'baseline' });
  const { code, stdout, stderr } = await suite(
    'rivals --contenders rivals/contenders.yaml --contender bar --json',
  );
  expect(JSON.parse(stdout).contenders).toMatchObject([
    { label: 'bar', name: 'baseline', healed: 1 },
    { label: 'terse', healed: 1 },
    { label: 'pi, openai-compatible/quitter', failed: 1 },
  ]);
  expect(stderr).toContain('The data cannot tell "bar" and "terse" apart: they are level on 1 scenario');
  expect(code).toBe(0);
  const env = { MOLT_URL: app.url, MOLT_TOKEN: ADMIN_TOKEN };
  const single = await molt(['run', 'rivals/a.json', '--contender', 'bar', '--json'], { cwd, env });
  expect(JSON.parse(single.stdout).agent).toMatchObject({ name: 'baseline', label: 'bar' });
});

test('a regression exits 1, and a report with nothing in common exits 2', async () => {
  const worse = await suite('scenarios --model quitter --against accepted.json');
  expect(worse).toMatchObject({ code: 1, stdout: expect.stringContaining('regressed: a, 1/1 to 0/1') });
  const apart = await suite('other --against accepted.json');
  expect(apart).toMatchObject({ code: 2, stderr: expect.stringContaining('nothing was compared') });
});

test('a model that the earlier report lacks is not passed on the strength of another', async () => {
  const { code, stderr } = await suite('scenarios --model scripted --model quitter --against accepted.json');
  expect(stderr).toMatch(/^molt: The earlier report shares no judged scenario with .*quitter/m);
  expect(stderr.match(/nothing was compared/g)).toHaveLength(1);
  expect(code).toBe(2);
});

test('ERROR runs exit 2 until they are allowed or retried', async () => {
  models.control.before = ({ body }) =>
    JSON.stringify(body).includes('outage') ? models.control.down.add('flaky') : models.control.down.clear();
  writeFileSync(join(cwd, 'outage.json'), JSON.stringify({ ...named('c'), prompt: 'outage' }));
  const args = 'scenarios outage.json --model flaky --concurrency 1 --json';
  const strict = await suite(`${args} --junit junit.xml`);
  expect(strict.code).toBe(2);
  const { testsuites } = new XMLParser({ ignoreAttributes: false }).parse(read('junit.xml'), true);
  expect(testsuites).toMatchObject({ '@_tests': '2', '@_errors': '1' });
  expect(testsuites.testsuite.testcase[1].error['@_message']).toContain('<key> &');
  expect((await suite(`${args} --max-errors 1`)).code).toBe(0);
  expect((await suite('outage.json --model flaky --max-errors 9')).code).toBe(2);

  models.control.before = () => models.control.down.clear();
  const retried = await suite(`--retry ${JSON.parse(strict.stdout).id} --json`);
  expect(JSON.parse(retried.stdout)).toMatchObject({ healed: 2, errors: 0, contenders: [{ retries: 1 }] });
  expect(retried.code).toBe(0);
});

test.each([
  ['empty', {}, /holds no \.yaml/],
  ['bad', {}, /b\.yaml is not valid:\n +line 3: fixtures/],
  ['scenarios --min-heal-rate 80', {}, /from 0 to 1/],
  ['scenarios --against scenarios/a.json', {}, /not a suite's report/],
  ['scenarios --csv other', {}, /name a file to write/],
  ['scenarios --contenders typo.yaml', {}, /line 2: \[1\]\.modle: is not a known field/],
  ['scenarios --contenders map.json', {}, /must be a list of contenders/],
  ['scenarios --contender nobody', {}, /No contender is saved as "nobody"/],
  ['scenarios --agent pi', {}, /needs a model/],
  ['scenarios --against accepted.json', {}, /baseline would run in a model's place/],
  ['scenarios', { CLOUDFLARE_ACCOUNT_ID: 'made-up' }, /baseline would run in a model's place/],
  ['scenarios --min-heal-rate 0.5', { CLOUDFLARE_API_KEY: '' }, /CLOUDFLARE_API_KEY came empty/],
])('`%s` with %o runs nothing and exits 2', async (args, env, message) => {
  expect(await suite(args, bare, env)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect((await bare.json('GET', '/api/runs')).runs).toEqual([]);
});

test("the docs' workflow passes with a good model, and not without its secrets", async () => {
  const workflow = parse(/```yaml\n([^]*?)```/.exec(readFileSync('docs/suites.md', 'utf8'))![1]!);
  const step = workflow.jobs.gate.steps.find(({ name }: { name?: string }) => name === 'Gate');
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  writeFileSync(join(cwd, 'package.json'), '{}');
  const launcher = `#!/bin/sh\nexec node ${JSON.stringify(built('bin', 'molt.js'))} "$@"\n`;
  writeFileSync(join(cwd, 'node_modules/.bin/molt'), launcher, { mode: 0o755 });
  const gate = (context: Record<string, string>) => {
    const filled = JSON.stringify(step.env).replace(/\$\{\{ (\S+) \}\}/g, (_, name) => context[name] ?? '');
    const npm = { HOME: cwd, npm_config_offline: 'true', npm_config_update_notifier: 'false' };
    const env = { ...JSON.parse(filled), ...npm, PATH: `${dirname(process.execPath)}:${process.env.PATH}` };
    return new Promise((resolve) =>
      execFile('bash', ['-ec', step.run], { cwd, env }, (error, _, stderr) =>
        resolve([error?.code ?? 0, stderr]),
      ),
    );
  };
  const secrets = { 'secrets.OPENAI_BASE_URL': models.url, 'secrets.OPENAI_API_KEY': 'made-up' };
  expect(await gate({ 'vars.MODEL': 'scripted', ...secrets })).toEqual([0, expect.any(String)]);
  expect(JSON.parse(read('molt-report/report.json'))).toMatchObject({
    healed: 3,
    comparison: { unchanged: 1 },
  });
  expect(await gate({ 'vars.MODEL': 'scripted' })).toEqual([2, expect.stringContaining('OPENAI_BASE_URL')]);
});
