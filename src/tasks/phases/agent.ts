import { AgentSession } from '#agents/session.ts';
import type { Turn } from '#agents/turn.ts';
import { NOT_FOUND, type Patch } from '#core/protocol/operations.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { showExit } from '#core/text/figures.ts';
import { lastWords, programsOf, requirePrograms } from '#runs/programs.ts';
import { OperationFailed, type Runner } from '#runs/runner.ts';
import { patchTooLarge } from '../endings.ts';
import { agentPrompt } from '../prompts.ts';
import { inSandbox, runCommands } from '../sandboxed.ts';
import type { Command, Repo } from '../state.ts';
import type { PhaseResult, Task } from '../task.ts';

/** A path is left out, since an earlier command or the task itself may be to make that file. */
const programsIn = (commands: Command[]): string[] =>
  commands.flatMap(({ command }) => programsOf(command).slice(0, 1)).filter((name) => !name.includes('/'));

/** Only before the first turn is a failure the repository's. After that it may be the agent's to mend. */
async function setUp(task: Task, runner: Runner, first: boolean): Promise<void> {
  const { state } = task;
  if (first) await requirePrograms(runner, programsIn(state.setup));
  const failed = await runCommands(task, runner, 'setup', state.setup);
  if (failed && first) {
    throw new Halt(
      failed.exitCode === NOT_FOUND ? 'toolchain_missing' : 'setup_failed',
      `\`${failed.command}\` ${showExit(failed.exitCode)} before the agent began. Mend that, or give another \`setup\`.${lastWords(failed.output)}`,
    );
  }
  if (first) await requirePrograms(runner, programsIn(state.verify));
  if (state.setup.length > 0) for (const { dir } of state.repos) await runner.call('forgetSetup', { dir });
}

async function work(task: Task, runner: Runner, prompt: string): Promise<Turn> {
  const { run, state, secrets, workDir: dir } = task;
  const first = !state.visits.agent;
  const session = await setUp(task, runner, first)
    .then(() => AgentSession.begin(run, runner, { type: 'repository', dir, verify: state.verify }, secrets))
    .catch((error) => {
      // By now the setup runs scripts that the agent may have written.
      if (!(error instanceof OperationFailed) || !state.repos.some(({ patch }) => patch)) throw error;
      throw new Halt(
        'agent_failed',
        `With the agent's change, setup spoils the workspace.${lastWords(error.message)}`,
      );
    });
  if (first) await session.requireProgram();
  return session.turn(prompt, { attachments: run.spec.attachments });
}

async function patchOf({ run }: Task, runner: Runner, repo: Repo): Promise<Patch | null> {
  const timeoutMs = run.settings.MOLT_TASK_TIMEOUT_MS;
  const data = await runner.call('diff', { dir: repo.dir, base: repo.head, timeoutMs }).catch((error) => {
    if (!(error instanceof OperationFailed)) throw error;
    throw new Halt(
      'agent_failed',
      `The agent left ${repo.dir} in a state that git cannot read.${lastWords(error.message)}`,
    );
  });
  if (data === null) throw patchTooLarge(repo);
  return data ? { base: repo.head, data } : null;
}

/** One turn of the agent, in a runner of its own. A patch for each repository outlives it, however it ends. */
export async function agent(task: Task): Promise<PhaseResult> {
  const { state } = task;
  const { repos } = state;
  const patches = await inSandbox(task, 'agent', async (runner) => {
    const conflicts: string[] = [];
    for (const repo of repos) {
      const paths = await task.publisher.handOver(runner, repo, repo.head, repo.patch);
      conflicts.push(...paths.map((path) => `/workspace/${repo.dir}/${path}`));
    }
    const { end, trouble, output, halt } = await work(task, runner, agentPrompt(task, conflicts));
    state.agentLog = output;
    // An outage says nothing of the agent, so the task is run again, and half a change is not published.
    if (halt?.ending.verdict === 'ERROR') throw halt;
    const reason = halt?.reason ?? (end === 'timeout' ? 'budget' : 'agent_failed');
    state.cutShort = end === 'finished' ? undefined : { reason, message: trouble, final: halt !== undefined };
    const made: (Patch | null)[] = [];
    for (const repo of repos) made.push(await patchOf(task, runner, repo));
    return made;
  });
  repos.forEach((repo, index) => Object.assign(repo, { patch: patches[index], pending: null }));
  if (patches.some(Boolean)) return { next: 'verify' };
  if (state.cutShort) throw new Halt(state.cutShort.reason, state.cutShort.message);
  return { next: repos.some(({ pushed }) => pushed.length > 0) ? 'publish' : null };
}
