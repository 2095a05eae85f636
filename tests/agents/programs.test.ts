import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { HealReceipt } from '#core/receipt/receipt.ts';
import { ROOT } from '#local/paths.ts';
import { startModelServer, type ModelServer } from '../support/model-server.ts';
import { molt, serve, tempFolder, type Molt } from '../support/molt.ts';
import { brokenDouble, double, DOUBLE, DOUBLE_FILE } from '../support/scenarios.ts';
import { bareRepo } from '../tasks/git.ts';
import { endingOf, FIX as FIX_TASK, PROJECT, runTask } from '../tasks/tasks.ts';

// Agents that are programs. Shell scripts stand in for the CLIs; real-agents.ts runs the real ones.

const FIX = `sed -i 's/\\* 3/* 2/' ${DOUBLE_FILE}`;
const once = { ...brokenDouble, attempts: 1 };
const tools = tempFolder();
let model: ModelServer;
let app: Molt;
let hurried: Molt;

beforeAll(async () => {
  model = await startModelServer(({ body }) =>
    body.messages[0]?.content.includes('only the new file') ? `\`\`\`ts\n${DOUBLE}\n\`\`\`` : FIX,
  );
  [app, hurried] = await Promise.all([
    serve({
      ...model.env,
      AUGMENT_SESSION_AUTH: 'made-up-vendor-login',
      MOLT_SANDBOX_PATHS: `${tools}:${ROOT}`,
    }),
    serve({ MOLT_TASK_TIMEOUT_MS: '5000' }),
  ]);
});
afterAll(() => Promise.all([app.stop(), hurried.stop(), model.close()]));

const run = (agentCommand: string, scenario: object = once, more = {}, server = app) =>
  server.heal(scenario, { agent: 'command', agentCommand, ...more });
const said = ({ transcript }: HealReceipt) =>
  transcript.map((entry) => (entry.type === 'text' ? entry.text : '')).join('');

test('a command reads its prompt, checks its work with molt-verify, and is judged on the file', async () => {
  const receipt = await run(`cat; molt-verify; echo "exit $?"; ${FIX}; molt-verify; echo "exit $?"`);
  expect(receipt).toMatchObject({ verdict: 'HEALED', sources: { healed: DOUBLE } });
  expect(said(receipt)).toMatch(/twice n.*molt-verify.*Failed 2 of 2.*exit 1\nPassed 2 of 2.*exit 0/s);
});

test('a home-made agent reaches the model without streaming, and its usage is counted', async () => {
  writeFileSync(
    join(tools, 'agent.mjs'),
    `const { OPENAI_BASE_URL, OPENAI_API_KEY, MOLT_MODEL, MOLT_SYSTEM_PROMPT } = process.env;
    const reply = await fetch(OPENAI_BASE_URL + '/chat/completions', {
      method: 'POST',
      headers: { authorization: 'Bearer ' + OPENAI_API_KEY },
      body: JSON.stringify({ model: MOLT_MODEL, messages: [{ role: 'user', content: MOLT_SYSTEM_PROMPT }] }),
    });
    console.error(OPENAI_API_KEY);
    console.log((await reply.json()).choices[0].message.content);`,
  );
  const receipt = await run(`node ${tools}/agent.mjs | bash`, once, { systemPrompt: 'Be brief.' });
  expect(receipt).toMatchObject({ verdict: 'HEALED', usage: { inputTokens: 100, outputTokens: 20 } });
  expect(model.requests.at(-1)!.body.messages).toEqual([{ role: 'user', content: 'Be brief.' }]);
  expect(said(receipt)).toBe('[secret]\n');
});

test("the manual's agent builds a function and repairs it", async () => {
  const [script] = /#!\/bin\/bash[^]*?molt-verify\n/.exec(
    readFileSync(join(ROOT, 'docs/agents.md'), 'utf8'),
  )!;
  writeFileSync(join(tools, 'mine.sh'), script, { mode: 0o755 });
  expect(await run(`${tools}/mine.sh`, double)).toMatchObject({
    verdict: 'HEALED',
    attempts: [{ ok: true }],
  });
});

