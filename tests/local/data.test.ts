import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from '../support/listen.ts';
import { PASSWORD, person, signedIn } from '../support/people.ts';
import { startModelServer } from '../support/model-server.ts';
import { molt, serve, tempFolder } from '../support/molt.ts';
import { brokenDouble } from '../support/scenarios.ts';

test('a backup restores everything, with the signing key that was in use', async () => {
  const signing = { MOLT_SIGNING_KEY: 'a made-up signing key' };
  const before = await serve(signing);
  await before.json('POST', '/api/scenarios', { scenario: brokenDouble });
  await before.json('POST', '/seed');
  const { events, receipt } = await before.follow(await before.start('double'));
  const file = join(tempFolder(), 'backup.tar.gz');
  expect(await molt(['backup', file], before)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Stop it first'),
  });
  await before.stop();

  // A command without the key signs with the folder's own, which does not make that the server's.
  await molt(['run', 'wordcount'], before);
  for (const env of [{}, { MOLT_SIGNING_KEY: 'another made-up signing key' }] as Record<string, string>[]) {
    expect(await molt(['backup', file], { cwd: before.cwd, env })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('last ran with a MOLT_SIGNING_KEY'),
    });
  }
  expect(existsSync(file)).toBe(false);

  expect((await molt(['backup', file], { cwd: before.cwd, env: signing })).code).toBe(0);
  expect(statSync(file).mode & 0o077).toBe(0);
  expect(await molt(['restore', file], before)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('holds data already'),
  });
  const { code, cwd } = await molt(['restore', file]);
  expect(code).toBe(0);

  const after = await serve({}, { cwd });
  onTestFinished(() => after.stop());
  expect(await after.follow(receipt.id)).toEqual({ events, receipt });
  expect(await after.json('POST', '/run/kv', { body: 'return kv.get("config:theme")' })).toMatchObject({
    result: 'dark',
  });
  expect((await after.heal('double')).signature.publicKey).toBe(receipt.signature.publicKey);

  const cut = join(tempFolder(), 'cut.tar.gz');
  writeFileSync(cut, readFileSync(file).subarray(0, -200));
  const refused = await molt(['restore', cut]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('as a backup') });
  expect(readdirSync(join(refused.cwd, '.molt'), { recursive: true }).sort()).toEqual(['lock', 'state']);
});

test('/health answers only once the database is migrated', async () => {
  const { url, close } = await listen(() => {});
  close();
  const cwd = tempFolder();
  const starting = serve({}, { cwd, port: Number(new URL(url).port) });
  onTestFinished(async () => (await starting).stop());
  const health = () => fetch(`${url}/health`).then(({ status }) => status);
  await expect.poll(health, { interval: 5, timeout: 30_000 }).toBe(200);
  expect(JSON.parse(readFileSync(join(cwd, '.molt/state/format.json'), 'utf8')).applied).toBe(true);
});

test('data from a newer Molt is refused, and left as it is', async () => {
  const { cwd } = await molt(['run', 'wordcount']);
  const file = join(cwd, '.molt/state/format.json');
  const newer = JSON.stringify({ migrations: ['9999_future.sql'], applied: true });
  writeFileSync(file, newer);
  expect(await molt(['serve', '--port', '0'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('newer Molt'),
  });
  expect(readFileSync(file, 'utf8')).toBe(newer);
});

test('doctor passes a working set-up, and names the fix for a broken one', async () => {
  const model = await startModelServer([{ name: 'read' }]);
  const healthy = await molt(['doctor'], { env: model.env });
  expect(healthy).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/✓ node[^]*✓ data folder[^]*✓ sandbox[^]*✓ provider/),
  });
  expect(await molt(['doctor'], { env: model.env })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/! provider.*--edit-format whole/),
  });
  await model.close();

  const broken = await molt(['doctor', '--json'], { env: model.env });
  expect(broken.code).toBe(1);
  expect(JSON.parse(broken.stdout).checks).toContainEqual({
    name: 'provider',
    status: 'failed',
    message: expect.stringContaining('OPENAI_BASE_URL'),
  });
});

// format-1/ is never written again: every later Molt must open it. Its secrets were made for it alone.
test('data written by format 1 opens whole, and its unfinished run ends', async () => {
  const stored = (name: string) => join(import.meta.dirname, 'format-1', name);
  const { sharedRun, events, unfinished, replies } = JSON.parse(
    readFileSync(stored('expected.json'), 'utf8'),
  );
  const { cwd } = await molt(['restore', stored('backup.tar.gz')]);
  // Only its receipts say which key signed them.
  const backUp = (env = {}) => molt(['backup', join(tempFolder(), 'again.tar.gz')], { cwd, env });
  expect(await backUp({ MOLT_SIGNING_KEY: 'another made-up signing key' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Unset it'),
  });
  expect((await backUp()).code).toBe(0);
  const app = await serve({}, { cwd });
  onTestFinished(() => app.stop());

  for (const [path, reply] of Object.entries(replies))
    expect(await app.json('GET', path), path).toMatchObject(reply as object);
  expect((await app.follow(sharedRun)).events).toEqual(events);
  expect((await molt(['verify', `${app.url}/receipts/${sharedRun}`])).code).toBe(0);
  expect((await app.follow(unfinished)).receipt.verdict).toBe('HEALED');
  expect((await app.json('GET', '/api/runs?q=double')).runs).toHaveLength(2);
  const query = new URLSearchParams({ q: '"double(3) returned 9"', contender: 'baseline, no model' });
  expect((await app.json('GET', `/api/runs?${query}`)).total).toBe(2);
  expect((await app.json('GET', '/api/admin/settings')).ANTHROPIC_API_KEY).toMatchObject({
    source: 'stored',
    stale: false,
  });
  const body =
    'return [await kv.get("config:theme"), (await labDo.fetch("notes", { method: "GET", path: "/a" })).value]';
  expect((await app.json('POST', '/run/kv', { body, capabilities: ['durableObjectFetch'] })).result).toEqual([
    'dark',
    7,
  ]);
  signedIn(app, await person(app).submit('/sign-in', { name: 'member', password: PASSWORD }));
});
