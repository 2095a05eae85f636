import { expect } from '@playwright/test';
import { GITHUB_TOKEN, startGitHub } from '../repo/github/stand-in.ts';
import { FIX, PROJECT } from '../repo/tasks.ts';
import { serve } from '../support/molt.ts';
import { audit, ready } from './audit.ts';
import { test } from './test.ts';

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
    await page.getByRole('link', { name: 'Add a GitHub token' }).click();
    await ready(page);
    for (const [token, answer] of [
      ['made-up-wrong-token', 'Bad credentials'],
      [GITHUB_TOKEN, 'GitHub accepted the token.'],
    ] as const) {
      await page.getByRole('textbox', { name: 'GitHub token' }).fill(token);
      await page.getByRole('button', { name: 'Check and save' }).click();
      await expect(page.getByText(answer)).toBeVisible();
    }
    await page.getByRole('radio', { name: /^command/ }).check();
    await page
      .getByRole('textbox', { name: 'Shell command' })
      .fill(`${FIX}; rm old.test.js; echo '<b>new</b>' > page.html`);
    await page.getByRole('button', { name: 'Choose this agent' }).click();
    await expect(page.getByText('All set.')).toBeVisible();
    expect(await page.content()).not.toContain(GITHUB_TOKEN);
    await audit(page, info, 'onboarding');

    await page.getByRole('link', { name: 'Start a task' }).click();
    await page.getByRole('textbox', { name: 'Repositories' }).fill('not a repository');
    await page.getByRole('textbox', { name: 'Prompt' }).fill('Fix the answer');
    await page.getByLabel('Verify with').fill('sh check.sh');
    await page.getByRole('button', { name: 'Start the task' }).click();
    await expect(page.getByRole('alert')).toContainText('is not an owner/name');
    await page.getByText('folder, setup').click();
    await audit(page, info, 'new-task');
    await page.getByRole('textbox', { name: 'Repositories' }).fill(repo.name);
    await page.getByRole('button', { name: 'Start the task' }).click();

    await expect(page.getByRole('link', { name: 'Open the receipt' })).toBeVisible();
    await expect(page.getByRole('list', { name: 'Checks' })).toContainText('passed ci');
    await page.getByRole('link', { name: 'Open the receipt' }).click();
    await expect(page.getByText('+<b>new</b>')).toBeVisible();
    await expect(page.getByRole('link', { name: 'Pull request #1' })).toHaveAttribute(
      'href',
      `${github.url}/${repo.name}/pull/1`,
    );
    await audit(page, info, 'task-receipt');
    expect(github.violations).toEqual([]);
  } finally {
    await Promise.all([app.stop(), github.close()]);
  }
});
