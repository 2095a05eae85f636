import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { rulesOf } from '#core/receipt/receipt.ts';
import { followSuite } from '#suite/client.ts';
import { folderWith } from '../support/folder.ts';
import { ADMIN_TOKEN, molt, serve } from '../support/molt.ts';
import { named, startModels } from './models.ts';

// format-1/ is never written again. Its backup holds one suite that ended, whose report lies beside it, and one
// whose server was killed in the fourth of six runs. Its secrets were made for it alone.
const stored = (name: string) => join(import.meta.dirname, 'format-1', name);

test('suites stored by the first release open, resume with their own settings, and can be compared', async () => {
  const models = await startModels();
  const app = await serve(models.env, await molt(['restore', stored('backup.tar.gz')]));
  onTestFinished(() => Promise.all([app.stop(), models.close()]).then(() => {}));

  const [interrupted, ended] = (await app.json('GET', '/api/suites')).suites;
  expect(ended.scores.map(({ healed }: { healed: number }) => healed)).toEqual([1, 1, 0]);
  expect((await app.json('GET', `/api/suites/${ended.id}`)).pairs).toHaveLength(3);

  await followSuite({ baseUrl: app.url, token: ADMIN_TOKEN }, interrupted.id, () => {});
  const report = await app.json('GET', `/api/suites/${interrupted.id}`);
  expect(report).toMatchObject({ healed: 6, maxCostUsd: 5, start: null, costUsd: 0.012 });
  const receipt = await app.json('GET', `/receipts/${report.trials.at(-1).runId}.json`);
  expect(report.rules).toEqual([...new Set([1, rulesOf(receipt)])]);
  expect(receipt).toMatchObject({
    agent: { label: 'pi, openai-compatible/scripted' },
    conversation: 'kept',
    editFormat: 'replace',
  });

  const { code, stdout } = await molt(
    ['suite', 'a.json', '--model', 'scripted', '--against', stored('report.json')],
    {
      cwd: folderWith({ 'a.json': named('a') }),
      env: { MOLT_URL: app.url, MOLT_TOKEN: ADMIN_TOKEN },
    },
  );
  expect(stdout).toMatch(
    /0 regressions, 0 improvements, 1 unchanged[^]*conversation: kept before, fresh now/,
  );
  expect(code).toBe(0);
});
