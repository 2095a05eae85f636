import { expect } from '@playwright/test';
import { named, PRICED, startModels } from '../suite/models.ts';
import { serve } from '../support/molt.ts';
import { audit, ready } from './audit.ts';
import { attach, choose, enter, pick, press } from './keyboard.ts';
import { keyboardTest as test } from './test.ts';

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
    await pick(page.getByRole('radio', { name: /^Fixtures/ }));
    await attach(page.getByLabel('Files', { exact: true }), { 'rows.csv': 'text;expect\r\n007;2\r\nx y;2' });
    await choose(page.getByLabel('Add them to'), 'wordcount');
    await press(button('Preview'));
    await expect(page.getByLabel('Preview of wordcount')).toContainText(
      /wordcount\("007"\) → 2\s+The reference returned 1/,
    );
    await audit(page, info, 'import-preview');
    await attach(page.getByLabel('Files', { exact: true }), { 'rows.csv': 'text;expect\r\n007;1\r\n' });
    await press(button('Preview'));
    await expect(page.getByText('The reference passes 1 fixture')).toBeVisible();
    await press(button('Import'));
    await expect(page.getByText('Imported 1 scenario, skipped 0')).toBeVisible();
    expect((await app.json('GET', '/api/scenarios/wordcount')).scenario.fixtures.at(-1).args).toEqual([
      '007',
    ]);

    await pick(page.getByRole('radio', { name: /^Scenario files/ }));
    await attach(page.getByLabel('Files', { exact: true }), {
      'a.json': named('first'),
      'b.json': named('second'),
      'c.yaml': 'name: c',
    });
    await press(button('Import'));
    await expect(page.getByText('Imported 2 scenarios, skipped 1')).toBeVisible();
    await expect(page.getByText('prompt: is required')).toBeVisible();
    await audit(page, info, 'import');

    await press(page.getByRole('link', { name: 'Run as a suite' }));
    await enter(page.getByLabel('Filter scenarios'), 'word');
    // Enter leads into the list, and starts nothing.
    await page.keyboard.press('Enter');
    await expect(page.getByRole('checkbox', { name: 'wordcount' })).toBeFocused();
    await press(button('Add a contender'));
    await page.keyboard.insertText(PRICED.model);
    await enter(page.getByLabel('Name', { exact: true }), '<b>Nightly</b>');
    await enter(page.getByLabel('Repeats'), '2');
    await expect(page.getByRole('region', { name: 'Estimate' })).toContainText(
      /8 runs.*glm-5\.3: about 88,000 tokens, \$/s,
    );
    await audit(page, info, 'new');

    const held = Promise.withResolvers();
    models.control.before = ({ body }) => body.model !== 'scripted' && held.promise;
    await press(button('Start the suite'));
    await expect(page.getByRole('heading', { name: '<b>Nightly</b>' })).toBeVisible();
    await expect(page.getByRole('status')).toContainText(/4 of 8 runs.*left/);
    await press(button('Cancel'));
    await expect(page.getByText('Cancelled, with 4 runs unfinished')).toBeVisible();
    held.resolve(null);
    await press(button('Retry 4 ERROR runs'));
    await expect(page.getByRole('status')).toContainText(/ended.*8 healed/s);
    await expect(page.getByRole('region', { name: 'Which is better?' })).toContainText(
      'The data cannot tell',
    );
    await audit(page, info, 'report');

    await press(button('Share'));
    await press(button('Make it public'));
    const link = await page.getByLabel('The report alone is public at').inputValue();
    await press(button('Close'));
    await visitor.goto(link);
    await expect(visitor.getByRole('status')).toContainText('8 healed');
    await expect(visitor.getByRole('button', { name: /Share|Delete/ })).toHaveCount(0);

    await press(button(/^first with .*glm/));
    await expect(page.getByText('Repeat 1, before a retry')).toBeVisible();
    await press(page.getByRole('link', { name: 'Receipt' }).last());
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
    await press(page.getByRole('link', { name: 'Compare' }));
    await expect(page.getByRole('region', { name: 'Table of regressions' })).toContainText(
      'first (edited since)',
    );
    await audit(page, info, 'compare');
  } finally {
    await Promise.all([app.stop(), models.close()]);
  }
});

test('an admin saves a contender and reprices a model, and a suite says which contender is better', async ({
  page,
}, info) => {
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const models = await startModels();
  const app = await serve(models.env);
  try {
    const names = ['a', 'b', 'c', 'd', 'e'];
    for (const name of names) await app.json('POST', '/api/scenarios', { scenario: named(name) });
    const price = { input: 10, output: 20, cacheRead: 1 };
    await app.json('PUT', '/api/admin/prices', { model: 'openai-compatible/scripted', price });
    await page.goto(`${app.link}&next=/admin/contenders`);
    await ready(page);
    await press(button('Add a contender'));
    await enter(page.getByLabel('Name', { exact: true }), 'Quick quitter');
    await enter(page.getByLabel('Model', { exact: true }), 'openai-compatible/quitter');
    await audit(page, info, 'contender');
    await press(button('Save the contender'));
    await expect(button('Edit: Quick quitter')).toBeVisible();

    await press(page.getByRole('link', { name: 'Limits' }));
    await press(button('Edit the price: openai-compatible/scripted'));
    await enter(page.getByLabel('Input'), '2');
    await press(button('Save the price'));
    await expect(page.getByText('Input $2 · Output $20 · Cache read $0.2 · Cache write $2')).toBeVisible();
    await enter(page.getByLabel('Dollars a day'), '0.001');
    await press(button('Save the caps'));
    await expect(page.getByText('A spending cap is stopping runs.')).toBeVisible();
    await audit(page, info, 'capped');
    await app.json('PUT', '/api/admin/caps', {});

    await page.goto(`${app.url}/suites/new?scenarios=${names.join()}`);
    await ready(page);
    await press(button('Add a contender'));
    await choose(
      page.getByRole('group', { name: 'Contender 2' }).getByLabel('Saved contender'),
      'Quick quitter',
    );
    await expect(page.getByRole('region', { name: 'Estimate' })).toContainText('Quick quitter: about');
    await audit(page, info, 'new-saved');
    await press(button('Start the suite'));
    await expect(page.getByRole('status')).toContainText(/ended/);
    const answer = page.getByRole('region', { name: 'Which is better?' });
    await expect(answer).toContainText('is better than "Quick quitter": +100 points on 5 scenarios');
    await press(answer.getByText('They differ on 5 scenarios'));
    await expect(answer.getByText('a, b, c, d, e')).toBeVisible();
    await audit(page, info, 'better');
  } finally {
    await Promise.all([app.stop(), models.close()]);
  }
});
