import { expect } from '@playwright/test';
import { serve, type Molt } from '../support/molt.ts';
import { startRepairModel } from '../support/repairs.ts';
import { brokenDouble } from '../support/scenarios.ts';
import { audit, ready } from './audit.ts';
import { test } from './test.ts';

let app: Molt;
let model: Awaited<ReturnType<typeof startRepairModel>>;

test.beforeAll(async () => {
  model = await startRepairModel();
  app = await serve(model.env);
});
test.afterAll(() => Promise.all([app.stop(), model.close()]));

const run = (name: string, prompt: string) =>
  app.heal({
    ...brokenDouble,
    name,
    export: 'double',
    file: 'src/tools/generated/double.ts',
    prompt,
    attempts: 1,
  });

test('an operator finds what newly fails, steps through it, runs it again and deletes the rest', async ({
  page,
}, info) => {
  const press = (role: 'button' | 'link', name: string) =>
    page.getByRole(role, { name, exact: true }).press('Enter');
  const rows = page.getByRole('list', { name: 'Runs' }).getByRole('listitem');
  await page.goto(app.link);
  await page.goto(`${app.url}/triage`);
  await expect(page.getByText('No run has failed.')).toBeVisible();

  await run('regressed', 'Repair it.');
  const older = await run('regressed', 'BOTCH');
  await Promise.all([run('hopeless', 'SURRENDER'), run('flaky', 'BOTCH')]);
  const newer = await run('regressed', 'BOTCH');
  await Promise.all([run('hopeless', 'SURRENDER'), run('flaky', 'Repair it.')]);

  await test.step('the gallery shows causes, and keeps its filters in the address', async () => {
    await page.goto(`${app.url}/gallery`);
    await ready(page);
    await expect(rows).toHaveCount(7);
    await expect(rows.filter({ hasText: 'hopeless' }).first()).toContainText(
      /gave_up\s+The agent gave up: No idea. <img/,
    );
    await audit(page, info, 'gallery');
    await page.getByLabel('Verdict').selectOption('FAILED');
    await expect(rows).toHaveCount(5);
    await page.getByRole('searchbox').fill('botch');
    await page.keyboard.press('Enter');
    await expect(page).toHaveURL(`${app.url}/gallery?q=botch&verdict=FAILED`);
    await expect(rows).toHaveCount(3);
    await press('link', 'Clear');
    await expect(rows).toHaveCount(7);
    await expect(page.getByRole('searchbox')).toHaveValue('');
    await page.goBack();
    await expect(page.getByLabel('Verdict')).toHaveValue('FAILED');
    await page.getByRole('searchbox').fill('');
    await page.keyboard.press('Enter');
    await expect(rows).toHaveCount(5);
  });

  await test.step('triage puts what newly fails first', async () => {
    await press('link', 'Failures by cause');
    await expect(page.getByRole('region')).toHaveText([
      /newly failing\s+regressed\s+attempts_exhausted.*2 runs/s,
      /never passed\s+hopeless\s+gave_up.*2 runs/s,
      /passed since\s+flaky/,
    ]);
    await page.getByRole('button', { name: '2 runs' }).first().press('Enter');
    await page.getByLabel('Select all of regressed').press('Space');
    await audit(page, info, 'triage');
  });

  await test.step('next and previous stay in the group, and the way back keeps the filter', async () => {
    await page.getByRole('link', { name: 'regressed' }).first().press('Enter');
    await expect(page).toHaveURL(new RegExp(newer.id));
    await audit(page, info, 'receipt-failed');
    await press('link', 'Next');
    await expect(page).toHaveURL(new RegExp(older.id));
    await expect(page.getByRole('link', { name: 'Next' })).toHaveCount(0);
    await press('link', 'Previous');
    await expect(page).toHaveURL(new RegExp(newer.id));
    await press('link', 'Back to triage');
    await expect(page).toHaveURL(`${app.url}/triage?verdict=FAILED`);
  });

  await test.step('many are run again, or deleted, at once', async () => {
    const confirm = (name: string) => page.getByRole('dialog').getByRole('button', { name }).click();
    await page.getByLabel('Select all of regressed').press('Space');
    await page.getByRole('button', { name: 'Run again' }).click();
    await confirm('Run again');
    await expect(page.getByRole('status')).toHaveText('Started 2 of 2 runs.');
    await page.getByLabel('Select all of hopeless').press('Space');
    await page.getByRole('button', { name: 'Delete' }).click();
    await confirm('Delete for good');
    await expect(page.getByRole('status')).toHaveText('Deleted 2 of 2 runs.');
    await expect(page.getByRole('region', { name: 'hopeless' })).toHaveCount(0);
    await page.goto(`${app.url}/gallery?scenario=regressed`);
    await expect(rows).toHaveText([/FAILED/, /FAILED/, /FAILED/, /FAILED/, /HEALED/]);
  });

  await test.step('a failed code run is opened and deleted from its receipt', async () => {
    await app.api('POST', '/run', { body: 'throw new Error("No luck")' });
    await page.goto(`${app.url}/triage?kind=code`);
    await page.getByRole('region').getByRole('link').press('Enter');
    await expect(page.getByText('Signature valid')).toBeVisible();
    await audit(page, info, 'receipt-code');
    await press('button', 'Delete');
    await press('button', 'Delete for good');
    await expect(page.getByText('No failure matches.')).toBeVisible();
  });

  await page.goto(`${app.url}/gallery?from=yesterday`);
  await expect(page.getByRole('heading', { level: 1 })).toContainText('must be a date');
  await audit(page, info, 'error');
});
