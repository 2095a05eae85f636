import { expect } from '@playwright/test';
import { GITHUB_TOKEN, startGitHub } from '../tasks/github/stand-in.ts';
import { bareRepo } from '../tasks/git.ts';
import { FIX, PROJECT, receiptOf, runTask } from '../tasks/tasks.ts';
import { serve } from '../support/molt.ts';
import { audit, ready } from './audit.ts';
import { enter, pick, press } from './keyboard.ts';
import { keyboardTest as test } from './test.ts';

test('an admin adds a token, chooses an agent, and takes a task to its pull request', async ({
  page,
}, info) => {
  const github = await startGitHub();
  const repo = github.create(
    { ...PROJECT, 'old.test.js': "test('old');\n" },
    { required: ['ci'], statuses: () => [{ context: 'ci', state: 'success' }] },
  );
  const app = await serve({ GITHUB_SERVER_URL: github.url });
  try {
    await page.goto(app.link);
    await page.goto(`${app.url}/tasks/new`);
    await press(page.getByRole('link', { name: 'Add a GitHub token' }));
    await ready(page);
    for (const [token, answer] of [
      ['made-up-wrong-token', 'Bad credentials'],
      [GITHUB_TOKEN, 'GitHub accepted the token.'],
    ] as const) {
      await enter(page.getByRole('textbox', { name: 'GitHub token' }), token);
      await press(page.getByRole('button', { name: 'Check and save' }));
      await expect(page.getByText(answer)).toBeVisible();
    }
    await pick(page.getByRole('radio', { name: /^command/ }));
    await enter(
      page.getByRole('textbox', { name: 'Shell command' }),
      `${FIX}; rm old.test.js; echo '<b>new</b>' > page.html`,
    );
    await press(page.getByRole('button', { name: 'Choose this agent' }));
    await expect(page.getByText('All set.')).toBeVisible();
    expect(await page.content()).not.toContain(GITHUB_TOKEN);
    await audit(page, info, 'onboarding');

    await press(page.getByRole('link', { name: 'Start a task' }));
    await enter(page.getByRole('textbox', { name: 'Repositories' }), 'not a repository');
    await enter(page.getByRole('textbox', { name: 'Prompt' }), 'Fix the answer');
    await enter(page.getByLabel('Verify with'), 'sh check.sh');
    await press(page.getByRole('button', { name: 'Start the task' }));
    await expect(page.getByRole('alert')).toContainText('is not an owner/name');
    await press(page.locator('summary', { hasText: 'Workspace' }));
    await audit(page, info, 'new-task');
    await enter(page.getByRole('textbox', { name: 'Repositories' }), repo.name);
    await page.keyboard.press('ControlOrMeta+Enter');

    await expect(page.getByRole('link', { name: 'Open the receipt' })).toBeVisible();
    await expect(page.getByRole('list', { name: 'Checks' })).toContainText('passed ci');
    await press(page.getByRole('link', { name: 'Open the receipt' }));
    await expect(page.getByText('+<b>new</b>')).toBeVisible();
    await expect(page.getByRole('link', { name: 'Pull request #1' })).toHaveAttribute(
      'href',
      `${github.url}/${repo.name}/pull/1`,
    );
    await audit(page, info, 'task-receipt');
    await press(page.getByRole('link', { name: 'Tasks' }));
    await expect(page.getByRole('region', { name: 'Recent tasks' })).toContainText(
      /PUBLISHED\s+Fix the answer/,
    );
    expect(github.violations).toEqual([]);
  } finally {
    await Promise.all([app.stop(), github.close()]);
  }
});

test('a task that ended in ERROR is opened in the form, mended and run', async ({ page }, info) => {
  const app = await serve();
  try {
    const config = {
      ...{ baseBranch: 'no-such-branch', verify: 'true\ntrue', labels: ['a', 'b'], attempts: 2 },
      images: [{ mediaType: 'image/png', dataBase64: 'AAAA' }],
    };
    const failed = await runTask(app, bareRepo(PROJECT), FIX, config);
    expect(failed.verdict).toBe('ERROR');
    await page.goto(app.link);
    await page.goto(`${app.url}/receipts/${failed.id}`);
    await press(page.getByRole('link', { name: 'Edit and run' }));
    await expect(page.getByLabel('Verify with')).toHaveValue(config.verify);
    await expect(page.getByText('pushes straight to this branch')).toBeVisible();
    await press(page.locator('summary', { hasText: 'Workspace' }));
    await audit(page, info, 'reopened-task');
    await enter(page.getByLabel('Base branch'), 'main');
    await enter(page.getByLabel('Verify with'), 'false');
    await press(page.getByRole('button', { name: 'Start the task' }));

    await expect(page.getByText('This change is unverified')).toBeVisible();
    const { id } = (await app.json('GET', '/api/runs')).runs[0];
    expect((await receiptOf(app, id)).verdict).toBe('PUBLISHED');
    expect(await app.json('GET', `/api/runs/${id}/input`)).toEqual({
      ...(await app.json('GET', `/api/runs/${failed.id}/input`)),
      ...{ baseBranch: 'main', verify: false },
    });
  } finally {
    await app.stop();
  }
});
