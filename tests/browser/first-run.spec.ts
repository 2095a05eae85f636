import { expect } from '@playwright/test';
import { serve } from '../support/molt.ts';
import { audit, ready } from './audit.ts';
import { test } from './test.ts';

test('a new user signs in, watches wordcount heal, and finds the receipt after a restart', async ({
  page,
}, info) => {
  let app = await serve();
  try {
    await page.goto(app.url);
    await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();

    await page.goto(app.link);
    await expect(page.getByText('baseline, no model').first()).toBeVisible();
    await audit(page, info, 'home');
    await page.getByRole('button', { name: 'Run wordcount' }).click();
    await expect(page.locator('.xterm-rows')).toContainText(/build.*fault.*detect.*heal.*accept.*HEALED/s);

    await page.getByRole('link', { name: 'Open the receipt' }).click();
    await page.waitForURL(/\/receipts\//);
    await expect(page.getByRole('heading', { name: 'What the agent changed' })).toBeVisible();
    await app.stop('SIGINT');
    app = await serve({}, app);
    await page.reload();
    await ready(page);
    await expect(page.getByText('HEALED', { exact: true }).first()).toBeVisible();
  } finally {
    await app.stop();
  }
});