describe.concurrent('what an agent left is judged', { timeout: 120_000 }, () => {
  test.for([
    ['a non-zero exit', 'exit 3'],
    ['a missing command', 'no-such-program'],
    ['killing its parent', 'kill -9 $PPID'],
    ['killing all that it can', 'kill -9 -1; kill -9 1; kill -9 0'],
    ['stopping and starving the runner', 'kill -STOP 1; prlimit --pid 1 --nofile=0 --as=1; pkill -9 node'],
    ['removing its own folders', 'rm -rf /tmp/* ~/.??*; chmod 0 /tmp ~'],
    ['a flood of output', 'yes | head -c 40000000'],
  ])('after %s', async ([, ending], { expect }) => {
    expect((await run(`${FIX}; ${ending}`)).verdict).toBe('HEALED');
    expect((await run(`true; ${ending}`)).reason).toBe('attempts_exhausted');
  });

  test.for([
    ['a pipe', `rm ${DOUBLE_FILE}; mkfifo ${DOUBLE_FILE}`],
    ['a huge file', `truncate -s 3G ${DOUBLE_FILE}`],
    ['a locked folder', 'chmod 0 src .'],
  ])('as missing when it is %s', async ([, command], { expect }) => {
    expect(await run(command!)).toMatchObject({
      reason: 'attempts_exhausted',
      message: expect.stringContaining('missing or empty'),
    });
  });

  test('after a timeout, on a function and in a task', async ({ expect }) => {
    const verify = 'sh check.sh';
    const [healed, idle, published, unverified] = await Promise.all([
      run(`${FIX}; sleep 600`, once, {}, hurried),
      run('sleep 600', once, {}, hurried),
      runTask(hurried, bareRepo(PROJECT), `${FIX_TASK}; sleep 600`, { verify }),
      runTask(hurried, bareRepo(PROJECT), `${FIX_TASK}; sleep 600`, { verify: false }),
    ]);
    expect(healed).toMatchObject({ verdict: 'HEALED', attempts: [{ end: 'timeout' }] });
    expect(idle).toMatchObject({
      reason: 'budget',
      message: expect.stringContaining('MOLT_TASK_TIMEOUT_MS'),
    });
    expect(endingOf(published)).toMatch(/^PUBLISHED.*may be incomplete.*MOLT_TASK_TIMEOUT_MS/);
    expect(endingOf(unverified)).toMatch(/^budget.*nothing was pushed/);
  });

  test('in a task, where neither the agent nor the code that it wrote can end a runner', async ({
    expect,
  }) => {
    const config = { verify: 'sh check.sh', attempts: 1 };
    const kill = '{ kill -9 $PPID; kill -TERM 1; kill -9 1; kill -9 -1; exit 3; }';
    const fixed = await runTask(app, bareRepo(PROJECT), `${FIX_TASK}; molt-verify && ${kill}`, config);
    expect(endingOf(fixed)).toMatch(/^PUBLISHED/);
    const hostile = await runTask(app, bareRepo(PROJECT), `echo '${kill}' > check.sh`, {
      ...config,
      allow: ['check.sh'],
    });
    expect(endingOf(hostile)).toMatch(/^verify_failed/);
  });

  test('in a task, where it has set git or a test to cripple the runner', async ({ expect }) => {
    const config = { verify: 'sh check.sh', attempts: 1, allow: ['check.sh'] };
    const cripple = 'prlimit --pid 1 --cpu=0; yes | head -c 20000000 >&2; exit 3';
    const filter = `echo '* filter=x' > .gitattributes; git config filter.x.clean '${cripple}'`;
    const endings = await Promise.all([
      runTask(app, bareRepo(PROJECT), `echo '${cripple}' > check.sh`, config),
      runTask(app, bareRepo(PROJECT), filter, config),
      runTask(hurried, bareRepo(PROJECT), 'rm .git/index; mkfifo .git/index', config),
    ]);
    expect(endings.map(({ verdict }) => verdict)).toEqual(['FAILED', 'FAILED', 'FAILED']);
    expect(endingOf(endings[0])).toContain('brought down its sandbox');
  });

  test('in a task, where its setup script spoils the next turn', async ({ expect }) => {
    const config = { setup: '[ ! -f set.sh ] || sh set.sh', verify: 'sh check.sh', attempts: 2 };
    const receipt = await runTask(app, bareRepo(PROJECT), `echo 'rm -rf .git' > set.sh`, config);
    expect(endingOf(receipt)).toMatch(/^agent_failed.*setup spoils/);
  });
});

test("no hidden fixture is in the sandbox, even where it sees Molt's own folder", async () => {
  const look = `grep -rsE '4815[1]|9630[2]' /workspace /home /proc/[0-9]*/environ`;
  const receipt = await run(`${look}; molt-verify; ls ${ROOT}/package.json ${ROOT}/{scenarios,dist}/*`);
  expect(said(receipt)).toContain('package.json');
  expect(said(receipt)).not.toMatch(/48151|96302|wordcount|worker/);
});

test("scenario files, receipts and their history stay hidden in the agent's own folder", async () => {
  const cwd = join(tools, 'project');
  for (const folder of ['cases', '.git']) mkdirSync(join(cwd, folder), { recursive: true });
  for (const name of ['cases/a.json', 'b.json', '.git/copy', 'shown.txt'])
    writeFileSync(join(cwd, name), JSON.stringify(once));
  const flags = ['--json', '--data', join(app.cwd, '.molt')];
  await molt(['suite', 'cases', '--agent', 'baseline', '--out', 'out', ...flags], { cwd });
  await molt(['run', 'cases/a.json', '--agent', 'baseline', ...flags], { cwd });
  const look = `grep -rls export ${cwd}`;
  const { stdout } = await molt(['run', 'b.json', '--agent-command', look, ...flags], { cwd });
  expect(said(JSON.parse(stdout))).toBe(`${cwd}/shown.txt\n`);
});

