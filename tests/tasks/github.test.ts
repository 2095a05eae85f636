import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { listen } from '../support/listen.ts';
import { serve, type Molt } from '../support/molt.ts';
import { bareRepo, branchesOf, commitTo, git } from './git.ts';
import { GITHUB_TOKEN, startGitHub, type GitHub, type Hosted } from './github/stand-in.ts';
import { endingOf, FIX, PROJECT, promptsOf, receiptOf, runTask, taskFor } from './tasks.ts';

const BRANCH = 'moltenhub-fix-the-answer';
const verify = 'sh check.sh';

let github: GitHub;
let app: Molt;
const settings = () => ({ ...github.env, MOLT_CHECKS_POLL_MS: '100', MOLT_CHECKS_WAIT_MS: '8000' });

beforeAll(async () => {
  github = await startGitHub();
  app = await serve(settings());
});
afterAll(() => Promise.all([app.stop(), github.close()]));
afterEach(() => expect(github.violations).toEqual([]));

const checkRun = (name: string, conclusion: string | null, more = {}) => ({
  ...{ id: 1, name, conclusion, status: conclusion ? 'completed' : 'in_progress' },
  ...more,
});

/** Does `work` at the repository's `nth` such request. */
function at(
  operation: string,
  nth: number,
  work: () => ReturnType<Hosted['intercept']>,
): Hosted['intercept'] {
  let count = 0;
  return (seen) => (seen === operation && ++count === nth ? work() : undefined);
}

/** Has someone else push to main just after the task's clone. */
function moveBase(repo: Hosted, files: Record<string, string>): void {
  // Listing, cloning (two requests), listing again, and then the trial push.
  repo.intercept = at('git', 5, () => void commitTo(repo.path, 'main', files));
}

