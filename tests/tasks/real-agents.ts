import { join, resolve } from 'node:path';
import { startModelServer, type Turn } from '../support/model-server.ts';
import { serve } from '../support/molt.ts';
import removeLater from '../support/temp-root.ts';
import { bareRepo } from './git.ts';
import { messagesTurn, responsesTurn } from './scripted-replies.ts';
import { endingOf, FIX, PROJECT, runTask } from './tasks.ts';

// Has the real pi, codex and claude each finish a task against a scripted model. They are too large
// for `npm test`; docs/repository-tasks.md says how to install them.

const [prefix, ...only] = process.argv.slice(2);
if (!prefix) throw new Error('Usage: node tests/tasks/real-agents.ts NPM-PREFIX [pi|codex|claude]...');

/** codex offers other tools to each generation of models, so it is told two real names. */
const TRIALS: [harness: string, model: string, script: Turn[]][] = [
  ['pi', 'scripted', [{ name: 'bash', args: { command: FIX } }, 'Done.']],
  ['codex', 'gpt-5.5', [responsesTurn({ name: 'exec_command', args: { cmd: FIX } }), responsesTurn(null)]],
  [
    'codex',
    'gpt-6.2-sol',
    [
      responsesTurn({ name: 'exec', args: `await tools.exec_command({ cmd: '${FIX}' });` }),
      responsesTurn(null),
    ],
  ],
  ['claude', 'anthropic', [messagesTurn({ name: 'Bash', args: { command: FIX } }), messagesTurn(null)]],
];

const cleanUp = removeLater();
let turns: Turn[] = [];
const model = await startModelServer(() => (turns.length > 1 ? turns.shift()! : turns[0]!));
const app = await serve({
  ...model.env,
  ANTHROPIC_BASE_URL: model.url,
  ANTHROPIC_API_KEY: 'made-up-provider-key',
  PATH: join(resolve(prefix), 'bin'),
});

for (const [agentHarness, id, script] of TRIALS.filter(
  ([name]) => only.length === 0 || only.includes(name),
)) {
  turns = script;
  const config = { agentHarness, verify: 'sh check.sh', model: id };
  const receipt = await runTask(app, bareRepo(PROJECT), agentHarness, config);
  const steps = receipt.transcript.map(({ type }) => type).join(', ');
  console.log(
    `${agentHarness}: ${endingOf(receipt)}\n  ${steps}; ${receipt.usage.outputTokens} output tokens`,
  );
  if (receipt.verdict !== 'PUBLISHED') process.exitCode = 1;
}
await Promise.all([app.stop(), model.close()]);
cleanUp();
