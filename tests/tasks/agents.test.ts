import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { answers, startModelServer, type ModelServer, type Turn } from '../support/model-server.ts';
import { serve, tempFolder, type Molt } from '../support/molt.ts';
import { bareRepo } from './git.ts';
import { messagesTurn, responsesTurn } from './scripted-replies.ts';
import { endingOf, FIX, PROJECT, receiptOf, runTask, saidIn } from './tasks.ts';

// Shell scripts stand in for the agents' programs here. real-agents.ts runs the real ones.

const tools = tempFolder();
let turns: Turn[] = [];
let model: ModelServer;
let app: Molt;

beforeAll(async () => {
  model = await startModelServer(() => turns.shift() ?? answers(401, { error: 'bad key' }));
  app = await serve({
    ...model.env,
    OPENAI_API_KEY: 'made-up-provider-key',
    AUGMENT_SESSION_AUTH: 'made-up-vendor-login',
    MOLT_SANDBOX_PATHS: tools,
  });
});
afterAll(() => Promise.all([app.stop(), model.close()]));
vi.setConfig({ testTimeout: 120_000 });

const install = (name: string, script: string) =>
  writeFileSync(join(tools, name), `#!/bin/bash\n${script}\n`, { mode: 0o755 });
const post = (url: string, key: string, body: object) =>
  `curl -s ${url} -H "authorization: Bearer ${key}" -d '${JSON.stringify({ model: 'scripted', stream: true, ...body })}'`;
const askResponses = (body: object) =>
  post('$OPENAI_BASE_URL/responses', '$OPENAI_API_KEY', { input: 'Hi', ...body });

test('Responses is passed through with the key swapped, server-side tools refused and usage counted', async () => {
  turns = [responsesTurn(null)];
  const agent = [
    askResponses({ tools: [{ type: 'web_search' }] }),
    askResponses({ input: [{ type: 'additional_tools', role: 'developer', tools: [{ type: 'mcp' }] }] }),
    askResponses({ previous_response_id: 'x', store: true }),
  ].join('; ');
  const receipt = await runTask(app, bareRepo(PROJECT), agent);

  expect(saidIn(receipt)).toMatch(
    /tools\[0\]: .*client-side.*input: .*client-side.*response.created.*Done.*response.completed/s,
  );
  expect(model.requests).toMatchObject([
    { path: '/v1/responses', headers: { authorization: 'Bearer made-up-provider-key' } },
  ]);
  expect(model.requests[0]!.body).toEqual({
    model: 'scripted',
    stream: true,
    input: 'Hi',
    store: false,
    max_output_tokens: 16_384,
    include: ['reasoning.encrypted_content'],
    prompt_cache_key: expect.any(String),
  });
  expect(receipt.usage).toMatchObject({ inputTokens: 100, outputTokens: 20 });
});

test("the provider's failure is an ERROR, though the agent exits with 0", async () => {
  const receipt = await runTask(app, bareRepo(PROJECT), `${askResponses({})}; ${FIX}`);
  expect(endingOf(receipt)).toMatch(/^model_unavailable: .*OPENAI_API_KEY/);
  expect((await receiptOf(app, receipt.next!.id)).next).toBeNull();
});

test('claude reaches an OpenAI-compatible server by Messages, and its events become the transcript', async () => {
  turns = [messagesTurn(null)];
  const event = {
    type: 'assistant',
    message: { content: [{ type: 'tool_use', id: '1', name: 'Bash', input: {} }] },
  };
  const request = post('$ANTHROPIC_BASE_URL/v1/messages', '$ANTHROPIC_API_KEY', {
    max_tokens: 500,
    messages: [{ role: 'user', content: 'Hi' }],
  });
  install('claude', `${request} | grep -q Done && ${FIX}; echo '${JSON.stringify(event)}'`);
  const receipt = await runTask(app, bareRepo(PROJECT), '', { agentHarness: 'claude' });

  expect(endingOf(receipt)).toMatch(/^PUBLISHED/);
  expect(model.requests.at(-1)!.path).toBe('/v1/messages');
  expect(receipt.transcript).toContainEqual({ type: 'tool_call', name: 'Bash', input: '{}' });
});

test("auggie gets its vendor's login, which stays out of the receipt", async () => {
  install('auggie', `[[ $3 == *'Fix the answer'* ]] && ${FIX}; echo "login: $AUGMENT_SESSION_AUTH"`);
  const receipt = await runTask(app, bareRepo(PROJECT), '', { agentHarness: 'auggie' });
  expect([endingOf(receipt), saidIn(receipt)]).toEqual([
    expect.stringMatching(/^PUBLISHED/),
    'login: [secret]\n',
  ]);
});

test('auggie gets a prompt that is too long for an argument as a file', async () => {
  install('auggie', `[[ $3 == --instruction-file ]] && grep -q 'Fix the answer' "$4" && ${FIX}`);
  const prompt = `Fix the answer. ${'答'.repeat(49_000)}`;
  const receipt = await runTask(app, bareRepo(PROJECT), '', { agentHarness: 'auggie', prompt });
  expect(endingOf(receipt)).toMatch(/^PUBLISHED/);
});

test('a program that is not installed is an ERROR', async () => {
  expect(
    endingOf(await runTask(app, bareRepo(PROJECT), '/no/such/codex', { agentHarness: 'codex' })),
  ).toMatch(/^toolchain_missing/);
});

test('a task takes a saved contender, keeps it for Run again, and never shows its command', async () => {
  await app.json('PUT', '/api/admin/contenders/ours', { agentCommand: `KEY=made-up-secret; ${FIX}` });
  await app.json('PUT', '/api/admin/contenders/search', { agent: 'baseline' });
  const config = { repos: [bareRepo(PROJECT)], prompt: 'Fix the answer' };
  await expect(app.json('POST', '/api/tasks', { ...config, saved: 'search' })).rejects.toThrow(
    'only on a function',
  );
  const first = await app.json('POST', '/api/tasks?wait=1', { ...config, saved: 'ours' });
  await app.json('DELETE', '/api/admin/contenders/ours');
  const again = await receiptOf(app, (await app.json('POST', `/api/runs/${first.id}/again`)).id);
  expect([first.verdict, again.verdict, again.agent.label]).toEqual(['PUBLISHED', 'PUBLISHED', 'ours']);
  expect(JSON.stringify([again, await app.json('GET', `/api/runs/${first.id}/input`)])).not.toContain(
    'made-up-secret',
  );
});
