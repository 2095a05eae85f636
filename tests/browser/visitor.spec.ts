import { expect, type Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { HealReceipt } from '#core/receipt/receipt.ts';
import { serve, type Molt } from '../support/molt.ts';
import { invited } from '../support/people.ts';
import { HOSTILE, startRepairModel } from '../support/repairs.ts';
import { brokenDouble } from '../support/scenarios.ts';
import { audit, ready } from './audit.ts';
import { test } from './test.ts';

let app: Molt;
let model: Awaited<ReturnType<typeof startRepairModel>>;
let healed: HealReceipt, cheated: HealReceipt, secret: HealReceipt;

test.beforeAll(async () => {
  model = await startRepairModel();
  app = await serve(model.env);
  healed = await app.heal({ ...brokenDouble, prompt: `Write double(n). ${HOSTILE}` });
  cheated = await app.heal({ ...brokenDouble, prompt: 'CHEAT', fixtures: brokenDouble.fixtures.slice(0, 2) });
  secret = await app.heal({ ...brokenDouble, name: 'confidential', export: 'double' }, { agent: 'baseline' });
});
test.afterAll(() => Promise.all([app.stop(), model.close()]));

const press = (page: Page, role: 'button' | 'link', name: string) =>
  page.getByRole(role, { name, exact: true }).press('Enter');

test('an owner shares a receipt, and a visitor reads, replays and compares it until it is unshared', async ({
  page: owner,
  visitor,
  browser,
}, info) => {
  const permalink = `${app.url}/receipts/${healed.id}`;

  await test.step('it is private at first', async () => {
    await visitor.goto(permalink);
    await expect(visitor).toHaveURL(/\/sign-in/);
    await visitor.goto(`${app.url}/gallery`);
    await expect(visitor.getByText('Nothing has been shared yet.')).toBeVisible();
    await audit(visitor, info, 'gallery-empty');
  });

  await test.step('Share says what becomes public, and offers a file', async () => {
    await owner.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await owner.goto(app.link);
    await owner.goto(permalink);
    await ready(owner);
    await press(owner, 'button', 'Share');
    await expect(owner.getByRole('dialog')).toContainText(
      /visible fixtures.*transcript.*only on this machine/s,
    );
    expect((await app.json('GET', `/api/runs/${healed.id}`)).shared).toBe(false);
    await audit(owner, info, 'share');
    const download = owner.waitForEvent('download');
    await press(owner, 'link', 'download it as one HTML file');
    await (await download).saveAs(info.outputPath('receipt.html'));
    await press(owner, 'button', 'Make it public');
    await expect(owner.getByRole('textbox', { name: 'Link' })).toHaveValue(permalink);
    await owner.keyboard.press('Escape');
    await expect(owner.getByRole('button', { name: 'Unshare' })).toBeFocused();
    await press(owner, 'button', 'Copy link');
    await expect.poll(() => owner.evaluate(() => navigator.clipboard.readText())).toBe(permalink);
  });

  await test.step('the page and the file read without JavaScript', async () => {
    const plain = await (await browser.newContext({ javaScriptEnabled: false })).newPage();
    const requests: string[] = [];
    plain.on('request', (request) => requests.push(request.url()));
    const file = pathToFileURL(info.outputPath('receipt.html')).href;
    for (const url of [permalink, file]) {
      requests.length = 0;
      await plain.goto(url);
      for (const name of ['Decided by the referee', 'What was broken', 'What the agent changed'])
        await expect(plain.getByRole('heading', { name })).toBeInViewport();
      await expect(plain.getByText('Signature valid')).toBeVisible();
      await expect(plain.locator('.tok-keyword').first()).toHaveCSS('color', 'rgb(116, 35, 176)');
      await plain.getByText('What the agent was told').click();
      await expect(plain.getByText('The factor is wrong. <img src=x')).toBeVisible();
      await expect(plain.locator('img[src=x]')).toHaveCount(0);
      expect(await plain.content()).not.toMatch(/\b(48151|96302)\b/);
    }
    expect(requests).toEqual([file]);
    const [, json] = /base64,([^"]+)" download/.exec(readFileSync(new URL(file), 'utf8'))!;
    expect(JSON.parse(Buffer.from(json!, 'base64').toString())).toEqual(healed);
    await plain.context().close();
  });

  await test.step('a visitor replays it, and only that loads the terminal', async () => {
    const scripts: Promise<string>[] = [];
    visitor.on('response', (response) => {
      if (response.url().endsWith('.js'))
        scripts.push(app.api('GET', new URL(response.url()).pathname).then((reply) => reply.text()));
    });
    const loaded = async (mark: string) => (await Promise.all(scripts)).some((text) => text.includes(mark));
    await visitor.goto(`${app.url}/gallery`);
    await ready(visitor);
    await press(visitor, 'link', 'double');
    await expect(visitor.locator('meta[property="og:title"]')).toHaveAttribute('content', 'HEALED: double');
    await expect(visitor.getByRole('button', { name: /share|delete|run again/i })).toHaveCount(0);
    await audit(visitor, info, 'receipt');
    expect(await loaded('xterm-rows')).toBe(false);
    await press(visitor, 'button', 'Replay the run');
    await expect(visitor.locator('.xterm-rows')).toContainText('build');
    await visitor.getByRole('slider').press('End');
    await expect(visitor.locator('.xterm-rows')).toContainText('HEALED');
    await visitor.getByRole('slider').press('Home');
    await expect(visitor.locator('.xterm-rows')).not.toContainText('HEALED');
    expect([await loaded('xterm-rows'), await loaded('cm-content')]).toEqual([true, false]);
  });

  await test.step('the gallery holds only what is shared, and compares two', async () => {
    await app.json('PUT', `/api/runs/${cheated.id}/share`);
    await press(visitor, 'link', 'Back to the gallery');
    await expect(visitor.getByRole('list', { name: 'Runs' }).getByRole('listitem')).toHaveText([
      /FAILED.*overfit/s,
      /HEALED/,
    ]);
    expect(await visitor.content()).not.toMatch(new RegExp(`confidential|${secret.id}`));
    await visitor.getByRole('checkbox', { name: 'Select all' }).press('Space');
    await press(visitor, 'link', 'Compare');
    await expect(visitor.getByRole('heading', { name: 'What the agent changed' })).toHaveCount(2);
    await expect(visitor.getByText('Witness', { exact: true })).toBeVisible();
    await audit(visitor, info, 'compare');
  });

  await test.step('Unshare closes it', async () => {
    await press(owner, 'button', 'Unshare');
    await press(owner, 'button', 'Make it private');
    await expect(owner.getByRole('heading', { name: 'Share this receipt?' })).toBeVisible();
    await visitor.reload();
    await expect(visitor).toHaveURL(/\/sign-in/);
    await expect(visitor.getByRole('alert')).toContainText('is private, or has been deleted');
    await audit(visitor, info, 'dead-link');
  });

  await test.step('a sign-in link that is passed on waits for its button', async () => {
    await visitor.goto(
      (await (await invited(app, 'sender', 'admin')).json('POST', '/api/sign-in-links', {})).url,
    );
    await audit(visitor, info, 'sign-in-link');
    await press(visitor, 'button', 'Sign in');
    await expect(visitor.getByRole('button', { name: 'Sign out' })).toBeVisible();
  });
});
