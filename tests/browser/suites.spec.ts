import { expect } from '@playwright/test';
import { named, PRICED, startModels } from '../suite/models.ts';
import { serve } from '../support/molt.ts';
import { audit, ready } from './audit.ts';
import { test } from './test.ts';

const upload = (name: string, content: string | object) => ({
  name,
  mimeType: 'application/octet-stream',
  buffer: Buffer.from(typeof content === 'string' ? content : JSON.stringify(content)),
});

test('an operator imports scenarios, runs two models, retries, shares and compares', async ({
  page,
  visitor,
}, info) => {
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const models = await startModels();
  const app = await serve(models.env);
  try {
    await page.goto(app.link);
    await page.goto(`${app.url}/import`);
    await ready(page);
    await page.getByRole('radio', { name: /^Fixtures/ }).check();
    await page
      .getByLabel('Files', { exact: true })
      .setInputFiles(upload('rows.csv', 'text;expect\r\n007;1\r\n'));
    await page.getByLabel('Add them to').selectOption('wordcount');
    await button('Import').click();
    await expect(page.getByText('Imported 1 scenario, skipped 0')).toBeVisible();
    expect((await app.json('GET', '/api/scenarios/wordcount')).scenario.fixtures.at(-1).args).toEqual([
      '007',
    ]);

    await page.getByRole('radio', { name: /^Scenario files/ }).check();
    const files = [
      upload('a.json', named('first')),
      upload('b.json', named('second')),
      upload('c.yaml', 'name: c'),
    ];
    await page.getByLabel('Files', { exact: true }).setInputFiles(files);
    await button('Import').click();
    await expect(page.getByText('Imported 2 scenarios, skipped 1')).toBeVisible();
    await expect(page.getByText('prompt: is required')).toBeVisible();
    await audit(page, info, 'import');

    await page.getByRole('link', { name: 'Run as a suite' }).click();
    await button('Add a model').click();
    await page
      .getByRole('group', { name: 'Agent 2' })
      .getByLabel('Model', { exact: true })
      .fill(PRICED.model);
    await page.getByLabel('Name', { exact: true }).fill('<b>Nightly</b>');
    await page.getByLabel('Repeats').fill('2');
    await expect(page.getByRole('region', { name: 'Estimate' })).toContainText(
      /8 runs.*glm-5\.3: about 88,000 tokens, \$/s,
    );
    await audit(page, info, 'new');

    const held = Promise.withResolvers();
    models.control.before = ({ body }) => body.model !== 'scripted' && held.promise;
    await button('Start the suite').click();
    await expect(page.getByRole('heading', { name: '<b>Nightly</b>' })).toBeVisible();
    await expect(page.getByRole('status')).toContainText(/4 of 8 runs.*left/);
    await button('Cancel').click();
    await expect(page.getByText('Cancelled, with 4 runs unfinished')).toBeVisible();
    held.resolve(null);
    await button('Retry 4 ERROR runs').click();
    await expect(page.getByRole('status')).toContainText(/ended.*8 healed/s);
    await audit(page, info, 'report');

    await button('Share').click();
    await button('Make it public').click();
    const link = await page.getByLabel('The report alone is public at').inputValue();
    await button('Close').click();
    await visitor.goto(link);
    await expect(visitor.getByRole('status')).toContainText('8 healed');
    await expect(visitor.getByRole('button', { name: /Share|Delete/ })).toHaveCount(0);

    await button(/^first with .*glm/).click();
    await expect(page.getByText('Repeat 1, before a retry')).toBeVisible();
    await page.getByRole('link', { name: 'Receipt' }).last().click();
    await expect(page).toHaveURL(/\/receipts\//);

    const unfixable = {
      ...named('first'),
      reference: 'export const double = (n) => n * 2 + 1;',
      attempts: 1,
    };
    const fixtures = [{ args: [3], expect: 7 }];
    const { id } = await app.json('POST', '/api/suites', {
      name: 'Later',
      scenarios: [{ ...unfixable, fixtures }],
    });
    await expect.poll(async () => (await app.json('GET', `/api/suites/${id}/progress`)).status).toBe('ended');
    await page.goto(`${app.url}/suites`);
    await audit(page, info, 'list');
    await page.getByRole('link', { name: 'Compare' }).click();
    await expect(page.getByRole('region', { name: 'Table of regressions' })).toContainText(
      'first (edited since)',
    );
    await audit(page, info, 'compare');
  } finally {
    await Promise.all([app.stop(), models.close()]);
  }
});
