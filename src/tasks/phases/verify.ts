import { posix } from 'node:path';
import { clip, plural } from '#core/text/describe.ts';
import { showExit } from '#core/text/figures.ts';
import { NOT_FOUND, type Patch } from '#core/protocol/operations.ts';
import type { CommandRecord } from '#core/receipt/task-record.ts';
import { Halt, type Reason } from '#core/receipt/verdict.ts';
import { readDiff, testWarnings, unresolvedConflicts } from '../diff-reading.ts';
import { lastWords } from '#runs/programs.ts';
import { patchTooLarge } from '../endings.ts';
import { forbiddenChanges } from '../guard.ts';
import { commandFailure } from '../prompts.ts';
import { inSandbox, runCommands } from '../sandboxed.ts';
import type { Command, Repo } from '../state.ts';
import { OperationFailed } from '#runs/runner.ts';
import type { PhaseResult, Task } from '../task.ts';

const SHOWN_DIFF_CHARS = 200_000;

const appliesTo = ({ repo }: Command, { dir }: Repo): boolean => repo === null || repo === dir;

/** Has the publisher commit the patch on the newest base. Resolves to what is wrong with that commit. */
async function stage(task: Task, repo: Repo, patch: Patch): Promise<string[] | 'conflict'> {
  const { publisher, secrets, state, config } = task;
  const parent = await publisher.fetch(repo);
  if (parent !== repo.head)
    task.tell(repo, `the branch has moved to ${parent.slice(0, 8)}, so the change goes on top of that`);
  Object.assign(repo, { head: parent, pending: null });
  const made = await publisher.commit(repo, parent, patch).catch((error) => {
    if (!(error instanceof OperationFailed)) throw error;
    throw new Halt('change_refused', `Git refused the change to ${repo.dir}: ${error.message}`);
  });
  if (made === 'conflict') return made;
  if (made === 'too_large') throw patchTooLarge(repo);
  const { commit, files } = made;
  if (files.length === 0) {
    repo.patch = null;
    return [];
  }

  const written = [
    ...files.map(({ path }) => path),
    ...made.diff.split('\n').filter((line) => line[0] === '+'),
  ];
  if (secrets.areIn(written.join('\n')))
    throw new Halt(
      'change_refused',
      `The change to ${repo.dir} holds one of this server's secrets. Nothing of it was pushed or kept.`,
    );
  const lines = readDiff(made.diff, files);
  const diff = clip(secrets.hide(made.diff), SHOWN_DIFF_CHARS);
  repo.pending = { parent, commit, files, diff, warnings: testWarnings(lines), verifiedBy: [] };
  task.tell(repo, `${plural(files.length, 'file')} changed`);

  const commands = state.verify.filter((command) => appliesTo(command, repo));
  const startDir = posix.relative(`/${repo.dir}`, posix.join('/', commands[0]?.dir ?? '.'));
  const forbidden = await forbiddenChanges(
    {
      files,
      verify: commands.map(({ command }) => command),
      verifyDir: startDir === '..' ? '.' : startDir || '.',
      before: (path) => publisher.folder(repo, parent, path),
      after: (path) => publisher.folder(repo, commit, path),
    },
    config,
  );
  return [...forbidden, ...unresolvedConflicts(lines)];
}

/** Sends a failure back to the agent, or ends the task if it has had its attempts. */
function sendBack({ state, config }: Task, reason: Reason, message: string, feedback: string): PhaseResult {
  state.feedback = feedback;
  if (state.cutShort?.final) throw new Halt(state.cutShort.reason, `${state.cutShort.message} ${message}`);
  if (++state.setbacks.verify < config.attempts) return { next: 'agent', status: 'failed' };
  throw new Halt(
    reason,
    `${message} After ${plural(config.attempts, 'attempt')}, the change was not pushed.`,
  );
}

