import { posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Halt } from '#core/receipt/verdict.ts';
import { barrierTo } from '../branch-rules.ts';
import { defaultSetup, defaultVerify, type Place } from '../commands.ts';
import { Outage } from '../endings.ts';
import { proveFork } from '../fork.ts';
import { branchNames, folderOf } from '../naming.ts';
import { sandboxProblem } from '../plan.ts';
import { githubServer, onGitHub, withoutLogins, type GitHubName, type Remote } from '../remote.ts';
import { requirePrograms } from '#runs/programs.ts';
import type { Command, Repo } from '../state.ts';
import type { PhaseResult, Task } from '../task.ts';

const TRUNKS = ['main', 'master'];
const FORK_WAIT_MS = 300_000;

const unavailable = (message: string): Halt => new Halt('repo_unavailable', message);

/** What GitHub says of a repository. Of any other remote, only a trial push can tell. */
async function accessTo(
  task: Task,
  given: Remote,
): Promise<{ remote: Remote; writable: boolean; forkable: boolean }> {
  const name = given.github;
  if (!name) return { remote: given, writable: true, forkable: false };
  const { data } = await task.github.ask(`show ${name.owner}/${name.repo}`, ({ rest }) =>
    rest.repos.get({ ...name }),
  );
  if (data.archived) throw unavailable(`${data.full_name} is archived, so it takes no pull requests.`);
  return {
    // It may have been renamed.
    remote: onGitHub(task.run.settings, { owner: data.owner.login, repo: data.name }),
    writable: data.permissions?.push !== false,
    forkable: !data.private,
  };
}

/** Gives the repository a new branch, and proves that its target would take it. */
async function claimBranch({ publisher, github, config, run }: Task, repo: Repo): Promise<void> {
  const [name, spare] = branchNames(config.prompt, run.id);
  repo.branch = (await publisher.branches(repo.target, [name])).heads.has(name) ? spare : name;
  await publisher.push(repo, repo.head, repo.head, true);
  const barrier = repo.target.github && (await barrierTo(github, repo.target.github, repo.branch));
  if (barrier)
    throw unavailable(
      `${repo.target.url} would refuse the branch ${repo.branch}: ${barrier}. Leave moltenhub-* out of the ruleset, or let the GitHub token bypass it.`,
    );
}

/** The Halt that `work` throws, if it is a lasting refusal. */
async function refusalOf(work: Promise<unknown>): Promise<Halt | null> {
  try {
    await work;
    return null;
  } catch (error) {
    if (error instanceof Halt && error.reason === 'repo_unavailable' && !(error instanceof Outage))
      return error;
    throw error;
  }
}

async function useFork(task: Task, repo: Repo, name: GitHubName): Promise<void> {
  const { settings } = task.run;
  // GitHub answers with the user's fork if there is one, and otherwise before the new one is ready.
  const { data } = await task.github.ask(`fork ${name.owner}/${name.repo}`, ({ rest }) =>
    rest.repos.createFork({ ...name }),
  );
  const target = onGitHub(settings, { owner: data.owner.login, repo: data.name });
  Object.assign(repo, { target, exists: false, mergeInto: repo.baseBranch });
  for (const until = Date.now() + FORK_WAIT_MS; ; await sleep(settings.MOLT_CHECKS_POLL_MS)) {
    const refusal = await refusalOf(claimBranch(task, repo));
    if (!refusal) return proveFork(task, repo);
    if (Date.now() > until || !/not found/i.test(refusal.message)) throw refusal;
  }
}

