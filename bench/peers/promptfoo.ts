import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCommand } from '../support/commands.ts';
import { timed } from '../support/timing.ts';
import { OFFLINE } from './dead-end.ts';

/** The least that promptfoo can be asked to do: one test, no model, one JavaScript assertion. */
const CONFIG = {
  prompts: ['{{text}}'],
  providers: ['echo'],
  tests: [
    {
      vars: { text: 'hello world' },
      assert: [{ type: 'javascript', value: "output.split(' ').length === 2" }],
    },
  ],
};

const env = {
  ...OFFLINE,
  PROMPTFOO_DISABLE_TELEMETRY: '1',
  PROMPTFOO_DISABLE_UPDATE: '1',
  PROMPTFOO_DISABLE_SHARING: '1',
  PROMPTFOO_DISABLE_REMOTE_GENERATION: '1',
};

/** Times the whole command. promptfoo keeps its database in `cwd`, which is its home folder. */
export async function timePromptfoo(command: string, cwd: string): Promise<number> {
  writeFileSync(join(cwd, 'promptfooconfig.json'), JSON.stringify(CONFIG));
  const args = ['eval', '--no-cache', '--no-table', '--no-progress-bar', '--output', 'results.json'];
  const ms = await timed(() => runCommand(command, args, { cwd, env }));
  const { results } = JSON.parse(readFileSync(join(cwd, 'results.json'), 'utf8'));
  assert.equal(results.stats.successes, 1, "promptfoo's test did not pass.");
  return ms;
}
