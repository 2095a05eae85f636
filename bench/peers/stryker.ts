import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { showValue } from '#core/text/describe.ts';
import { folderWith } from '../../tests/support/folder.ts';
import { runCommand } from '../support/commands.ts';
import type { Task } from '../support/tasks.ts';
import { timed } from '../support/timing.ts';
import { OFFLINE } from './dead-end.ts';

/** A mocha project with the task's reference, and one test for each fixture. */
function projectOf({ export: name, reference, fixtures }: Task): string {
  const tests = fixtures.map(
    ({ args, expect }, at) =>
      `it('${at}', () => assert.deepEqual(tool(...${showValue(args)}), ${showValue(expect)}));`,
  );
  return folderWith({
    'package.json': { type: 'module' },
    'src/tool.js': reference,
    'test/tool.js': `import assert from 'node:assert/strict';\nimport { ${name} as tool } from '../src/tool.js';\n${tests.join('\n')}`,
    'stryker.conf.json': {
      testRunner: 'mocha',
      coverageAnalysis: 'perTest',
      concurrency: availableParallelism(),
      reporters: ['json'],
      logLevel: 'error',
      disableTypeChecks: false,
    },
  });
}

/** Times the whole command, as StrykerJS has no server to keep warm. It makes its own mutants. */
export async function timeStryker(command: string, task: Task): Promise<{ ms: number; mutants: number }> {
  const cwd = projectOf(task);
  const ms = await timed(() => runCommand(command, ['run'], { cwd, env: OFFLINE }));
  const { files } = JSON.parse(readFileSync(join(cwd, 'reports', 'mutation', 'mutation.json'), 'utf8'));
  const mutants: { status: string }[] = files['src/tool.js'].mutants;
  assert.ok(
    mutants.some(({ status }) => status === 'Killed'),
    'StrykerJS caught no mutant.',
  );
  return { ms, mutants: mutants.length };
}
