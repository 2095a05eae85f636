import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { ROOT } from '#local/paths.ts';
import { ensureBrowser } from './browser.ts';
import { ensureSandbox } from './sandbox.ts';

// `npm test` runs every stage; `npm test -- lint types` runs those two. The launcher has built the app.

const STAGES: Record<string, string[][]> = {
  lint: [
    ['prettier', '--check', '--cache', '--log-level', 'warn', '.'],
    ['eslint', '--max-warnings', '0', '.'],
  ],
  types: [
    ['svelte-kit', 'sync'],
    ['tsc', '--noEmit'],
    ['svelte-check', '--fail-on-warnings'],
  ],
  vitest: [['vitest', 'run']],
  browser: [['playwright', 'test']],
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STAGES);
const env: NodeJS.ProcessEnv = {
  ...process.env,
  PATH: [join(ROOT, 'node_modules', '.bin'), process.env.PATH].join(delimiter),
};

for (const stage of wanted) {
  const commands = STAGES[stage];
  if (!commands) throw new Error(`The stages are ${Object.keys(STAGES).join(', ')}.`);
  if (stage === 'vitest' || stage === 'browser') ensureSandbox();
  if (stage === 'browser') env.MOLT_BROWSER = ensureBrowser();
  for (const [command = '', ...args] of commands) {
    console.log(`\n> ${command} ${args.join(' ')}`);
    const { status } = spawnSync(command, args, { cwd: ROOT, env, stdio: 'inherit' });
    if (status !== 0) process.exit(status ?? 1);
  }
}
