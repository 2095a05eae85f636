import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { showValue } from '#core/text/describe.ts';
import { folderWith } from '../../tests/support/folder.ts';
import { runCommand } from '../support/commands.ts';
import type { Task } from '../support/tasks.ts';
import { timed } from '../support/timing.ts';
import { OFFLINE } from './dead-end.ts';

/** A module that fails unless the task's file passes every fixture. */
function scorerOf({ export: name, file, fixtures, tolerance }: Task): string {
  const checks = fixtures.map(
    ({ args, expect }) => `check(tool(...${showValue(args)}), ${showValue(expect)});`,
  );
  return `import assert from 'node:assert/strict';
    import { ${name} as tool } from './${file}';
    const check = (actual, expected) =>
      typeof expected === 'number' && Math.abs(actual - expected) <= ${tolerance} || assert.deepEqual(actual, expected);
    ${checks.join('\n')}`;
}

/**
 * Gives a function that has Inspect repair the tasks. `commandMs` is the whole command, and `workMs` is
 * from the first sample's start to the last one's score.
 */
export function inspectOn(
  command: string,
  tasks: Task[],
  modelUrl: string,
  concurrency: number,
): () => Promise<{ commandMs: number; workMs: number }> {
  const cwd = folderWith({
    'repair.py': readFileSync(join(import.meta.dirname, 'inspect_task.py'), 'utf8'),
    'tasks.json': tasks.map((task) => ({
      id: task.name,
      input: `${task.prompt}\n\n${task.file} is broken. Read the file, then repair it.`,
      files: { [task.file]: task.fault.source, 'package.json': '{"type":"module"}' },
      target: scorerOf(task),
    })),
  });
  const env = { ...OFFLINE, SCRIPTED_BASE_URL: modelUrl, SCRIPTED_API_KEY: 'made-up-key' };
  const args = `eval repair.py --model openai-api/scripted/scripted --display none --no-log-realtime --max-connections ${concurrency}`;
  const results = join(cwd, 'results.jsonl');
  return async () => {
    rmSync(results, { force: true });
    const commandMs = await timed(() => runCommand(command, args.split(' '), { cwd, env }));
    const lines = readFileSync(results, 'utf8').trim().split('\n');
    const samples = lines.map(
      (line) => JSON.parse(line) as { passed: boolean; started: number; ended: number },
    );
    assert.equal(
      samples.filter(({ passed }) => passed).length,
      tasks.length,
      'Inspect did not repair every task.',
    );
    const seconds =
      Math.max(...samples.map(({ ended }) => ended)) - Math.min(...samples.map(({ started }) => started));
    return { commandMs, workMs: seconds * 1_000 };
  };
}