/** Sets up these commits in a fresh sandbox and runs `commands`. Resolves to the first command that fails. */
function trial(
  task: Task,
  commitOf: (repo: Repo) => string,
  commands: Command[],
): Promise<CommandRecord | null> {
  const { state, publisher } = task;
  return inSandbox(task, 'verifier', async (runner) => {
    for (const repo of state.repos) await publisher.handOver(runner, repo, commitOf(repo), null);
    return (
      (await runCommands(task, runner, 'setup', state.setup)) ?? runCommands(task, runner, 'verify', commands)
    );
  });
}

/** The same for the change, whose code may exhaust or cripple its sandbox. That is its doing if it does so twice, and the base does not. */
async function trialOfChange(task: Task, commands: Command[]): Promise<CommandRecord | null | 'lost'> {
  const once = (): ReturnType<typeof trialOfChange> =>
    trial(task, (repo) => repo.pending?.commit ?? repo.head, commands).catch((error) => {
      if (error instanceof Halt && error.reason === 'runner_lost') return 'lost' as const;
      throw error;
    });
  const first = await once();
  if (first !== 'lost') return first;
  await trial(task, (repo) => repo.head, commands);
  return once();
}

/** Judges the very commits that would be pushed: first what they touch, then whether they pass, in a fresh sandbox. */
export async function verify(task: Task): Promise<PhaseResult> {
  const { state } = task;
  const problems: string[] = [];
  for (const repo of state.repos) {
    const found = repo.patch ? await stage(task, repo, repo.patch) : [];
    if (found === 'conflict') {
      task.tell(repo, 'the change conflicts with the newer commits');
      state.feedback = 'Others have pushed meanwhile, and your change has been put on top of theirs.';
      return task.overtaken('agent');
    }
    problems.push(...found.map((problem) => (state.repos.length > 1 ? `${repo.dir}/${problem}` : problem)));
  }
  if (problems.length > 0) {
    const list = clip(problems.join('; '), 1_000);
    task.note(`The change is refused: ${list}.`);
    const message = `The change is refused: ${list}. To permit a file, name it in \`allow\`.`;
    return sendBack(task, 'change_refused', message, `It was refused: ${list}. Undo or mend that.`);
  }

  const changed = state.repos.filter(({ pending }) => pending);
  const commands = state.verify.filter((command) => changed.some((repo) => appliesTo(command, repo)));
  const unverified = changed.some((repo) => !commands.some((command) => appliesTo(command, repo)));
  if (state.cutShort && (unverified || changed.length === 0)) {
    const { reason, message } = state.cutShort;
    throw new Halt(reason, `${message} What it left could not be verified, so nothing was pushed.`);
  }
  if (commands.length === 0) {
    for (const repo of changed) task.tell(repo, 'unverified: the task has no command to verify it with');
    return { next: 'publish', status: 'skipped' };
  }
  const failed = await trialOfChange(task, commands);
  if (failed === 'lost') {
    const message = 'Verifying the change brought down its sandbox twice, which does not happen without it.';
    return sendBack(task, 'verify_failed', message, message);
  }
  // An install that fails without the change too, as when a registry is down, is not the agent's doing.
  if (failed?.purpose === 'setup' && (await trial(task, (repo) => repo.head, [])))
    throw new Halt(
      'setup_failed',
      `\`${failed.command}\` now fails without the change too. Mend that, and run the task again.`,
    );
  // Only at the last attempt, since the task may be to bring in what is missing.
  const last = state.setbacks.verify + 1 >= task.config.attempts;
  if (
    last &&
    failed?.exitCode === NOT_FOUND &&
    (await trial(task, (repo) => repo.head, commands))?.exitCode === NOT_FOUND
  )
    throw new Halt(
      'toolchain_missing',
      `\`${failed.command}\` needs a program that the sandbox lacks, with or without the change. Install it, or give another \`verify\`.${lastWords(failed.output)}`,
    );
  if (failed)
    return sendBack(
      task,
      'verify_failed',
      `\`${failed.command}\` ${showExit(failed.exitCode)}.`,
      commandFailure(failed),
    );
  for (const repo of changed) {
    if (repo.pending)
      repo.pending.verifiedBy = commands.filter((step) => appliesTo(step, repo)).map((step) => step.command);
  }
  return { next: 'publish' };
}
