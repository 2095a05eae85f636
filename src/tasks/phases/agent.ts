import { showExit } from '#core/text/figures.ts';
import { NOT_FOUND, type Patch } from '#core/protocol/checkout.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { toolOf } from '../commands.ts';
import { lastWords, patchTooLarge } from '../endings.ts';
import { agentPrompt } from '../prompts.ts';
import { inSandbox, requireTools, runCommands } from '../sandboxed.ts';
import type { Repo } from '../state.ts';
import { OperationFailed, type TaskRunner } from '../task-runner.ts';
import type { Outcome, Task } from '../task.ts';

/** Only before the first turn is a failure the repository's. After that it may be the agent's to mend. */
async function setUp(task: Task, runner: TaskRunner): Promise<void> {
  const { state, run } = task;
  const { harness, command } = run.spec;
  const first = !state.visits.agent;
  const agentTools = command === null ? [] : harness === 'command' ? toolOf(command) : [command];
  if (first)
    await requireTools(
      runner,
      state.setup.flatMap((step) => toolOf(step.command)),
    );
  const failed = await runCommands(task, runner, 'setup', state.setup);
  if (failed && first) {
    throw new Halt(
      failed.exitCode === NOT_FOUND ? 'toolchain_missing' : 'setup_failed',
      `\`${failed.command}\` ${showExit(failed.exitCode)} before the agent began. Mend that, or give another \`setup\`.${lastWords(failed.output)}`,
    );
  }
  if (first)
    await requireTools(runner, [...agentTools, ...state.verify.flatMap((step) => toolOf(step.command))]);
  if (state.setup.length > 0) for (const { dir } of state.repos) await runner.call('forgetSetup', { dir });
}

async function work(task: Task, runner: TaskRunner, prompt: string): Promise<void> {
  const { run, state, secrets } = task;
  const { harness, command, model, attachments } = run.spec;
  run.emit({ type: 'prompt', text: prompt });
  const order = {
    ...{ harness, command, prompt, attachments },
    model: model && { ...model, baseUrl: await runner.proxyUrl(), token: await run.proxyToken() },
    login: harness === 'auggie' ? run.settings.AUGMENT_SESSION_AUTH : undefined,
    dir: task.workDir,
    timeoutMs: run.settings.MOLT_TASK_TIMEOUT_MS,
  };
  const transcript = secrets.screen((activity) => run.emit(activity));
  const { exitCode, output } = await runner.call('agent', order, transcript.add).finally(transcript.flush);
  state.agentLog = secrets.hide(output);
  // Only what the proxy saw can blame the model's provider. Some harnesses exit with 0 after such a failure.
  const failure = run.ledger?.takeFailure();
  if (failure) throw new Halt(failure.reason, failure.message);
  if (exitCode === null) throw new Halt('budget', 'The agent ran past MOLT_TASK_TIMEOUT_MS.');
  if (exitCode !== 0)
    throw new Halt('agent_failed', `The agent ${showExit(exitCode)}.${lastWords(state.agentLog)}`);
}

async function patchOf(runner: TaskRunner, repo: Repo): Promise<Patch | null> {
  const data = await runner.call('diff', { dir: repo.dir, base: repo.head }).catch((error) => {
    if (!(error instanceof OperationFailed)) throw error;
    throw new Halt(
      'agent_failed',
      `The agent left ${repo.dir} in a state that git cannot read.${lastWords(error.message)}`,
    );
  });
  if (data === null) throw patchTooLarge(repo);
  return data ? { base: repo.head, data } : null;
}

/** One turn of the agent, in a runner of its own. Nothing but a patch for each repository outlives it. */
export async function agent(task: Task): Promise<Outcome> {
  const { repos } = task.state;
  const patches = await inSandbox(task, 'agent', async (runner) => {
    const conflicts: string[] = [];
    for (const repo of repos) {
      const paths = await task.publisher.handOver(runner, repo, repo.head, repo.patch);
      conflicts.push(...paths.map((path) => `/workspace/${repo.dir}/${path}`));
    }
    await setUp(task, runner);
    await work(task, runner, agentPrompt(task, conflicts));
    const made: (Patch | null)[] = [];
    for (const repo of repos) made.push(await patchOf(runner, repo));
    return made;
  });
  repos.forEach((repo, index) => Object.assign(repo, { patch: patches[index], pending: null }));
  if (patches.some(Boolean)) return { next: 'verify' };
  return { next: repos.some(({ pushed }) => pushed.length > 0) ? 'publish' : null };
}
