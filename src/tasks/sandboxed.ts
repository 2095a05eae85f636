import type { CommandRecord } from '#core/receipt/task-record.ts';
import { Halt } from '#core/receipt/verdict.ts';
import type { Command } from './state.ts';
import { TaskRunner } from './task-runner.ts';
import type { Task } from './task.ts';

const AUGGIE_HOSTS = ['*.augmentcode.com'];

/** Lends `work` a fresh runner for the repositories' code. By the time this resolves, all its processes have ended. */
export async function inSandbox<T>(
  { run }: Task,
  role: 'agent' | 'verifier',
  work: (runner: TaskRunner) => Promise<T>,
): Promise<T> {
  const hosts = [
    ...(await run.runners.taskSupport()).registries,
    ...(run.settings.MOLT_SANDBOX_HOSTS?.match(/[^\s,]+/g) ?? []),
    ...(role === 'agent' && run.spec.harness === 'auggie' ? AUGGIE_HOSTS : []),
  ];
  const runner = new TaskRunner(run, { role, hosts, folders: [] });
  try {
    return await work(runner);
  } finally {
    await runner.close();
  }
}

export async function requireTools(runner: TaskRunner, names: string[]): Promise<void> {
  const missing = await runner.call('missingTools', { names: [...new Set(names)] });
  if (missing.length === 0) return;
  throw new Halt(
    'toolchain_missing',
    `The sandbox has no ${missing.join(' and no ')}. Install that where Molt runs, and if it is not in a system folder, name its folder in MOLT_SANDBOX_PATHS.`,
  );
}

/** Runs commands in turn and records them. Resolves to the first that fails, or to null. */
export async function runCommands(
  { run, state, secrets }: Task,
  runner: TaskRunner,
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
