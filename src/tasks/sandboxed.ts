import { addedHosts, runnerFor } from '#agents/session.ts';
import type { CommandRecord } from '#core/receipt/task-record.ts';
import { Runner } from '#runs/runner.ts';
import type { Command } from './state.ts';
import type { Task } from './task.ts';

/** Lends `work` a fresh runner for the repositories' code. By the time this resolves, all its processes have ended. */
export async function inSandbox<T>(
  { run }: Task,
  role: 'agent' | 'verifier',
  work: (runner: Runner) => Promise<T>,
): Promise<T> {
  const { registries } = await run.runners.sandboxSupport();
  const runner =
    role === 'agent'
      ? runnerFor(run, 'repository', registries)
      : new Runner(run, { role, hosts: [...registries, ...addedHosts(run)], folders: [] });
  try {
    return await work(runner);
  } finally {
    await runner.close();
  }
}

/** Runs commands in turn and records them. Resolves to the first that fails, or to null. */
export async function runCommands(
  { run, state, secrets }: Task,
  runner: Runner,
  purpose: CommandRecord['purpose'],
  commands: Command[],
): Promise<CommandRecord | null> {
  for (const { command, dir } of commands) {
    const started = Date.now();
    run.emit({ type: 'command_started', command });
    const { exitCode, output } = await runner.call('shell', {
      command,
      dir,
      timeoutMs: run.settings.MOLT_TASK_TIMEOUT_MS,
    });
    const record = {
      purpose,
      command,
      dir,
      exitCode,
      ms: Date.now() - started,
      output: secrets.hide(output),
    };
    state.commands.push(record);
    run.emit({ type: 'command', command: record });
    if (exitCode !== 0) return record;
  }
  return null;
}
