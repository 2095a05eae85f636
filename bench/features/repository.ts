import assert from 'node:assert/strict';
import type { TaskReceipt } from '#core/receipt/task-record.ts';
import { bareRepo, branchesOf, git } from '../../tests/tasks/git.ts';
import { FIX, PROJECT, taskFor } from '../../tests/tasks/tasks.ts';
import { generateTask } from '../support/tasks.ts';
import { endedAs } from './browser.ts';
import type { Feature, Sample } from './feature.ts';

const VERIFY = 'sh check.sh';

function newRemote({ seed, count }: Sample): string {
  const sources = Array.from({ length: count }, (_, index) => [
    `src/${index % 20}/${index}.js`,
    generateTask(seed, index).reference,
  ]);
  return bareRepo({ ...PROJECT, ...Object.fromEntries(sources) });
}

function assertPushed(remote: string): void {
  const branch = branchesOf(remote).find((name) => name !== 'main');
  assert.equal(git(remote, 'show', `${branch}:answer.txt`), '42');
}

function assertPublished({ verdict, message }: TaskReceipt, remote: string): void {
  assert.equal(verdict, 'PUBLISHED', message);
  assertPushed(remote);
}

/** The agent is a shell command, so the time is Molt's and git's. */
export const REPOSITORY_TASK: Feature = {
  name: 'Repository task',
  sizes: { small: 10, large: 1_000, of: 'files' },
  usesAgent: true,
  http(http, sample) {
    const remote = newRemote(sample);
    return async () =>
      assertPublished(
        await http('POST', '/api/tasks?wait=1', taskFor(remote, FIX, { verify: VERIFY })),
        remote,
      );
  },
  cli(cli, sample) {
    const remote = newRemote(sample);
    const run = cli<TaskReceipt>(['task', 'task.json'], {
      'task.json': taskFor(remote, FIX, { verify: VERIFY }),
    });
    return async () => assertPublished(await run(), remote);
  },
  async browser({ page, visit, press }, sample) {
    const remote = newRemote(sample);
    await sample.http('PATCH', '/api/admin/repositories', { agentHarness: 'command', agentCommand: FIX });
    await visit('/tasks/new');
    await page.getByRole('textbox', { name: 'Repositories' }).fill(remote);
    await page.getByRole('textbox', { name: 'Prompt' }).fill('Fix the answer');
    await page.getByLabel('Verify with').fill(VERIFY);
    return () => press('Start the task', endedAs('PUBLISHED')).then(() => assertPushed(remote));
  },
};
