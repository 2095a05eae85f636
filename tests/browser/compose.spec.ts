import { expect } from '@playwright/test';
import { startModelServer } from '../support/model-server.ts';
import { serve } from '../support/molt.ts';
import { audit, ready } from './audit.ts';
import { test } from './test.ts';

test('a user tries the five patterns, loads data, runs steps on it and forks the result', async ({
  page,
}, info) => {
  const model = await startModelServer(['```js\ninput * 2\n```']);
  const app = await serve(model.env);
  const press = (name: string | RegExp) => page.getByRole('button', { name, exact: true }).click();
  const visit = async (path: string) => (await page.goto(app.url + path), ready(page));
  const result = page.getByRole('region', { name: 'Result' });
  try {
    await page.goto(app.link);
    await visit('/admin/stores');
    await press('Add the demo keys');
    await expect(page.getByText('user:3')).toBeVisible();
    const file = (name: string, text: string) => ({
      name,
      mimeType: 'text/plain',
      buffer: Buffer.from(text),
    });
    await page.getByLabel('Load text files').setInputFiles(file('note.txt', 'hello'));
    await expect(page.getByText('5 bytes')).toBeVisible();
    await page
      .getByLabel('Load CSV files')
      .setInputFiles(file('my parts.csv', 'name,price\nbolt,20\nnut,1\n'));
    await expect(page.getByText('Made my_parts, with 2 rows.')).toBeVisible();
    await audit(page, info, 'stores');

    await visit('/compose');
    await page
      .getByLabel('Code of step 1')
      .fill('return (await d1.query("SELECT * FROM my_parts")).results;');
    await page.getByLabel('Code of step 2').fill('return input[0].price + input[1].price;');
    const patterns = {
      'Prove It': /6 of 6 checks passed/,
      'Self-Healing': /Removed 2 stray commas.*42.*Changes since.*FAILED/s,
      'Agent Handoff': /Tuesday was slowest/,
      'Canary Deploy': /Format, output.*1234\.50.*1,234\.50/s,
      'Stress Test': /of 40 repetitions passed.*5 failed\s+in step 2, line 1/s,
    };
    for (const [name, outcome] of Object.entries(patterns)) {
      await press(new RegExp(name));
      await expect(result).toContainText(outcome);
      if (/Healing|Stress/.test(name)) await audit(page, info, name.slice(0, 4));
    }

    await page.reload();
    await ready(page);
    await press('Back to my steps');
    await press('Run');
    await expect(result).toContainText('D1Read capability not granted');
    await page.getByRole('group', { name: 'Capabilities of step 1' }).getByLabel('d1Read').check();
    await page.keyboard.press('Control+Enter');
    await expect(result).toContainText(/2 steps ran.*Output\s*21/s);
    await page.getByText('Have the model write a step').click();
    await page.getByLabel('What the step should do').fill('Double it');
    await press('Write it');
    await expect(page.getByLabel('Code of step 3')).toHaveText('return input * 2');

    await page.getByRole('link', { name: 'Open the receipt' }).click();
    await expect(page.getByRole('link', { name: 'Fork in Compose' })).toBeVisible();
    await page.reload();
    await audit(page, info, 'receipt');
    await page.getByRole('link', { name: 'Fork in Compose' }).click();
    await page.getByLabel('Code of step 2').fill('return "<b>" + input.length;');
    await press('Run');
    await expect(result).toContainText('"<b>2"');
    await page.getByRole('link', { name: 'Open the receipt' }).click();
    await page.getByRole('link', { name: 'Compare with the parent' }).click();
    await expect(page.getByRole('heading', { name: 'Step 2: Count, output' })).toBeVisible();
    await audit(page, info, 'diff');
  } finally {
    await app.stop();
    await model.close();
  }
});
