import { expect, type Page } from '@playwright/test';
import { serve, type Molt } from '../support/molt.ts';
import { startRepairModel } from '../support/repairs.ts';
import { startReverseProxy } from '../support/reverse-proxy.ts';
import { brokenDouble } from '../support/scenarios.ts';
import { audit } from './audit.ts';
import { test } from './test.ts';

let app: Molt;
let model: Awaited<ReturnType<typeof startRepairModel>>;
let proxy: Awaited<ReturnType<typeof startReverseProxy>>;
let site: string;

// The browser resolves this name to loopback itself, where the proxy listens.
test.use({
  launchOptions: async ({ launchOptions }, use) =>
    use({
      ...launchOptions,
      args: [...launchOptions.args!, '--host-resolver-rules=MAP molt.test 127.0.0.1'],
    }),
});
test.beforeAll(async () => {
  model = await startRepairModel();
  proxy = await startReverseProxy(() => app.port);
  site = `http://molt.test:${proxy.port}`;
  app = await serve({ ...model.env, MOLT_PUBLIC_URL: site });
});
test.afterAll(() => Promise.all([app.stop(), model.close(), proxy.close()]));

async function eventLog(page: Page) {
  await page.getByRole('tab', { name: 'Terminal' }).press('ArrowRight');
  const rows = page.getByRole('list', { name: 'Events' }).getByRole('listitem');
  await expect(rows.last()).toContainText('HEALED');
  return rows.allTextContents();
}

test('behind a reverse proxy, viewers come and go, see each event once, cancel and share', async ({
  page,
  context,
}, info) => {
  const paused = { ...brokenDouble, prompt: 'Write double(n). PAUSE' };
  expect(app.link).toContain(site);
  await page.goto(app.link);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.waitForURL(`${site}/`);
  const id = await app.start(paused);
  const early = await context.newPage();
  for (const viewer of [early, page]) {
    await viewer.goto(`${site}/${viewer === early ? 'receipts' : 'runs'}/${id}`);
    await expect(viewer.locator('.xterm-rows')).toContainText('← ');
  }
  await early.close();
  await expect(page.getByRole('status')).toHaveText('running');
  await expect(page.getByRole('definition')).toContainText(['100 in, 20 out', 'double(3)', '6', '9']);
  // The model's escape sequence would have cleared the screen.
  await expect(page.locator('.xterm-rows')).toContainText(/detect.*\\u\{1b\}\[2J/s);
  await audit(page, info, 'running');

  const reconnection = page.waitForEvent('websocket');
  proxy.dropSockets();
  model.resume();
  expect((await reconnection).url()).toMatch(/after=[1-9]/);
  await expect(page.getByRole('status')).toHaveText('HEALED');
  await expect(page.getByText('Signature valid')).toBeVisible();
  const late = await context.newPage();
  await late.goto(`${site}/runs/${id}`);
  expect(await eventLog(page)).toEqual(await eventLog(late));
  await late.close();
  await audit(page, info, 'ended');

  await page.getByRole('button', { name: 'Share' }).click();
  await page.getByRole('button', { name: 'Make it public' }).click();
  await expect(page.getByRole('textbox', { name: 'Link' })).toHaveValue(`${site}/receipts/${id}`);
  await expect(page.getByRole('dialog')).not.toContainText('only on this machine');
  await page.goto(`${site}/receipts/${id}`);
  await expect(page.locator('meta[property="og:url"]')).toHaveAttribute('content', `${site}/receipts/${id}`);

  await page.getByRole('button', { name: 'Run again' }).click();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('status')).toHaveText('ERROR');
  await page.getByRole('link', { name: 'Open the receipt' }).click();
  await expect(page.getByText('An ERROR says nothing about the agent')).toBeVisible();
  await audit(page, info, 'receipt-error');
  await page.getByRole('button', { name: 'Share' }).click();
  await expect(page.getByRole('dialog')).toContainText("may name your model's server");
  await context.clearCookies();
  await page.getByRole('button', { name: 'Make it public' }).click();
  await expect(page.getByRole('alert')).toContainText('Your sign-in has expired');
});
