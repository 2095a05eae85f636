import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { checksSummary, exceptionsIn } from '#tasks/checks/summary.ts';
import type { Settings } from '#core/settings/settings.ts';
import { GitHub } from '#tasks/github.ts';
import { checks } from '#tasks/phases/checks.ts';
import type { Repo } from '#tasks/state.ts';
import type { Task } from '#tasks/task.ts';
import type { WorkflowRun } from './github/actions.ts';
import { startGitHub, type Hosted } from './github/stand-in.ts';

let github: Awaited<ReturnType<typeof startGitHub>>;
beforeAll(async () => void (github = await startGitHub()));
afterAll(() => github.close());
afterEach(() => expect(github.violations).toEqual([]));

/** One list of runs for each poll. The last stays. */
const polled =
  (...polls: WorkflowRun[][]) =>
  () =>
    (polls.length > 1 ? polls.shift() : polls[0])!;
const times = <T>(count: number, item: T): T[] => Array.from({ length: count }, () => item);

/** Runs the `checks` phase alone, and tells what came of it. With no time to wait, it polls once. */
async function watch(options: Partial<Hosted>, waitMs = 60_000) {
  const hosted = github.host(`acme/checked${github.repos.size}`, options);
  const [owner, name] = hosted.name.split('/');
  const settings = { ...github.env, MOLT_CHECKS_POLL_MS: 1, MOLT_CHECKS_WAIT_MS: waitMs } as Settings;
  const repo = {
    ...{ dir: 'repo', remote: { github: { owner, repo: name } }, mergeInto: 'main', checks: null },
    ...{ pushed: [{ commit: 'a'.repeat(40) }], pullRequest: { number: 1, url: 'The pull request' } },
  } as Repo;
  const state = { repos: [repo], setbacks: { checks: 0 }, feedback: '' };
  const task = {
    run: { settings },
    state,
    github: new GitHub(settings),
    secrets: { hide: String },
    tell() {},
  };
  const said = await checks(task as unknown as Task).then(
    ({ next }) =>
      next ? `repair ${state.feedback.match(/(?<=^## ).*/gm)?.join(', ')}` : checksSummary(repo.checks!),
    (halt) => `${halt.reason}: ${repo.checks ? exceptionsIn(repo.checks.checks) : halt.message}`,
  );
  return { said, counted: hosted.counted, feedback: state.feedback };
}

type Case = [title: string, required: string[], runs: WorkflowRun[], said: string];

const CASES: Case[] = [
  ['a fork awaits approval', [], [{ state: 'action_required' }], 'checks_unfinished: CI awaits approval'],
  [
    'a deployment awaits approval',
    [],
    [{ state: 'waiting', jobs: { test: 'success', deploy: 'waiting' } }],
    'checks_unfinished: deploy awaits approval',
  ],
  ['a workflow cannot start', [], [{ state: 'startup_failure' }], 'checks_unfinished: CI could not start'],
  ['a workflow file is invalid', [], [{ state: 'failure' }], 'checks_unfinished: CI could not start'],
  [
    'a required job is skipped behind a failed one',
    ['test'],
    [{ state: 'failure', jobs: { build: 'failure', test: 'skipped' } }],
    'repair build',
  ],
  [
    'a required job is skipped behind a cancelled one',
    ['test'],
    [{ state: 'cancelled', jobs: { build: 'cancelled', test: 'skipped' } }],
    'checks_unfinished: build was cancelled, test was skipped',
  ],
  [
    'a required matrix is skipped before its jobs have names',
    ['test (22)'],
    [{ state: 'failure', jobs: { build: 'failure', test: 'skipped' } }],
    'repair build',
  ],
  [
    'fail-fast cancels a required job',
    ['test (22)'],
    [{ state: 'failure', jobs: { 'test (20)': 'failure', 'test (22)': 'cancelled' } }],
    'repair test (20)',
  ],
  [
    'a required job is skipped by its own condition',
    ['test'],
    [
      { state: 'success', jobs: { changes: 'success', test: 'skipped' } },
      { name: 'Docs', state: 'failure', jobs: { links: 'failure' } },
    ],
    'its required checks did not run (test was skipped, links failed)',
  ],
  [
    'a job that is not required fails',
    ['test'],
    [{ state: 'failure', jobs: { test: 'success', nightly: 'failure' } }],
    'its required checks passed (nightly failed)',
  ],
  [
    "the pull request's run cancels that of the push",
    ['gate'],
    [
      { event: 'push', state: 'cancelled', jobs: { test: 'cancelled', gate: 'failure' } },
      { state: 'success', jobs: { test: 'success', gate: 'success' } },
    ],
    'its checks passed',
  ],
  [
    'a run is cancelled before it has a job',
    [],
    [{ state: 'cancelled' }, { state: 'success', jobs: { test: 'success' } }],
    'its checks passed',
  ],
  [
    'a run is still being cancelled',
    ['gate'],
    [{ state: 'in_progress', jobs: { gate: 'failure' } }, { state: 'queued' }],
    'checks_unfinished: gate has not finished, CI has not finished',
  ],
  [
    'a label makes a failed check pass',
    [],
    [
      { state: 'failure', jobs: { labelled: 'failure' } },
      { state: 'success', jobs: { labelled: 'success' } },
    ],
    'its checks passed',
  ],
  [
    'a later run skips the job that failed',
    [],
    [
      { state: 'failure', jobs: { test: 'failure' } },
      { state: 'success', jobs: { test: 'skipped', label: 'success' } },
    ],
    'repair test',
  ],
  [
    'two workflows have a job of one name',
    ['test'],
    [
      { name: 'Server', state: 'failure', jobs: { test: 'failure' } },
      { name: 'Client', state: 'success', jobs: { test: 'success' } },
    ],
    'repair test',
  ],
];

