import { expect, test } from '@playwright/test';
import { serve } from '../support/molt.ts';
import { audit } from './audit.ts';

test('a new user signs in, watches wordcount heal, and finds the receipt after a restart', async ({
  page,
}, info) => {
  test.slow();
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  let app = await serve();
  try {
    await page.goto(app.url);
    await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();

    await page.goto(app.link);
    await expect(page.getByText('baseline, no model').first()).toBeVisible();
    await audit(page, info, 'home');
    await page.getByRole('button', { name: 'Run wordcount' }).click();
    await expect(page.locator('.xterm-rows')).toContainText(/build.*fault.*detect.*heal.*accept.*HEALED/s);
    await page.screenshot({ path: info.outputPath('run.png') });

    await page.getByRole('link', { name: 'Open the receipt' }).click();
    await expect(page.getByRole('heading', { name: 'What the agent changed' })).toBeVisible();
    await app.stop('SIGINT');
    app = await serve({}, app);
    await page.reload();
    await expect(page.getByText('HEALED', { exact: true }).first()).toBeVisible();
    await page.screenshot({ path: info.outputPath('receipt.png') });
    expect(errors).toEqual([]);
  } finally {
    await app.stop();
  }
});