describe.concurrent('on GitHub', { timeout: 180_000 }, () => {
  test('a direct push opens one pull request, which says what was run and which tests went', async () => {
    const repo = github.create(
      { ...PROJECT, 'a.test.js': "test('a');\n", 'b.test.js': "test('b');\n" },
      { private: true },
    );
    const config = { verify, prTitle: 'moltenhub-The answer', labels: ['bot'], githubHandle: '@octocat' };
    const receipt = await runTask(
      app,
      `git@127.0.0.1:${repo.name}.git`,
      `${FIX}; rm a.test.js; sed -i s/test/test.skip/ b.test.js`,
      config,
    );

    expect(endingOf(receipt)).toBe(
      `PUBLISHED: ${github.url}/${repo.name}/pull/1 passed \`sh check.sh\`, and it has no checks.`,
    );
    expect(repo.pulls).toMatchObject([
      { head: `acme:${BRANCH}`, base: 'main', title: 'The answer', labels: ['bot'], reviewers: ['octocat'] },
    ]);
    expect(repo.pulls[0]!.body).toMatch(
      /sh check.sh.*a.test.js: a test file was deleted.*b.test.js: 1 new mark.*Fix the answer/s,
    );
    expect(git(repo.path, 'log', '-1', '--format=%an', BRANCH)).toBe('molt-bot');
    expect(JSON.stringify(receipt)).not.toContain(GITHUB_TOKEN);
  });

  test('a public repository that denies the push is forked', async () => {
    const repo = github.create(PROJECT, { writable: false });
    const receipt = await runTask(app, repo.name, FIX);
    const fork = github.repos.get(receipt.repos[0]!.fork!)!;
    expect(endingOf(receipt)).toMatch(/^PUBLISHED/);
    expect([branchesOf(repo.path), branchesOf(fork.path)]).toEqual([['main'], ['main', BRANCH]]);
    expect(repo.pulls).toMatchObject([
      { head: `molt-bot:${BRANCH}`, body: expect.stringContaining('unverified') },
    ]);
  });

  const WORKFLOW = '.github/workflows/ci.yml';
  /** A repository that has changed by `newer` since it was forked. */
  function forkedLongAgo(newer: Record<string, string>) {
    const repo = github.create({ ...PROJECT, [WORKFLOW]: 'on: push' }, { writable: false });
    const fork = github.fork(repo);
    return { repo, fork, head: commitTo(repo.path, 'main', newer) };
  }

  test('an old fork is synced if it would refuse the newer workflows, and otherwise left alone', async () => {
    const [stale, usable] = [forkedLongAgo({ [WORKFLOW]: 'on: pull_request' }), forkedLongAgo({ x: 'x' })];
    for (const { repo, fork, head } of [stale, usable]) {
      expect(endingOf(await runTask(app, repo.name, FIX))).toMatch(/^PUBLISHED/);
      expect(branchesOf(fork.path)).toEqual(['main', BRANCH]);
      expect(git(fork.path, 'rev-parse', 'main') === head).toBe(repo === stale.repo);
    }
  });

  test('an old fork that cannot be synced ends the task before the agent starts', async () => {
    const { repo, fork } = forkedLongAgo({ [WORKFLOW]: 'on: pull_request' });
    commitTo(fork.path, 'main', { 'answer.txt': 'mine' });
    const receipt = await runTask(app, repo.name, FIX);
    expect([endingOf(receipt), promptsOf(receipt)]).toEqual([expect.stringMatching(/Sync fork/), []]);
  });

  test("a ruleset on all branches does not stop a repair of the task's own branch", async () => {
    const repo = github.create(PROJECT, { everywhere: ['non_fast_forward', 'creation'], bypass: 'always' });
    repo.statuses = (sha) => [
      { context: 'ci', state: git(repo.path, 'ls-tree', sha, 'more') ? 'success' : 'failure' },
    ];
    const receipt = await runTask(app, repo.name, `grep -q 42 answer.txt && touch more; ${FIX}`);
    expect([endingOf(receipt), promptsOf(receipt).length]).toEqual([expect.stringMatching(/^PUBLISHED/), 2]);
  });

  test('a ruleset that would refuse the branch ends the task before the agent starts', async () => {
    const repo = github.create(PROJECT, { everywhere: ['required_signatures'], private: true });
    const receipt = await runTask(app, repo.name, FIX);
    expect(endingOf(receipt)).toMatch(/^repo_unavailable: .*"All branches" requires signed commits/);
    expect(promptsOf(receipt)).toEqual([]);
  });

  test('a private repository that denies the push ends the task before the agent starts', async () => {
    const receipt = await runTask(app, github.create(PROJECT, { writable: false, private: true }).name, FIX);
    expect(endingOf(receipt)).toMatch(/^repo_unavailable: .*may not push/);
    expect([promptsOf(receipt), receipt.next]).toEqual([[], null]);
  });

  test("another branch is reused, and its pull request keeps its author's words", async () => {
    const repo = github.create(PROJECT);
    const before = commitTo(repo.path, 'feature/x', { 'x.txt': 'x' });
    repo.pulls.push({ number: 1, head: 'acme:feature/x', base: 'main', title: 'Mine', body: 'My words.' });
    expect(endingOf(await runTask(app, repo.name, FIX, { baseBranch: 'feature/x' }))).toMatch(/^PUBLISHED/);
    expect(git(repo.path, 'rev-parse', 'feature/x^')).toBe(before);
    expect(repo.pulls).toMatchObject([
      { title: 'Mine', body: expect.stringMatching(/^My words.*Fix the answer/s) },
    ]);
  });

  test('a protected branch is never pushed to', async () => {
    const repo = github.create(PROJECT, { protected: ['release'] });
    const before = commitTo(repo.path, 'release', { 'x.txt': 'x' });
    await runTask(app, repo.name, FIX, { baseBranch: 'release' });
    expect(git(repo.path, 'rev-parse', 'release')).toBe(before);
    expect(repo.pulls).toMatchObject([{ head: `acme:${BRANCH}`, base: 'release' }]);
  });

  test('nor is a branch that becomes protected while the task works', async () => {
    const repo = github.create(PROJECT);
    const before = commitTo(repo.path, 'release', { 'x.txt': 'x' });
    repo.intercept = at('repos/get-branch', 2, () => void repo.protected.push('release'));
    expect(endingOf(await runTask(app, repo.name, FIX, { baseBranch: 'release' }))).toMatch(/now protected/);
    expect(git(repo.path, 'rev-parse', 'release')).toBe(before);
  });

  test("a local remote's hooks do not run where the GitHub token is", async () => {
    const local = bareRepo(PROJECT);
    writeFileSync(join(local, 'hooks/post-receive'), '#!/bin/sh\nls /workspace > seen\n', { mode: 0o755 });
    await runTask(app, [github.create(PROJECT).name, local], `cd repo-02-* && ${FIX}`);
    expect(readFileSync(join(local, 'seen'), 'utf8')).toBe('repo-02-project\n');
  });

  test("a cancelled check is not the agent's failure", async () => {
    const repo = github.create(PROJECT, { checkRuns: () => [checkRun('test', 'cancelled')] });
    const receipt = await runTask(app, repo.name, FIX);
    expect([receipt.reason, promptsOf(receipt).length]).toEqual(['checks_unfinished', 1]);
  });

  test('a repair that fails names the pull request that is already open', async () => {
    const repo = github.create(PROJECT, { checkRuns: () => [checkRun('test', 'failure')] });
    const agent = `if grep -q 42 answer.txt; then echo 0 > answer.txt; else ${FIX}; fi`;
    const receipt = await runTask(app, repo.name, agent, { verify, attempts: 1 });
    expect(endingOf(receipt)).toMatch(/^verify_failed: .*pushed before is in .*pull\/1/);
  });

  test('a base that has moved is what the change is verified on', async () => {
    const repo = github.create(PROJECT);
    moveBase(repo, { 'newer.txt': 'newer' });
    const receipt = await runTask(app, repo.name, `test ! -e newer.txt && ${FIX}`, {
      verify: 'test -e newer.txt',
    });
    expect([endingOf(receipt), promptsOf(receipt).length]).toEqual([expect.stringMatching(/^PUBLISHED/), 1]);
    expect(git(repo.path, 'rev-parse', `${BRANCH}^`)).toBe(git(repo.path, 'rev-parse', 'main'));
  });

  test('a conflict with the moved base goes back to the agent, until its markers are gone', async () => {
    const repo = github.create(PROJECT);
    moveBase(repo, { 'answer.txt': '43\n' });
    const agent = `if grep -q 'still has conflict markers' || grep -q 41 answer.txt; then ${FIX}; fi`;
    const receipt = await runTask(app, repo.name, agent);
    expect(endingOf(receipt)).toMatch(/^PUBLISHED/);
    expect(promptsOf(receipt)[1]).toContain('Resolve the conflicts in /workspace/repo/answer.txt');
    expect(git(repo.path, 'show', `${BRANCH}:answer.txt`, `${BRANCH}^:answer.txt`)).toBe('42\n43');
  });

  test('of several repositories, each changed one is published', async () => {
    const [first, untouched, local] = [github.create(PROJECT), github.create(PROJECT), bareRepo(PROJECT)];
    const agent = `for repo in repo-01-* repo-03-*; do (cd $repo; ${FIX}); done`;
    const receipt = await runTask(app, [first.name, untouched.name, local], agent, {
      verify: 'cd repo-01-* && sh check.sh',
    });
    expect(endingOf(receipt)).toMatch(/^PUBLISHED/);
    expect([first.pulls.length, untouched.pulls.length]).toEqual([1, 0]);
    expect([branchesOf(untouched.path), branchesOf(local)]).toEqual([['main'], ['main', BRANCH]]);
  });

  test("a failing required check's log goes to the agent, and the repair to the same pull request", async () => {
    const repo = github.create(PROJECT, {
      required: ['test'],
      ruled: ['lint'],
      jobLog: '2027-01-01T00:00:00Z needs a changelog\n##[error]Exit 1\ncleaning up\n',
    });
    let polls = 0;
    repo.statuses = () => [
      { context: 'lint', state: 'success' },
      { context: 'lint', state: 'pending' },
    ];
    repo.checkRuns = (sha) => {
      const mended = git(repo.path, 'ls-tree', '--name-only', sha).includes('CHANGELOG');
      const conclusion = ++polls === 1 ? null : mended ? 'success' : 'failure';
      return [
        checkRun('test', conclusion, { app: { slug: 'github-actions' } }),
        checkRun('optional', 'failure'),
      ];
    };
    const receipt = await runTask(app, repo.name, `grep -q 'needs a changelog' && touch CHANGELOG; ${FIX}`, {
      verify,
    });

    expect(endingOf(receipt)).toMatch(/^PUBLISHED: .*its required checks passed \(optional failed\)/);
    expect(promptsOf(receipt)[1]).toMatch(/## test\nneeds a changelog\n##\[error\]Exit 1\n?$/);
    expect([repo.pulls.length, git(repo.path, 'rev-list', '--count', `main..${BRANCH}`)]).toEqual([1, '2']);
    expect(repo.pulls[0]!.body!.match(/### Task/g)).toHaveLength(1);
  });

  test('checks that keep failing are FAILED after three repairs, with no re-run', async () => {
    const repo = github.create(PROJECT, {
      statuses: () => [{ context: 'ci', state: 'failure', description: 'No.' }],
    });
    const receipt = await runTask(app, repo.name, FIX);
    expect(endingOf(receipt)).toMatch(/^checks_failed/);
    expect([promptsOf(receipt).length, receipt.next]).toEqual([4, null]);
  });

  test('a required check that never reports is an ERROR, and checks that cannot be read are not called passed', async () => {
    const silent = github.create(PROJECT, { required: ['test'] });
    const hidden = github.create(PROJECT, {
      intercept: (id) =>
        id === 'checks/list-for-ref' ? [403, { message: 'Resource not accessible' }] : undefined,
    });
    const receipts = await Promise.all([silent, hidden].map(({ name }) => runTask(app, name, FIX)));
    expect(receipts.map(endingOf)).toEqual([
      expect.stringMatching(/^checks_unfinished/),
      expect.stringMatching(/^PUBLISHED: .*may not read its checks/),
    ]);
  });

  test.for([403, 429])('a rate limit that comes as %i is waited out', async (status) => {
    const times: number[] = [];
    const limit = { message: 'You have exceeded a secondary rate limit.' };
    const repo = github.create(PROJECT, {
      intercept: (id) =>
        id === 'repos/get' && times.push(Date.now()) === 1
          ? [status, limit, { 'retry-after': '2' }]
          : undefined,
    });
    expect(endingOf(await runTask(app, repo.name, FIX))).toMatch(/^PUBLISHED/);
    expect(times[1]! - times[0]!).toBeGreaterThanOrEqual(1_900);
  });

  test('an outage is an ERROR that is run once more', async () => {
    let failures = 3;
    const repo = github.create(PROJECT, {
      intercept: (id) => (id === 'git' && failures-- > 0 ? [503] : undefined),
    });
    const receipt = await runTask(app, repo.name, FIX);
    expect(endingOf(receipt)).toMatch(/^repo_unavailable: .*503/);
    expect(endingOf(await receiptOf(app, receipt.next!.id))).toMatch(/^PUBLISHED/);
  });

  test('a remote elsewhere never sees the GitHub token', async () => {
    const logins = new Set<string | undefined>();
    const elsewhere = await listen(
      ({ headers }, response) => (logins.add(headers.authorization), response.writeHead(401).end()),
    );
    const receipt = await runTask(
      app,
      [github.create(PROJECT).name, `${elsewhere.url}/acme/project.git`],
      FIX,
    );
    elsewhere.close();
    expect([receipt.reason, [...logins]]).toEqual(['repo_unavailable', [undefined]]);
  });

  test('a server killed as it opens the pull request comes back, and opens no second one, even if that was closed', async () => {
    let doomed = await serve(settings());
    const killed = Promise.withResolvers<undefined>();
    const repo = github.create(PROJECT, {
      intercept: at('pulls/create', 1, () =>
        doomed.stop('SIGKILL').then(() => void killed.resolve(undefined)),
      ),
    });
    const { id } = await doomed.json('POST', '/api/tasks', taskFor(repo.name, FIX));
    await killed.promise;
    await vi.waitUntil(() => repo.pulls.length);
    repo.pulls[0]!.state = 'closed';
    doomed = await serve(settings(), { cwd: doomed.cwd });
    const receipt = await receiptOf(doomed, id).finally(() => doomed.stop());
    expect(endingOf(receipt)).toMatch(/^PUBLISHED/);
    expect([repo.pulls.length, branchesOf(repo.path), promptsOf(receipt).length]).toEqual([
      1,
      ['main', BRANCH],
      1,
    ]);
  });
});
