import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { molt, serve, tempFolder, type Molt } from '../support/molt.ts';
import { double } from '../support/scenarios.ts';

/** The search index stores a word as what it does not share with the one before, so its end is looked for. */
const word = () => `w${randomBytes(12).toString('hex')}`;
const holds = (bytes: Buffer, text: string) => bytes.includes(text.slice(-16));

const filesWith = (cwd: string, text: string) =>
  readdirSync(join(cwd, '.molt'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((file) => holds(readFileSync(file), text));

/** No single edit mends it, so the run's message quotes its fixture. */
const failing = (text: string) => ({
  ...double,
  prompt: `Write double(n). ${text}`,
  reference: `export const double = (n: string) => n + n; // ${text}\n`,
  fault: { find: 'n + n', replace: "''" },
  fixtures: [{ args: [text], expect: text + text }],
  attempts: 1,
});

/** Makes a heal run, a code run and a suite that hold the text. Resolves to the paths that delete them. */
async function leave(app: Molt, text: string) {
  const heal = await app.heal(failing(text));
  // Enough words that differ only at their end to fill pages of the index.
  const words = Array.from({ length: 60 }, (_, n) => `${text}${n}`).join(' ');
  const code = await app.json('POST', '/run', { body: `// ${words}\nreturn '${text}'.repeat(2000)` });
  const suite = await app.json('POST', '/api/suites', { name: text, scenarios: [failing(text)] });
  await expect
    .poll(async () => (await app.json('GET', `/api/suites/${suite.id}/progress`)).status, { timeout: 30_000 })
    .toBe('ended');
  const [trial] = (await app.json('GET', `/api/runs?suite=${suite.id}`)).runs;
  return [...[heal.id, code.resultId, trial.id].map((id) => `/api/runs/${id}`), `/api/suites/${suite.id}`];
}

async function leaveAndDelete(app: Molt) {
  const text = word();
  const paths = await leave(app, text);
  expect(filesWith(app.cwd, text).join()).toMatch(/D1Database.*RunObject.*SuiteObject/);
  for (const path of paths) await app.json('DELETE', path);
  return text;
}

test('no byte of a deleted run is left once the server has stopped, has started again, or is backed up', async () => {
  let app = await serve();
  onTestFinished(() => app.stop());
  const { cwd } = app;
  const kept = word();
  await leave(app, kept);

  const beforeStop = await leaveAndDelete(app);
  await app.stop('SIGINT');
  expect(filesWith(cwd, beforeStop)).toEqual([]);

  app = await serve({}, { cwd });
  const beforeCrash = await leaveAndDelete(app);
  await app.stop('SIGKILL');
  app = await serve({}, { cwd });
  expect(filesWith(cwd, beforeCrash)).toEqual([]);
  expect((await app.json('GET', `/api/runs?q=${kept}`)).total).toBe(3);

  const beforeBackup = await leaveAndDelete(app);
  await app.stop('SIGKILL');
  const file = join(tempFolder(), 'backup.tar.gz');
  expect(await molt(['backup', file], { cwd })).toMatchObject({ code: 0 });
  const backup = gunzipSync(readFileSync(file));
  expect([holds(backup, beforeBackup), holds(backup, kept)]).toEqual([false, true]);
});
