import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '#local/paths.ts';
import { startModelServer } from '../support/model-server.ts';
import { ADMIN_TOKEN, molt, serve, spawnMolt, tempFolder } from '../support/molt.ts';
import { spendLink } from '../support/people.ts';
import { brokenDouble } from '../support/scenarios.ts';

function folderWith(files: Record<string, string>) {
  const cwd = tempFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return cwd;
}

test('`run wordcount --json` prints a HEALED receipt, writes a copy and leaves nothing behind', async () => {
  const TMPDIR = tempFolder();
  const { code, stdout, stderr, cwd } = await molt(['run', 'wordcount', '--json'], { env: { TMPDIR } });
  const receipt = JSON.parse(stdout);
  expect([code, receipt.verdict, receipt.phases.length]).toEqual([0, 'HEALED', 5]);
  expect(stderr.split('\n')[0]).toContain('baseline, no model');
  expect(stderr).toContain(`molt open ${receipt.id}`);
  const [copy] = readdirSync(join(cwd, 'proof/receipts'));
  expect(JSON.parse(readFileSync(join(cwd, 'proof/receipts', copy!), 'utf8'))).toEqual(receipt);
  expect(statSync(join(cwd, '.molt/secrets.json')).mode & 0o077).toBe(0);
  await expect.poll(() => readdirSync(TMPDIR), { timeout: 5_000 }).toEqual([]);

  const opened = spawnMolt(['open', receipt.id, '--port', '0'], { cwd });
  onTestFinished(() => void opened.child.kill());
  const signedIn = await spendLink((await opened.printed(/http\S+/))[0]);
  expect(signedIn.headers.get('location')).toBe(`/receipts/${receipt.id}`);
});

test('commands that start together on one data folder all finish', async () => {
  const cwd = tempFolder();
  const results = await Promise.all([1, 2, 3].map(() => molt(['run', 'wordcount'], { cwd })));
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
});

test('settings come from .env, and FAILED exits 1', async () => {
  const model = await startModelServer(() => 'fixed it');
  onTestFinished(() => model.close());
  const settings = Object.entries(model.env).map(([name, value]) => `${name}="${value}"\r\n`);
  const cwd = folderWith({
    '.env': `\ufeff${settings.join('')}ANTHROPIC_API_KEY=\r\n`,
    's.json': JSON.stringify(brokenDouble),
  });
  const { code, stdout } = await molt(['run', 's.json'], { cwd });
  expect([code, model.requests.length]).toEqual([1, 3]);
  expect(stdout).toContain('pi, openai-compatible/scripted');
});

test('Ctrl-C cancels the run', async () => {
  const model = await startModelServer(() => new Promise(() => {}));
  onTestFinished(() => model.close());
  const command = spawnMolt(['run', 'wordcount'], { env: model.env });
  await command.printed(/prompt sent/);
  command.child.kill('SIGINT');
  expect(await command.done).toMatchObject({ code: 2, stdout: expect.stringContaining('ERROR (cancelled)') });
});

test('an invalid scenario exits 2 with its field and line, before anything starts', async () => {
  const cwd = folderWith({ 'bad.yaml': 'name: a\nprompt: b\nfixtures:\n  - { args: 1, expect: 2 }\n' });
  const { code, stdout, stderr } = await molt(['run', 'bad.yaml', '--json'], { cwd });
  expect(code).toBe(2);
  expect(stderr).toContain('line 4: fixtures[0].args');
  expect(JSON.parse(stdout).problems).toMatchObject([{ field: 'fixtures[0].args', line: 4 }]);
  expect(readdirSync(cwd)).toEqual(['bad.yaml']);
});

test.each([
  [['run', 'missing.yaml'], {}, 'no such file'],
  [['run', 'wordcount', '--seed', 'x'], {}, 'whole number'],
  [['run', 'wordcount'], { CODEMODE_MAX_TOOL_CALLS: 'many' }, 'CODEMODE_MAX_TOOL_CALLS'],
  [['run', 'wordcount'], { CODEMODE_PROVIDER: 'anthropic' }, 'ANTHROPIC_API_KEY'],
  [['run', 'wordcount'], { CODEMODE_WRITE_SCOPE: 'elsewhere' }, 'CODEMODE_WRITE_SCOPE'],
])('%j with %j exits 2 with the cause', async (args, env, cause) => {
  expect(await molt(args, { env })).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});

test('a key that is set but unused gets a message with the fix', async () => {
  const { code, stderr } = await molt(['run', 'wordcount'], { env: { ANTHROPIC_API_KEY: 'made-up' } });
  expect(code).toBe(0);
  expect(stderr).toMatch(/ANTHROPIC_API_KEY.*CODEMODE_PROVIDER/);
});

test('a running server is joined, and tells what it lacks', async () => {
  const app = await serve();
  onTestFinished(() => app.stop());
  const { cwd } = app;

  const joined = await molt(['run', 'wordcount'], { cwd, env: { CODEMODE_MAX_TOOL_CALLS: '5' } });
  expect(joined).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`${app.url}/receipts/`),
    stderr: expect.stringMatching(/CODEMODE_MAX_TOOL_CALLS.*Restart/),
  });
  const otherModel = await molt(['run', 'wordcount'], { cwd, env: { CODEMODE_PROVIDER: 'anthropic' } });
  expect(otherModel).toMatchObject({ code: 2, stderr: expect.stringMatching(/CODEMODE_PROVIDER.*Restart/) });
  expect(
    (await molt(['run', 'wordcount'], { env: { MOLT_URL: app.url, MOLT_TOKEN: ADMIN_TOKEN } })).code,
  ).toBe(0);
  expect((await molt(['run', 'wordcount'], { env: { MOLT_URL: app.url, MOLT_TOKEN: 'wrong' } })).code).toBe(
    2,
  );
  expect((await app.json('GET', '/api/runs')).runs).toHaveLength(2);

  expect(await molt(['serve', '--port', '0'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('already running'),
  });
  expect(await molt(['serve', '--port', String(app.port)])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is in use'),
  });
});

test('a Node that is too old, with no micromamba, is told in one line which version is needed', () => {
  const pretend = 'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"20.20.0"})';
  const { status, stderr } = spawnSync(process.execPath, ['--import', pretend, join(ROOT, 'bin/molt.js')], {
    env: { HOME: tempFolder(), PATH: tempFolder() },
    encoding: 'utf8',
  });
  expect(status).toBe(2);
  expect(stderr).toMatch(/^molt: Node 22\.19 or newer is needed[^\n]*\n$/);
});
