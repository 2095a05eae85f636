import { expect } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { addHistory } from '../support/history.ts';
import { serve, type Molt } from '../support/molt.ts';
import { startRepairModel } from '../support/repairs.ts';
import { double } from '../support/scenarios.ts';
import { audit, ready } from './audit.ts';
import { test } from './test.ts';

let app: Molt;
let model: Awaited<ReturnType<typeof startRepairModel>>;

test.beforeAll(async () => {
  model = await startRepairModel();
  const empty = await serve();
  await empty.stop();
  addHistory(empty.cwd, 103, 5);
  app = await serve(model.env, { cwd: empty.cwd });
});
test.afterAll(() => Promise.all([app.stop(), model.close()]));

test('the gallery counts, filters, exports and selects beyond its page, and comparisons tell the truth', async ({
  page,
}, info) => {
  const rows = page.getByRole('list', { name: 'Runs' }).getByRole('listitem');
  const visit = async (path: string) => (await page.goto(app.url + path), ready(page));
  await page.goto(app.link);

  await test.step('a selection lasts from page to page, until the filters change', async () => {
    await visit('/gallery');
    await expect(page.getByText('103 runs. Select two')).toBeVisible();
    await rows.first().getByRole('checkbox').check();
    await page.getByRole('link', { name: 'Next page' }).click();
    await expect(page.getByText('1 selected, 1 of them on other pages')).toBeVisible();
    await rows.first().getByRole('checkbox').check();
    const [older, newer] = [52, 102].map((n) => n.toString(16).padStart(32, '0'));
    await expect(page.getByRole('link', { name: 'Compare' })).toHaveAttribute(
      'href',
      `/compare?a=${older}&b=${newer}`,
    );
    await page.getByLabel('Scenario').fill('SK-1');
    await page.getByLabel('Model').fill('del-1');
    await expect(page.getByText('14 runs. Select two')).toBeVisible();
    await page.keyboard.press('Tab');
    await expect(rows).toHaveCount(6);
    await rows.first().getByRole('checkbox').check();
    await audit(page, info, 'gallery-selected');
  });

  await test.step('the export holds what is shown', async () => {
    const download = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Export 6 runs as JSON' }).click();
    const exported = JSON.parse(readFileSync(await (await download).path(), 'utf8')) as { title: string }[];
    expect(exported.map(({ title }) => title)).toEqual([100, 19, 16, 13, 10, 1].map((n) => `task-${n}`));
    await page.getByLabel('To', { exact: true }).fill('2020-01-01');
    await expect(page.getByText('No run matches.')).toBeVisible();
  });

  await test.step('a comparison counts builds and repetitions', async () => {
    const unbuilt = await app.heal({ ...double, prompt: 'BOTCH' });
    await visit(`/compare?a=${unbuilt.id}&b=${unbuilt.id}`);
    await expect(page.getByRole('row', { name: /attempts/ })).toHaveText([/Build attempts\s*3\s*3/]);

    const repeated = async (failures: number) => {
      const body = `if (repetition < ${failures}) throw new Error('No luck'); return 1;`;
      return ((await (await app.api('POST', '/run', { body, repeat: 10 })).json()) as { resultId: string })
        .resultId;
    };
    await visit(`/compare?a=${await repeated(5)}&b=${await repeated(1)}`);
    await expect(page.getByRole('row', { name: 'Repetitions' })).toHaveText(/5 of 10.*1 of 10/);
    await expect(page.getByRole('heading', { name: 'The run, repetitions' })).toBeVisible();
    await expect(page.getByText(/same output|same way/)).toHaveCount(0);
    await audit(page, info, 'compare-repeats');
  });

  await test.step('Copy link moves no button', async () => {
    await page.context().grantPermissions(['clipboard-write']);
    await page.getByRole('columnheader').getByRole('link').first().click();
    const share = page.getByRole('button', { name: 'Share' });
    const before = await share.boundingBox();
    await page.getByRole('button', { name: 'Copy link' }).click();
    await expect(page.getByText('Copied, for members only')).toBeVisible();
    expect(await share.boundingBox()).toEqual(before);
    await audit(page, info, 'copied');
  });
});
