import { join, resolve } from 'node:path';
import type { HealReceipt } from '#core/receipt/receipt.ts';
import type { TaskReceipt } from '#core/receipt/task-record.ts';
import { startModelServer, type Turn } from '../support/model-server.ts';
import { serve } from '../support/molt.ts';
import { brokenDouble, DOUBLE_FILE } from '../support/scenarios.ts';
import removeLater from '../support/temp-root.ts';
import { bareRepo } from '../tasks/git.ts';
import { messagesTurn, responsesTurn } from '../tasks/scripted-replies.ts';
import { endingOf, FIX, PROJECT, runTask } from '../tasks/tasks.ts';

// Has the real pi, codex and claude each heal a function and finish a task, against a scripted model.
// They are too large for `npm test`; docs/agents.md says how to install them.

const [prefix, ...only] = process.argv.slice(2);
if (!prefix) throw new Error('Usage: node tests/agents/real-agents.ts NPM-PREFIX [pi|codex|claude]...');

/** Each agent's way to run one shell command. codex offers other tools to each generation of models. */
const CONTENDERS: [agent: string, model: string, script: (command: string) => Turn[]][] = [
  ['pi', 'scripted', (command) => [{ name: 'bash', args: { command } }, 'Done.']],
  [
    'codex',
    'gpt-5.5',
    (cmd) => [responsesTurn({ name: 'exec_command', args: { cmd } }), responsesTurn(null)],
  ],
  [
    'codex',
    'gpt-6.2-sol',
    (cmd) => [
      responsesTurn({
        name: 'exec',
        args: `text((await tools.exec_command(${JSON.stringify({ cmd })})).output);`,
      }),
      responsesTurn(null),
    ],
  ],
  [
    'claude',
    'anthropic',
    (command) => [messagesTurn({ name: 'Bash', args: { command } }), messagesTurn(null)],
  ],
];
const SYSTEM_PROMPT = '- Prefer "small" edits.';

const cleanUp = removeLater();
let turns: Turn[] = [];
const model = await startModelServer(() => (turns.length > 1 ? turns.shift()! : turns[0]!));
const app = await serve({
  ...model.env,
  ANTHROPIC_BASE_URL: model.url,
  ANTHROPIC_API_KEY: 'made-up-provider-key',
  PATH: join(resolve(prefix), 'bin'),
});

function report(title: string, receipt: HealReceipt | TaskReceipt, wanted: string, seen: string[]) {
  const sent = JSON.stringify(model.requests.splice(0).map(({ body }) => body));
  const unseen = seen.filter((text) => !sent.includes(JSON.stringify(text).slice(1, -1)));
  const steps = receipt.transcript.map(({ type }) => type).join(', ');
  console.log(`${title}: ${endingOf(receipt)}\n  ${steps}; ${receipt.usage.outputTokens} output tokens`);
  for (const text of unseen) console.log(`  The model was never sent: ${text}`);
  if (receipt.verdict !== wanted || unseen.length > 0) process.exitCode = 1;
}

for (const [agent, id, script] of CONTENDERS.filter(([name]) => only.length === 0 || only.includes(name))) {
  const contender = { agent, agentCommand: agent, model: id, systemPrompt: SYSTEM_PROMPT };
  turns = script(`sed -i 's/ 3/ 2/' ${DOUBLE_FILE} && molt-verify`);
  const healed = await app.heal({ ...brokenDouble, attempts: 1 }, contender);
  report(`${agent} with ${id}, on a function`, healed, 'HEALED', [SYSTEM_PROMPT, 'Passed 2 of 2']);
  turns = script(FIX);
  const task = await runTask(app, bareRepo(PROJECT), agent, { ...contender, verify: 'sh check.sh' });
  report(`${agent} with ${id}, on a task`, task, 'PUBLISHED', [SYSTEM_PROMPT]);
}
await Promise.all([app.stop(), model.close()]);
cleanUp();
