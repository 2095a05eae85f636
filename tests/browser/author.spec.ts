import { expect, type Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { parseScenarioFile } from '#core/scenario/file.ts';
import { serve, type Molt } from '../support/molt.ts';
import { invited } from '../support/people.ts';
import { double } from '../support/scenarios.ts';
import { audit } from './audit.ts';
import { attach, choose, enter, press } from './keyboard.ts';
import { keyboardTest as test } from './test.ts';

const SHIPPING = `export function shipping(zip: string, kilos: number): number {
  if (kilos <= 0) throw new RangeError('kilos must be positive');
  const base = zip.startsWith('0') ? 7 : 5;
  return kilos > 10 ? base + kilos * 2 : base + kilos;
}
`;

let app: Molt;

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
const box = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });

async function signIn(page: Page) {
  await page.goto((await app.json('POST', '/api/sign-in-links')).url);
  await expect(button(page, 'Sign out')).toBeVisible();
}

async function receiptOfRun(page: Page) {
  await choose(page.getByLabel('Agent', { exact: true }), 'baseline');
  await press(button(page, 'Start the run'));
  await page.waitForURL(/\/(runs|receipts)\//);
  return (await app.follow(new URL(page.url()).pathname.split('/').at(-1)!)).receipt;
}

test.beforeAll(async () => void (app = await serve()));
test.afterAll(() => app.stop());
test.beforeEach(async ({ page }) => {
  await signIn(page);
});

test('an author writes a scenario, strengthens it, saves it, runs it and forks the run', async ({
  page,
}, info) => {
  await page.goto(`${app.url}/scenarios`);
  await press(page.getByRole('link', { name: 'New scenario' }));
  await expect(box(page, 'Reference')).toBeVisible();
  await audit(page, info, 'editor-empty');
  await press(button(page, 'Save'));
  await expect(page.getByRole('alert')).toContainText('name: is required');

  await enter(box(page, 'Name'), 'shipping');
  await enter(box(page, 'Prompt'), 'Write shipping(zip, kilos), which returns the price of a parcel.');
  await enter(box(page, 'Reference'), SHIPPING);
  await box(page, 'Arguments of fixture 1').focus();
  await page.keyboard.type('"10115", 2');
  await page.keyboard.press('Tab');
  await page.keyboard.type('8\n');
  await expect(box(page, 'Arguments of fixture 2')).toBeFocused();
  await page.keyboard.type('007, 3');
  await expect(page.getByText('The reference passes 0 of 1 fixture')).toBeVisible();
  await expect(page.getByText('007 would lose its leading zero')).toBeVisible();
  await audit(page, info, 'editor-failing');

  await press(button(page, 'Use this for fixture 1'));
  await expect(box(page, 'Expected value of fixture 1')).toHaveValue('7');
  await expect(box(page, 'Expected value of fixture 1')).toBeFocused();
  await enter(box(page, 'Arguments of fixture 2'), '"007", 3');
  await press(button(page, 'Fill 1 from the reference'));
  await expect(box(page, 'Expected value of fixture 2')).toHaveValue('10');

  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate(() => navigator.clipboard.writeText('Zip\tKilos\tExpected\r\n01067\t4\t11\r\n'));
  await box(page, 'Arguments of fixture 2').press('ControlOrMeta+v');
  await expect(page.getByLabel('Preview')).toContainText('shipping("01067", 4) → 11');
  await audit(page, info, 'editor-paste');
  await press(button(page, 'Add 1 fixture'));
  await expect(page.getByText('The reference passes 3 of 3 fixtures')).toBeVisible();
  await expect(page.getByLabel('Hide fixture 3')).toBeChecked();

  await choose(page.getByLabel('Fault', { exact: true }).and(page.locator('select')), 'arithmetic');
  await expect(page.getByLabel('The fault that would be injected')).toContainText(
    /base [-*/] kilos|kilos [-+/] 2/,
  );
  await expect(page.locator('.cm-lint-marker-warning').first()).toBeVisible();
  await audit(page, info, 'editor-full');
  const caught = async () =>
    Number(/catch (\d+)/.exec(await page.getByText(/The fixtures catch/).innerText())![1]);
  const before = await caught();
  await press(button(page, 'Accept suggestion 1'));
  await expect.poll(caught).toBeGreaterThan(before);

  await page.keyboard.press('ControlOrMeta+s');
  await expect(page.getByText('Saved as version 1')).toBeVisible();
  await expect(page).toHaveURL(/name=shipping$/);
  await press(button(page, 'Duplicate fixture 1'));
  await enter(box(page, 'Arguments of fixture 2'), '"99999", 2');
  await expect(box(page, 'Arguments of fixture 4')).toHaveValue('"01067", 4');
  await expect(page.getByLabel('Hide fixture 4')).toBeChecked();
  await press(page.getByLabel('Hide fixture 2'), 'Space');
  await press(button(page, 'Run…'));
  expect((await receiptOfRun(page)).scenario.version).toBeNull();

  await page.goto(`${app.url}/editor?name=shipping`);
  await expect(page.getByText('Your unsaved draft was restored')).toBeVisible();
  await press(button(page, 'Save'));
  await expect(page.getByText('Saved as version 2')).toBeVisible();
  await press(button(page, 'Run…'));
  const receipt = await receiptOfRun(page);
  expect(receipt.scenario.version).toBe(2);
  expect(JSON.stringify(receipt.scenario)).not.toContain('99999');

  await page.goto(`${app.url}/scenarios/shipping`);
  await expect(page.getByRole('region', { name: 'Changes from version 1' })).toContainText('99999');
  await expect(page.getByRole('region', { name: 'Recent runs' }).getByRole('listitem')).toHaveCount(2);
  await audit(page, info, 'scenario');

  await page.goto(`${app.url}/editor?from=${receipt.id}`);
  await expect(box(page, 'Arguments of fixture 2')).toHaveValue('"99999", 2');
  await expect(page.getByLabel('Hide fixture 2')).toBeChecked();
  await app.json('PUT', `/api/runs/${receipt.id}/share`);
  expect(
    await fetch(`${app.url}/editor/__data.json?from=${receipt.id}`).then((reply) => reply.text()),
  ).not.toContain('99999');
});

test('the form and the YAML stay in step, and a file survives export and import', async ({ page }, info) => {
  await page.goto(`${app.url}/editor`);
  await press(page.getByRole('link', { name: 'business-days' }));
  await expect(box(page, 'Arguments of fixture 1')).toHaveValue('new Date("2024-03-04T00:00:00.000Z"), 2');
  const [download] = await Promise.all([page.waitForEvent('download'), press(button(page, 'Export'))]);
  const file = readFileSync(await download.path(), 'utf8');
  expect(parseScenarioFile(file)).toEqual(
    parseScenarioFile(readFileSync('scenarios/business-days.yaml', 'utf8')),
  );

  await enter(box(page, 'Name'), 'workdays');
  await press(page.getByRole('tab', { name: 'Form' }), 'ArrowRight');
  const yaml = box(page, 'Scenario as YAML');
  await expect(yaml).toContainText('name: workdays');
  await enter(yaml, 'name: pad\nprompt: Pad it.\nfixtures:\n  - { args: [007], expect: 1 }\n');
  await expect(page.getByLabel('Problems in the YAML')).toContainText(
    'Line 4: 007 would lose its leading zero',
  );
  await audit(page, info, 'editor-yaml');
  await page.reload();
  await expect(yaml).toContainText('[007]');
  await enter(yaml, '# mine\nname: pad\nprompt: Pad it.\nfixtures:\n  - { args: ["007"], expect: 1 }\n');
  await expect(page.getByRole('heading', { name: 'pad', exact: true })).toBeVisible();
  await expect(yaml).toContainText('# mine');
  await press(page.getByRole('tab', { name: 'YAML' }), 'ArrowLeft');
  await expect(box(page, 'Arguments of fixture 1')).toHaveValue('"007"');

  const upload = (text: string) => attach(page.getByLabel('Import'), { 'mine.yaml': text });
  await upload('name: [');
  await expect(page.getByRole('alert')).toContainText('mine.yaml is not valid');
  await upload(file);
  await press(button(page, 'Discard my changes'));
  await expect(box(page, 'Name')).toHaveValue('business-days');
});

test('a second tab cannot overwrite the first, and an expired sign-in loses nothing', async ({
  page,
  context,
}, info) => {
  await app.json('POST', '/api/scenarios', double);
  const other = await context.newPage();
  for (const [tab, prompt] of [
    [other, 'From the other tab.'],
    [page, 'From this tab.'],
  ] as const) {
    await tab.goto(`${app.url}/editor?name=double`);
    await enter(box(tab, 'Prompt'), prompt);
  }
  await press(button(other, 'Save'));
  await expect(other.getByText('Saved as version 2')).toBeVisible();

  await context.clearCookies();
  await press(button(page, 'Save'));
  await press(page.getByRole('link', { name: 'Sign in again' }));
  await page.waitForURL(/sign-in/);
  await signIn(page);
  await page.goto(`${app.url}/editor?name=double`);
  await expect(box(page, 'Prompt')).toHaveValue('From this tab.');

  await press(button(page, 'Save'));
  await expect(page.getByRole('dialog')).toContainText('From the other tab.');
  await audit(page, info, 'editor-conflict');
  expect((await app.json('GET', '/api/scenarios/double')).version).toBe(2);
  await press(button(page, 'Save mine as version 3'));
  await expect(page.getByText('Saved as version 3')).toBeVisible();
});

test('the drafts of two closed tabs both come back', async ({ page, context }) => {
  const editor = `${app.url}/editor?name=etag`;
  const tabs = [await context.newPage(), await context.newPage()];
  for (const tab of tabs) {
    await tab.goto(editor);
    await expect(box(tab, 'Prompt')).toBeVisible();
  }
  for (const [index, tab] of tabs.entries()) {
    await enter(box(tab, 'Prompt'), `Draft ${index}`);
    await tab.goto('about:blank');
    await tab.close();
  }
  await page.goto(editor);
  await expect(box(page, 'Prompt')).toHaveValue('Draft 1');
  await press(button(page, 'Discard changes'));
  await press(button(page, 'Discard my changes'));
  await page.reload();
  await expect(box(page, 'Prompt')).toHaveValue('Draft 0');
});

test('hidden fixtures stay hidden when a row is emptied, deleted in YAML or joined by a marked one', async ({
  page,
}) => {
  const rows = (...numbers: number[]) => numbers.map((n) => ({ args: [n], expect: 2 * n }));
  const scenario = { ...double, name: 'thirds', export: 'double', fixtures: rows(1, 2, 3, 4, 5, 6) };
  await app.json('POST', '/api/scenarios', scenario);
  await page.goto(`${app.url}/editor?name=thirds`);
  const hidden = () =>
    page
      .locator('[data-row]:has(:checked) [name=args]')
      .evaluateAll((cells) => cells.map((cell) => (cell as HTMLTextAreaElement).value));
  async function expectThenDiscard(numbers: string[]) {
    await expect.poll(hidden).toEqual(numbers);
    await press(button(page, 'Discard changes'));
    await press(button(page, 'Discard my changes'));
  }

  await box(page, 'Arguments of fixture 1').clear();
  await box(page, 'Expected value of fixture 1').clear();
  await expectThenDiscard(['3', '6']);

  await press(page.getByRole('tab', { name: 'Form' }), 'ArrowRight');
  await expect(box(page, 'Scenario as YAML')).toContainText('{args: [3], expect: 6, hidden: true}');
  await enter(box(page, 'Scenario as YAML'), JSON.stringify({ ...scenario, fixtures: rows(2, 3, 4, 5, 6) }));
  await press(page.getByRole('tab', { name: 'YAML' }), 'ArrowLeft');
  await expectThenDiscard(['3', '6']);

  const sheet = 'n,expect,hidden\n7,14,yes\n1,2,yes';
  const cells = page.getByLabel('Cells from a spreadsheet');
  await press(button(page, 'Paste or upload'));
  await enter(cells, sheet);
  await press(button(page, 'Close'));
  await press(button(page, 'Paste or upload'));
  await expect(cells).toHaveValue(sheet);
  await press(button(page, 'Add 1 fixture'));
  await expectThenDiscard(['1', '3', '6', '7']);
});

test("a draft outlives a save from an older version, and is not the next person's", async ({
  page,
  context,
}) => {
  const value = JSON.parse('{"__proto__":1}');
  const scenario = {
    ...double,
    name: 'drafted',
    export: 'double',
    fixtures: [{ args: [value], throws: true }],
  };
  await app.json('POST', '/api/scenarios', scenario);
  await page.goto(`${app.url}/editor?name=drafted`);
  await expect(box(page, 'Arguments of fixture 1')).toHaveValue('{ __proto__: 1 }');
  await enter(box(page, 'Prompt'), 'Unsaved.');
  await page.goto(`${app.url}/editor?name=drafted@1`);
  await enter(box(page, 'Prompt'), 'From version 1.');
  await press(button(page, 'Save'));
  await expect(page).toHaveURL(/name=drafted$/);
  await press(button(page, 'Open that draft'));
  await expect(box(page, 'Prompt')).toHaveValue('Unsaved.');
  await page.reload();
  await expect(box(page, 'Prompt')).toHaveValue('Unsaved.');

  // Someone else signs in from another tab, while this one stays open.
  await press(page.getByRole('link', { name: 'Versions and runs' }));
  await expect(button(page, 'Archive: drafted')).toBeVisible();
  const [name = '', token = ''] = (await invited(app, 'next')).headers.cookie!.split('=');
  await context.addCookies([{ name, value: token, url: app.url }]);
  await press(page.getByRole('link', { name: 'Edit drafted' }));
  await expect(box(page, 'Prompt')).toHaveValue('From version 1.');
  await press(page.getByRole('link', { name: 'Versions and runs' }));
  await expect(button(page, 'Run drafted')).toBeVisible();
  await expect(button(page, 'Archive: drafted')).toBeHidden();
});

test('a click outside a dialog closes it only while it holds no text', async ({ visitor: page }) => {
  await signIn(page);
  await page.goto(`${app.url}/editor`);
  const cells = page.getByLabel('Cells from a spreadsheet');
  await button(page, 'Paste or upload').click();
  await cells.fill('n,expect');
  await page.mouse.click(2, 2, { delay: 50 });
  await cells.clear();
  await page.mouse.click(2, 2, { delay: 50 });
  await expect(cells).toBeHidden();
});

test("taking a bundled scenario's name is asked about first", async ({ page }) => {
  await app.json('POST', '/api/scenarios', { ...double, name: 'renamed', export: 'double' });
  await page.goto(`${app.url}/editor?name=renamed`);
  await enter(box(page, 'Name'), 'split-amount');
  await press(button(page, 'Save'));
  await expect(page.getByRole('dialog')).toContainText('A bundled scenario is named split-amount');
  expect((await app.json('GET', '/api/scenarios/split-amount')).version).toBeNull();
  await press(button(page, 'Save in its place'));
  await expect(page).toHaveURL(/name=split-amount$/);
});

test('a broken reference and a fault of your own are explained where they are typed', async ({ page }) => {
  await app.json('POST', '/api/scenarios', { ...double, name: 'faulty', export: 'double' });
  await page.goto(`${app.url}/editor?name=faulty`);
  await choose(page.getByRole('combobox', { name: 'Fault' }), 'find');
  await enter(box(page, 'Find'), '* 5');
  await expect(box(page, 'Find')).toHaveAccessibleDescription(/occurs 0 times/);
  await enter(box(page, 'Find'), '* 2');
  await enter(box(page, 'Replace with'), '* 7');
  await expect(page.getByLabel('The fault that would be injected')).toContainText('n * 7');

  await enter(box(page, 'Reference'), 'export const double = (n) =>\n  n * 2 +;');
  await expect(page.locator('.cm-lint-marker-error')).toBeVisible();
  await press(button(page, 'Discard changes'));
  await press(button(page, 'Discard my changes'));
  await expect(page.getByText('The reference passes 3 of 3 fixtures')).toBeVisible();
  await page.reload();
  await expect(page.getByText('Saved as version 1')).toBeVisible();
});

test('a wrong repair is shown with its input, and the editor helps to say which inputs are valid', async ({
  page,
}, info) => {
  const area = {
    name: 'area',
    prompt: 'Write area(width, height).',
    reference: 'export const area = (width, height) => width * height;',
    fault: { find: '*', replace: '-' },
    attempts: 1,
    fixtures: [{ args: [2, 2], expect: 4 }],
  };
  const { id } = await app.heal(area, { agent: 'baseline', seed: 1 });
  await page.goto(`${app.url}/receipts/${id}`);
  await expect(page.getByText('Fresh inputs: incomplete.')).toBeVisible();
  await expect(page.getByText('area(1, 1)', { exact: true }).first()).toBeVisible();
  await audit(page, info, 'receipt-incomplete');

  await app.json('POST', '/api/scenarios', area);
  await page.goto(`${app.url}/editor?name=area`);
  await press(button(page, 'args[0] > 0'));
  await expect(box(page, 'Valid when')).toHaveValue('args[0] > 0');
  await expect(page.getByRole('list', { name: 'Ruled out' })).toContainText('area(0, ');
  await audit(page, info, 'editor-valid');
  await enter(box(page, 'Valid when'), 'arg[0] > 0');
  await expect(box(page, 'Valid when')).toHaveAccessibleDescription(/arg is not defined/);
});

test('among 2,000 uploaded fixtures the wrong one can be found and corrected', async ({ page }) => {
  await app.json('POST', '/api/scenarios', { ...double, name: 'many', export: 'double' });
  await page.goto(`${app.url}/editor?name=many`);
  const lines = Array.from({ length: 2000 }, (_, n) => `${n};${n === 1500 ? 1 : n * 2}`);
  await press(button(page, 'Paste or upload'));
  await attach(page.getByLabel('Choose a file'), { 'many.csv': ['\ufeffN;Expect', ...lines].join('\r\n') });
  await press(button(page, 'Replace all'));
  await press(button(page, 'Show 1 to fix'));
  await enter(box(page, 'Expected value of fixture 1501'), '3000');
  await expect(page.getByText('The reference passes 2,000 of 2,000 fixtures')).toBeVisible();
  await press(button(page, 'Save'));
  await expect(page.getByText('Saved as version 2')).toBeVisible();
  expect((await app.json('GET', '/api/scenarios/many')).scenario.fixtures[1500]).toEqual({
    args: [1500],
    expect: 3000,
  });
});

test('the list searches, archives, restores and runs', async ({ page }, info) => {
  await app.json('POST', '/api/scenarios', {
    ...double,
    name: 'listed',
    export: 'double',
    prompt: 'A needle.',
  });
  await page.goto(`${app.url}/scenarios`);
  await audit(page, info, 'scenarios');
  await enter(page.getByLabel('Search scenarios'), 'NEEDLE');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('main').getByRole('listitem')).toHaveCount(1);
  await press(button(page, 'Archive: listed'));
  await press(button(page, 'Archive'));
  await expect(page.getByText('No scenario matches')).toBeVisible();
  await press(page.getByRole('link', { name: 'Archived' }));
  await press(button(page, 'Restore: listed'));
  await press(button(page, 'Restore'));
  await expect(page.getByText('No scenario matches')).toBeVisible();
  await press(page.getByRole('link', { name: 'In use' }));
  await press(button(page, 'Run listed'));
  expect((await receiptOfRun(page)).scenario).toMatchObject({ name: 'listed', version: 1 });
});

test('a visitor can read the docs', async ({ page, context }, info) => {
  await context.clearCookies();
  await page.goto(`${app.url}/docs`);
  await audit(page, info, 'docs');
  await press(page.getByRole('main').getByRole('link', { name: /^Scenarios/ }));
  await expect(page.getByRole('heading', { name: 'Values that JSON lacks' })).toBeVisible();
  await audit(page, info, 'docs-page');
});
