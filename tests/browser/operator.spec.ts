import { expect, type Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { PASSWORD } from '../support/people.ts';
import { addHistory } from '../support/history.ts';
import { startModelServer } from '../support/model-server.ts';
import { serve } from '../support/molt.ts';
import { brokenDouble, DOUBLE, write } from '../support/scenarios.ts';
import { audit, ready } from './audit.ts';
import { test } from './test.ts';

// The journeys use the keyboard alone, apart from one click on a chart.

const region = (page: Page, name: string | RegExp) => page.getByRole('region', { name, exact: true });

async function press(scope: Pick<Page, 'getByRole'>, name: string) {
  const button = scope.getByRole('button', { name, exact: true });
  await expect(button).toBeEnabled();
  await button.press('Enter');
}

async function openTab(page: Page, name: string) {
  const tab = page.getByRole('navigation', { name: 'Admin' }).getByRole('link', { name });
  await tab.press('Enter');
  await expect(tab).toHaveAttribute('aria-current', 'page');
}

async function takeSecret(page: Page) {
  const secret = await page.getByRole('dialog').getByRole('textbox').inputValue();
  await press(page.getByRole('dialog'), 'Close');
  await expect(page.getByRole('dialog')).toBeHidden();
  return secret;
}

test('an operator takes an account, invites a member and removes them', async ({
  page,
  visitor: guest,
}, info) => {
  const app = await serve();
  try {
    await page.goto(`${app.link}&next=/account`);
    await ready(page);
    await page.getByLabel('Name you sign in with').fill('operator');
    await press(page, 'Save the name');
    await expect(page.getByRole('heading', { level: 1 })).toContainText('operator');
    await page.getByLabel('New password').fill(PASSWORD);
    await press(page, 'Set the password');
    await expect(page.getByLabel('Current password')).toBeVisible();
    await page.getByLabel('What it is for').fill('CI');
    await press(page, 'Make a token');
    const headers = { authorization: `Bearer ${await takeSecret(page)}` };
    expect((await fetch(`${app.url}/api/runs`, { headers })).status).toBe(200);
    await audit(page, info, 'account');

    await press(page, 'Sign out');
    await page.waitForURL('**/sign-in');
    await page.goto(`${app.url}/admin/members`);
    await page.getByLabel('Name').fill('operator');
    await page.getByLabel('Password').fill('not the password');
    await press(page, 'Sign in');
    await expect(page.getByRole('alert')).toContainText('do not match');
    await audit(page, info, 'sign-in-failing');
    await page.getByLabel('Password').fill(PASSWORD);
    await press(page, 'Sign in');
    await page.getByLabel('Whom it is for').fill('a colleague');
    await press(page, 'Make an invitation');

    await guest.goto(await takeSecret(page));
    await ready(guest);
    await expect(guest.getByLabel('Name')).toHaveValue('');
    await audit(guest, info, 'invite');
    await guest.getByLabel('Name').fill('colleague');
    await guest.getByLabel('Password').fill(PASSWORD);
    await press(guest, 'Join');
    await expect(guest.getByRole('link', { name: 'Account' })).toBeVisible();
    await expect(guest.getByRole('link', { name: 'Admin' })).toBeHidden();
    await guest.goto(`${app.url}/admin`);
    await expect(guest.getByRole('heading', { name: 'Only an admin may do this.' })).toBeVisible();
    await audit(guest, info, 'forbidden');
    await guest.getByRole('link', { name: 'Back to Molt' }).press('Enter');
    await ready(guest);

    await page.reload();
    await expect(page.getByText('No invitation is open.')).toBeVisible();
    await audit(page, info, 'members');
    await press(page, 'Remove: colleague');
    await press(page.getByRole('dialog'), 'Remove');
    await expect(region(page, 'Accounts').getByRole('listitem')).toHaveCount(1);
    await guest.reload();
    await expect(guest.getByRole('heading', { name: 'Sign in' })).toBeVisible();
    await press(page, 'Revoke: CI');
    await press(page.getByRole('dialog'), 'Revoke');
    await expect(page.getByText('No API tokens.')).toBeVisible();
    expect((await fetch(`${app.url}/api/runs`, { headers })).status).toBe(401);

    await openTab(page, 'Audit log');
    await expect(page.getByText('Removed colleague')).toBeVisible();
    await audit(page, info, 'audit');
  } finally {
    await app.stop();
  }
});

test('an operator adds a provider, sets limits, cancels a run and opens the demo', async ({
  page,
  visitor,
}, info) => {
  let hanging = false;
  const model = await startModelServer(({ body }) => {
    if (hanging) return () => {};
    return body.messages.at(-1)?.role === 'tool' ? 'Done.' : write(DOUBLE);
  });
  const app = await serve({ MOLT_CONCURRENCY: '4' });
  try {
    await page.goto(`${app.link}&next=/admin`);
    await ready(page);
    await audit(page, info, 'overview-empty');

    await openTab(page, 'Providers');
    const provider = region(page, 'OpenAI-compatible server');
    await provider.getByRole('textbox', { name: 'Address' }).fill(`${model.url}/wrong`);
    await press(provider, 'Save');
    await press(provider, 'Test the connection');
    await expect(provider).toContainText('Check OPENAI_BASE_URL');
    await audit(page, info, 'providers-failing');
    await provider.getByRole('textbox', { name: 'Address' }).fill(model.url);
    await provider.getByLabel('API key', { exact: true }).fill('made-up-key');
    await press(provider, 'Save');
    await expect(provider.getByRole('button', { name: 'Remove: API key' })).toBeVisible();
    await expect(provider.getByLabel('API key', { exact: true })).toHaveValue('');
    await press(provider, 'Test the connection');
    await expect(provider).toContainText('answered, with the model scripted');
    await press(provider, 'Make it the default');
    await expect(page.getByText('pi, openai-compatible/scripted')).toBeVisible();
    await expect(page.getByLabel('Provider', { exact: true })).toHaveValue('openai-compatible');
    await page.getByLabel('Model', { exact: true }).fill('scripted');
    await press(region(page, 'Default model'), 'Save');
    await expect(region(page, 'Default model')).toContainText('Saved.');
    await app.heal(brokenDouble);

    const adder = region(page, 'Add a provider');
    await adder.getByLabel('Name', { exact: true }).fill('My-Lab');
    await adder.getByRole('textbox', { name: 'Address' }).fill(model.url);
    await press(adder, 'Add the provider');
    const lab = region(page, 'my-lab');
    await lab.getByLabel('Model to test').fill('another');
    await press(lab, 'Test the connection');
    await expect(lab).toContainText('with the model another. It called a tool');
    await audit(page, info, 'providers-named');
    await press(lab, 'Remove the provider: my-lab');
    await press(page, 'Delete it');
    await expect(lab).toBeHidden();

    await openTab(page, 'Limits');
    await press(page, 'Edit the price: openai-compatible/scripted');
    await page.getByLabel('Input').fill('3');
    await page.getByLabel('Output').fill('15');
    await press(page, 'Save the price');
    await expect(region(page, 'Prices')).toContainText('Input $3 · Output $15 · Cache read $3');
    await page.getByLabel('Dollars a day').fill('5');
    await press(page, 'Save the caps');
    await expect(region(page, 'Spending caps')).toContainText('Saved.');
    await page.getByLabel('Runs at once').fill('1');
    await press(region(page, 'Runs'), 'Save');
    await expect(page.getByText('in place of MOLT_CONCURRENCY in the environment')).toBeVisible();
    await audit(page, info, 'limits');

    await openTab(page, 'Queue');
    await expect(page.getByText('Nothing is running.')).toBeVisible();
    hanging = true;
    const running = await app.start(brokenDouble);
    for (const name of ['wordcount', 'wordcount']) await app.start(name);
    await expect(region(page, 'Waiting (2)')).toBeVisible();
    await audit(page, info, 'queue');
    await press(page, 'Cancel the waiting runs');
    await press(page.getByRole('dialog'), 'Cancel the waiting runs');
    await expect(page.getByText('Nothing is waiting.')).toBeVisible();
    await press(page, 'Cancel: double');
    expect((await app.follow(running)).receipt.reason).toBe('cancelled');

    await openTab(page, 'Demo');
    await page.getByLabel('Open the demo to visitors').press('Space');
    await page.getByLabel('Agent').selectOption('baseline');
    await page.getByLabel('Runs a day').fill('1');
    await press(page, 'Save');
    await expect(region(page, 'The demo is open')).toBeVisible();
    await audit(page, info, 'demo-settings');

    await visitor.goto(app.url);
    await visitor.getByRole('link', { name: 'Watch the demo' }).press('Enter');
    await visitor.waitForURL('**/demo');
    await audit(visitor, info, 'demo');
    await press(visitor, 'Start a run');
    await expect(visitor.getByRole('link', { name: 'Open the receipt' })).toBeVisible();
    await press(visitor, 'Start another run');
    await expect(visitor.getByRole('alert')).toContainText('all its runs for today');
    await expect(visitor.getByText('HEALED', { exact: true }).first()).toBeVisible();
    await audit(visitor, info, 'demo-used-up');
  } finally {
    await Promise.all([app.stop(), model.close()]);
  }
});

test('an operator reads the history, follows a figure to its runs and exports them', async ({
  page,
}, info) => {
  const model = await startModelServer([write(DOUBLE)]);
  let app = await serve();
  await app.stop();
  addHistory(app.cwd, 900, 28);
  app = await serve(model.env, app);
  try {
    await app.json('PUT', '/api/admin/prices', {
      model: 'openai-compatible/scripted',
      price: { input: 3, output: 15 },
    });
    await app.heal(brokenDouble);
    await page.goto(`${app.link}&next=/admin`);
    await ready(page);
    await expect(page.getByRole('link', { name: /^Heal rate/ })).toContainText('541 HEALED, 270 FAILED');
    await expect(page.getByRole('link', { name: /^Spend/ })).toContainText('$0.0012');
    await audit(page, info, 'overview');

    const verdicts = region(page, 'Verdicts of heal runs');
    await verdicts.getByText('Show as a table').press('Enter');
    await expect(verdicts.getByRole('row')).toHaveCount(29);
    await verdicts
      .getByTitle(/FAILED/)
      .last()
      .click();
    await expect(page).toHaveURL(/\/gallery\?kind=heal&verdict=FAILED&from=.*&to=/);
    await page.goBack();
    await region(page, 'Heal rate by model')
      .getByRole('link', { name: 'openai-compatible/scripted' })
      .press('Enter');
    await expect(page.locator('main a[href^="/receipts/"]')).toHaveCount(1);
    await page.goBack();

    const download = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Export these runs as CSV' }).press('Enter');
    expect(
      readFileSync(await (await download).path(), 'utf8')
        .trim()
        .split('\r\n'),
    ).toHaveLength(902);
  } finally {
    await Promise.all([app.stop(), model.close()]);
  }
});