describe.for([false, true])('with a fine-grained token: %s', (fineGrained) => {
  const limit = fineGrained ? ', as far as the GitHub token may read them' : '';

  test.for(CASES)('%s', async ([, required, runs, expected]) => {
    const { said } = await watch({ fineGrained, required, workflowRuns: () => runs }, 0);
    expect(said).toBe(expected === 'its checks passed' && !required.length ? expected + limit : expected);
  });

  test.for([[[]], [['test']]])(
    'a job that needs another is waited for, with %j required',
    async ([required]) => {
      const workflowRuns = polled(...times(8, [{ state: 'in_progress', jobs: { build: 'success' } }]), [
        { state: 'failure', jobs: { build: 'success', test: 'failure' } },
      ]);
      const { said, feedback } = await watch({ fineGrained, required, workflowRuns, jobLog: 'Expected 42' });
      expect([said, feedback]).toEqual(['repair test', expect.stringContaining('Expected 42')]);
    },
  );

  test('a failure on the second page is seen, and polls that bring nothing new are not counted', async () => {
    const jobs = Object.fromEntries(times(100, 'success').map((state, index) => [`shard ${index}`, state]));
    const workflowRuns = polled(...times(8, [{ state: 'in_progress', jobs: { ...jobs, last: 'queued' } }]), [
      { state: 'failure', jobs: { ...jobs, last: 'failure' } },
    ]);
    const { said, counted } = await watch({ fineGrained, workflowRuns });
    expect(said).toBe('repair last');
    // Runs twice, the first page once, the second twice, the statuses once, and any one refusal.
    expect(counted.filter((id) => id.includes('/list-'))).toHaveLength(fineGrained ? 7 : 6);
  });
});

test('a quick check that passes does not end the wait for others to appear', async () => {
  const { said } = await watch({
    statuses: () => [{ context: 'licence', state: 'success' }],
    workflowRuns: polled([], [], [], [{ state: 'failure', jobs: { test: 'failure' } }]),
  });
  expect(said).toBe('repair test');
});

test("another app's cancelled check gives way to its newer one", async () => {
  const run = (id: number, conclusion: string) => ({ id, name: 'ci', status: 'completed', conclusion });
  const { said } = await watch({ checkRuns: () => [run(2, 'success'), run(1, 'cancelled')] });
  expect(said).toBe('its checks passed');
});

test('a required check that the token cannot see is not called passed', async () => {
  const workflowRuns = () => [{ state: 'success', jobs: { test: 'success' } }];
  const { said } = await watch({ fineGrained: true, required: ['test', 'coverage'], workflowRuns });
  expect(said).toBe('the GitHub token may not read its checks (coverage was not seen)');
});