async function openRepo(task: Task, given: Remote, dir: string): Promise<Repo> {
  const { publisher, config } = task;
  const { remote, writable, forkable } = await accessTo(task, given);
  const shown = withoutLogins(remote.url);
  const { defaultBranch, heads } = await publisher.branches(remote, [...TRUNKS, config.baseBranch ?? 'main']);
  const trunk = defaultBranch ?? TRUNKS.find((name) => heads.has(name));
  const baseBranch = config.baseBranch ?? trunk;
  if (!baseBranch)
    throw unavailable(`${shown} has no default branch. Push a first commit, or give baseBranch.`);
  if (config.baseBranch && !heads.has(baseBranch))
    throw unavailable(`${shown} has no branch ${baseBranch}.${trunk ? ` Its default is ${trunk}.` : ''}`);
  const isTrunk = baseBranch === (trunk ?? baseBranch) || TRUNKS.includes(baseBranch);
  if (isTrunk && config.requiresNonDefaultBranch)
    throw unavailable(
      `requiresNonDefaultBranch is set, and ${baseBranch} is a default branch. Give another baseBranch.`,
    );

  const exists = !isTrunk && !(await task.github.isProtected(remote.github, baseBranch));
  const repo: Repo = {
    ...{ dir, remote, target: remote, baseBranch, branch: baseBranch, exists, head: '' },
    mergeInto: exists ? (trunk ?? baseBranch) : baseBranch,
    ...{ patch: null, pending: null, pushed: [], pullRequest: null, checks: null },
  };
  repo.head = await publisher.fetch(repo);

  // A trial push can pass where a real one is refused, so GitHub's word counts too.
  const refusal = writable
    ? await refusalOf(exists ? publisher.push(repo, repo.head, repo.head, true) : claimBranch(task, repo))
    : unavailable(
        `The GitHub token may not push to ${shown}, and it is private, so it is not forked. Give the token write access.`,
      );
  if (refusal) {
    if (!forkable || !remote.github) throw refusal;
    await useFork(task, repo, remote.github);
  }
  const where = refusal ? ` in the fork ${repo.target.url}` : '';
  task.tell(repo, `cloned ${shown} at ${baseBranch}; ${repo.branch}${where} can be pushed`);
  return repo;
}

/** The folder that the agent starts in, and each one above it. */
async function placesOf({ publisher }: Task, repo: Repo, path: string): Promise<Place[]> {
  const places: Place[] = [];
  for (let at = path; places.at(-1)?.path !== '.'; at = posix.dirname(at)) {
    const folder = await publisher.folder(repo, repo.head, at);
    if (!folder) throw unavailable(`targetSubdir: ${repo.baseBranch} has no folder ${path}.`);
    places.push({ ...folder, path: at });
  }
  return places;
}

/** Checks tools and access, clones, and proves that there is a way to publish, all before a token is spent. */
export async function prepare(task: Task): Promise<PhaseResult> {
  const { run, state, config } = task;
  const { remotes } = run.spec;
  const problem = await sandboxProblem(run.runners);
  if (problem) throw new Halt('toolchain_missing', problem);
  await requirePrograms(task.publisher.runnerFor(remotes[0] as Remote), ['git', 'bash']);

  const user = remotes.some(({ github }) => github) && (await task.github.user());
  if (user) {
    const email = `${user.id}+${user.login}@users.noreply.${new URL(githubServer(run.settings)).hostname}`;
    state.author = { ...state.author, name: user.login, email };
  }

  const [setup, verify]: [Command[], Command[]] = [[], []];
  state.repos = [];
  for (const [index, remote] of remotes.entries()) {
    const repo = await openRepo(task, remote, folderOf(remote, index, remotes.length));
    const places = await placesOf(task, repo, index === 0 ? config.targetSubdir : '.');
    state.repos.push(repo);
    setup.push(...defaultSetup(repo.dir, places));
    verify.push(...defaultVerify(repo.dir, places));
  }
  const chosen = (command: string | false | undefined, defaults: Command[]): Command[] =>
    command ? [{ command, dir: task.workDir, repo: null }] : command === false ? [] : defaults;
  state.setup = chosen(config.setup, setup);
  state.verify = chosen(config.verify, verify);
  return { next: 'agent' };
}