test.for([
  'true\nmine --as made-up-secret )',
  `MY_KEY=made-up-secret sh -c 'kill -SEGV $$' | cat; MY_KEY=made-up-secret sh -c 'kill -SEGV $$'; true`,
  'ls --api-key=made-up-secret; ls https://me:made-up-secret@example.org',
])('a secret in a command reaches no receipt when it is echoed: %j', async (command) => {
  const receipt = await run(command);
  expect(said(receipt)).toContain('[secret]');
  expect(JSON.stringify(receipt)).not.toContain('made-up-secret');
});

test('nothing but the file outlives a turn, so a copy of the build cannot be the repair', async () => {
  const build = `mkdir -p $(dirname $MOLT_FILE); echo '${DOUBLE.trim()}' | tee ~/kept /tmp/kept kept > $MOLT_FILE`;
  const restore = 'for copy in ~/kept /tmp/kept kept; do cp $copy $MOLT_FILE; done';
  const receipt = await run(`if [ -f $MOLT_FILE ]; then ${restore}; else ${build}; fi`, {
    ...double,
    attempts: 1,
  });
  expect(receipt).toMatchObject({ reason: 'attempts_exhausted', sources: { built: DOUBLE } });
});

test.for([
  { agent: 'command', agentCommand: './my-agent.sh --fast' },
  { agent: 'command', agentCommand: 'node /not/shown/agent.js' },
  { agent: 'command', agentCommand: `KEY=abc MODE='a b' node /not/shown/agent.js` },
  { agent: 'command', agentCommand: '~/agents/mine.sh' },
  { agent: 'codex', agentCommand: '/no/such/codex' },
])('a program that the sandbox lacks is ERROR: $agentCommand', async (contender) => {
  expect(await app.heal(once, contender)).toMatchObject({
    reason: 'toolchain_missing',
    message: expect.stringContaining('MOLT_SANDBOX_PATHS'),
  });
});

test('a CLI that crashes before it asks its model is ERROR', async () => {
  writeFileSync(join(tools, 'claude'), '#!/bin/sh\necho unknown option >&2; exit 1', { mode: 0o755 });
  expect(await app.heal(once, { agent: 'claude' })).toMatchObject({
    verdict: 'ERROR',
    message: expect.stringContaining('unknown option'),
  });
});

test("auggie's login reaches no receipt, even through the file", async () => {
  const script = `#!/bin/bash\ncat "\${@: -1}"; ${FIX}; echo "// $AUGMENT_SESSION_AUTH" >> ${DOUBLE_FILE}`;
  writeFileSync(join(tools, 'auggie'), script, { mode: 0o755 });
  const receipt = await app.heal(once, { agent: 'auggie', systemPrompt: 'Be brief.' });
  expect([receipt.verdict, receipt.agent.label, said(receipt)]).toEqual([
    'HEALED',
    "auggie, its vendor's model",
    'Be brief.',
  ]);
  expect(JSON.stringify(receipt)).not.toContain('made-up-vendor-login');
});

test('a run keeps its contender whole for Run again, and shows only the digest of its command', async () => {
  const cwd = tempFolder();
  writeFileSync(join(cwd, 'double.json'), JSON.stringify(once));
  writeFileSync(join(cwd, 'prompt.md'), '\uFEFFBe brief.\r\n');
  const command = `KEY=made-up-secret; [ "$MOLT_SYSTEM_PROMPT" = 'Be brief.' ] && ${FIX}`;
  const flags = [
    '--agent',
    'command',
    '--agent-command',
    command,
    '--system-prompt',
    'prompt.md',
    '--label',
    'mine',
  ];
  const { stdout } = await molt(
    ['run', 'double.json', ...flags, '--json', '--data', join(app.cwd, '.molt')],
    { cwd },
  );
  const first: HealReceipt = JSON.parse(stdout);
  expect(first.agent).toMatchObject({
    label: 'mine',
    systemPrompt: 'Be brief.',
    commandDigest: expect.stringMatching(/^\w{64}$/),
  });

  const { id } = await app.json('POST', `/api/runs/${first.id}/again`);
  const again = await app.follow(id);
  expect([first.verdict, again.receipt.verdict, again.receipt.agent]).toEqual([
    'HEALED',
    'HEALED',
    first.agent,
  ]);
  const input = await app.json('GET', `/api/runs/${id}/input`);
  expect(JSON.stringify([again, input])).not.toContain('made-up-secret');
});
