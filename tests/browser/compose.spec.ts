import { expect } from '@playwright/test';
import { startModelServer } from '../support/model-server.ts';
import { serve } from '../support/molt.ts';
import { invited } from '../support/people.ts';
import { audit, ready } from './audit.ts';
import { attach, enter, press } from './keyboard.ts';
import { keyboardTest as test } from './test.ts';

test('a user tries the five patterns, loads data, runs steps on it and forks the result', async ({
  page,
}, info) => {
  const model = await startModelServer(['```js\ninput * 2\n```']);
  const app = await serve(model.env);
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const visit = async (path: string) => (await page.goto(app.url + path), ready(page));
  const result = page.getByRole('region', { name: 'Result' });
  const code = (step: number) => page.getByLabel(`Code of step ${step}`);
  try {
    await page.goto(app.link);
    await visit('/admin/stores');
    await press(button('Add the demo keys'));
    await expect(page.getByText('user:3')).toBeVisible();
    await attach(page.getByLabel('Load text files'), { 'note.txt': 'hello' });
    await expect(page.getByText('5 bytes')).toBeVisible();
    await attach(page.getByLabel('Load CSV files'), { 'my parts.csv': 'name,price\nbolt,20\nnut,1\n' });
    await expect(page.getByText('Made my_parts, with 2 rows.')).toBeVisible();
    await audit(page, info, 'stores');

    await visit('/compose');
    await enter(
      page.getByLabel('Code of step 1'),
      'return (await d1.query("SELECT * FROM my_parts")).results;',
    );
    await enter(page.getByLabel('Code of step 2'), 'return input[0].price + input[1].price;');
    await press(button('Add a step'));
    await expect(page.getByLabel('Name of step 3')).toBeFocused();
    await press(button('Move step 3 up'));
    await expect(button('Move step 2 up')).toBeFocused();
    await press(button('Remove step 2'));
    await expect(page.getByLabel('Name of step 2')).toBeFocused();
    const patterns = {
      'Prove It': /6 of 6 checks passed/,
      'Self-Healing': /Removed 2 stray commas.*42.*Changes since.*FAILED/s,
      'Agent Handoff': /Tuesday was slowest/,
      'Canary Deploy': /Format, output.*1234\.50.*1,234\.50/s,
      'Stress Test': /of 40 repetitions passed.*5 failed\s+in step 2, line 1/s,
    };
    for (const [name, outcome] of Object.entries(patterns)) {
      await press(button(new RegExp(name)));
      await expect(result).toContainText(outcome);
      if (/Healing|Stress/.test(name)) await audit(page, info, name.slice(0, 4));
    }

    await page.reload();
    await ready(page);
    await press(button('Back to my steps'));
    await press(button('Run'));
    await expect(result).toContainText('D1Read capability not granted');
    await press(page.getByRole('group', { name: 'Capabilities of step 1' }).getByLabel('d1Read'), 'Space');
    await page.keyboard.press('Control+Enter');
    await expect(result).toContainText(/2 steps ran.*Output\s*21/s);
    await press(page.getByText('Have the model write a step'));
    await enter(page.getByLabel('What the step should do'), 'Double it');
    await press(button('Write it'));
    await expect(page.getByLabel('Code of step 3')).toHaveText('return input * 2');

    await press(page.getByRole('link', { name: 'Open the receipt' }));
    await expect(page.getByRole('link', { name: 'Fork in Compose' })).toBeVisible();
    await page.reload();
    await audit(page, info, 'receipt');
    await press(page.getByRole('link', { name: 'Fork in Compose' }));
    await enter(page.getByLabel('Code of step 2'), 'return "<b>" + input.length;');
    await press(button('Run'));
    await expect(result).toContainText('"<b>2"');
    await press(page.getByRole('link', { name: 'Open the receipt' }));
    await press(page.getByRole('link', { name: 'Compare with the parent' }));
    await expect(page.getByRole('heading', { name: 'Step 2: Count, output' })).toBeVisible();
    await audit(page, info, 'diff');

    await test.step('a second fork opens the run, and sets the first aside', async () => {
      await press(page.getByRole('main').getByRole('link').first());
      await press(page.getByRole('link', { name: 'Fork in Compose' }));
      await expect(code(2)).toContainText('input[0].price');
      await enter(code(2), 'return "second";');
      await page.reload();
      await ready(page);
      await expect(code(2)).toHaveText('return "second";');
      await press(button(/Back to my fork/));
      await expect(code(2)).toContainText('<b>');
    });

    await test.step('the edit of an example outlives the next example, and the deletion of its run', async () => {
      await press(button(/Prove It.+edge case/));
      await expect(result).toContainText('checks passed');
      await enter(code(1), 'return "edited";');
      await press(button(/Agent Handoff/));
      await expect(result).toContainText('Tuesday was slowest');
      await audit(page, info, 'set-aside');
      await press(button('Back to my edit of Prove It'));
      for (const { id } of (await app.json('GET', '/api/runs')).runs)
        await app.json('DELETE', `/api/runs/${id}`);
      await press(button('Run'));
      await expect(result).toContainText('"edited"');
    });

    await test.step('the next person to sign in sees none of it', async () => {
      await press(button('Sign out'));
      await page.waitForURL('**/sign-in');
      await invited(app, 'next');
      await page.goto((await app.json('POST', '/api/sign-in-links', { user: 'next' })).url);
      await visit('/compose');
      await expect(code(1)).toContainText("'molt', 'shed'");
      await expect(button(/Back to/)).toHaveCount(0);
    });
  } finally {
    await app.stop();
    await model.close();
  }
});
