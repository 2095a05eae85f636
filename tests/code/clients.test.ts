import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { Effect } from 'effect';
import { createLabClient, fetchLabCatalog } from 'molt/client';
import { createLabEffectClient, HttpError } from 'molt/effect';
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { afterAll, describe, expect, test } from 'vitest';
import { built, ROOT } from '#local/paths.ts';
import { ADMIN_TOKEN, serve, tempFolder } from '../support/molt.ts';
import { brokenDouble } from '../support/scenarios.ts';

const app = await serve();
afterAll(() => app.stop());
const options = { baseUrl: `${app.url}//`, token: ADMIN_TOKEN };

describe('molt/client', () => {
  const client = createLabClient(options);

  test("Lab's methods resolve to the server's JSON, whatever its status", async () => {
    expect(await client.seed()).toEqual({ ok: true, seeded: 4 });
    expect(await client.runKv({ code: 'return kv.get("config:theme")' })).toMatchObject({ result: 'dark' });
    expect(
      await client.runSpawn({ body: 'return spawn("return 1")', capabilities: ['spawn'] }),
    ).toMatchObject({ result: 1 });
    const { resultId } = await client.runChain([{ body: 'return 1' }, { body: 'throw input' }]);
    expect(await client.getResult(resultId!)).toMatchObject({ outcome: { ok: false, error: '1' } });
    expect(await client.getResult('none')).toEqual({ error: 'result not found' });
    expect(await client.runGenerate({ prompt: 'a' })).toMatchObject({
      verdict: 'ERROR',
      error: expect.stringContaining('No model'),
    });
    expect(() => client.runSandbox({ body: ' ' })).toThrow('blank');
    expect((await fetchLabCatalog(options)).capabilities).toHaveLength(7);
    await expect(
      createLabClient({ ...options, fetch: async () => new Response('<html>') }).seed(),
    ).rejects.toThrow('not with JSON');
  });

  test('it does a heal run, and shares its receipt', async () => {
    const receipt = await client.heal({ scenario: brokenDouble });
    expect(receipt.verdict).toBe('HEALED');
    await client.share(receipt.id);
    expect((await fetch(`${app.url}/receipts/${receipt.id}.json`)).status).toBe(200);
    await expect(client.heal({ scenario: 'none' })).rejects.toMatchObject({ status: 404 });
  });

  test('its declarations type a program outside the project', () => {
    const folder = tempFolder();
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(ROOT, join(folder, 'node_modules/molt'));
    writeFileSync(
      join(folder, 'use.mts'),
      `import { createClient } from 'molt/client';
      import { createEffectClient } from 'molt/effect';
      const client = createClient({ baseUrl: '' });
      const run = await client.runChain([{ body: '1', capabilities: ['kvRead'] }]);
      if (run.ok) run.steps?.[0]?.ms.toFixed();
      (await client.heal({ scenario: 'a', seed: 1 })).scenario.fixtures[0]?.args.length;
      client.runSandbox({ body: '1', capabilities: ['kvread'] });
      createEffectClient({ baseUrl: '' }).getResult(1);`,
    );
    const program = ts.createProgram([join(folder, 'use.mts')], {
      strict: true,
      module: ts.ModuleKind.NodeNext,
      types: [],
      skipLibCheck: true,
    });
    const errors = ts
      .getPreEmitDiagnostics(program)
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));
    expect(errors).toEqual([expect.stringContaining('"kvread"'), expect.stringContaining("'number'")]);
  });
});

test('molt/effect sends nothing until it is run, and fails with HttpError', async () => {
  let calls = 0;
  const client = createLabEffectClient({ ...options, fetch: (...args) => (calls++, fetch(...args)) });
  const effect = client.runSandbox({ body: 'return input + 1', input: 1 });
  expect(calls).toBe(0);
  expect(await Effect.runPromise(effect)).toMatchObject({ result: 2 });
  const error = await Effect.runPromise(Effect.flip(client.getRun('none')));
  expect(error).toBeInstanceOf(HttpError);
  expect(error._tag).toBe('HttpError');
});

describe('molt mcp', () => {
  async function connect(env: Record<string, string>, cwd = tempFolder()) {
    const client = new Client({ name: 'test', version: '0' });
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [built('bin', 'molt.js'), 'mcp'],
        env,
        cwd,
      }),
    );
    const call = async (name: string, input: Record<string, unknown>) => {
      const { content, isError } = await client.callTool({ name, arguments: input });
      const [{ text }] = content as { text: string }[];
      return isError ? { isError, text } : JSON.parse(text);
    };
    return { client, call };
  }

  test('find and execute have full schemas, and do every kind of work', async () => {
    const { client, call } = await connect({ MOLT_URL: app.url, MOLT_TOKEN: ADMIN_TOKEN });
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(['find', 'execute']);
    expect(tools[1].inputSchema).toMatchObject({
      required: ['mode'],
      properties: {
        steps: {
          items: { properties: { capabilities: { items: { enum: expect.arrayContaining(['d1Read']) } } } },
        },
      },
    });

    expect(await call('find', { path: 'capabilities.0.id' })).toBe('kvRead');
    expect(JSON.stringify(await call('find', { path: 'scenarios' }))).toContain('wordcount');
    expect(await call('execute', { mode: 'seed' })).toMatchObject({ seeded: 4 });
    expect(
      await call('execute', { mode: 'kv', body: 'return kv.get(input)', input: 'config:theme' }),
    ).toMatchObject({ result: 'dark' });
    const failed = await call('execute', {
      mode: 'chain',
      steps: [{ body: 'return 1' }, { body: 'null.a' }],
    });
    expect(await call('find', { resultId: failed.resultId })).toMatchObject({
      failedStep: { step: 1, line: 1 },
    });
    expect(await call('execute', { mode: 'generate', prompt: 'a' })).toMatchObject({
      reason: 'model_unavailable',
    });
    const healed = await call('execute', { mode: 'heal', scenario: brokenDouble, seed: 5 });
    expect(await call('find', { resultId: healed.resultId })).toMatchObject({ verdict: 'HEALED', seed: 5 });

    for (const input of [{ resultId: 'none' }, { path: 'constructor' }])
      expect(await call('find', input)).toMatchObject({ isError: true });
    for (const mode of ['sandbox', 'chain', 'heal'])
      expect(await call('execute', { mode })).toMatchObject({ isError: true });
    await client.close();
  });

  test('with no server it starts its own, which ends with the client', async () => {
    const cwd = tempFolder();
    const { client, call } = await connect({}, cwd);
    expect(await call('execute', { mode: 'sandbox', body: 'return 1' })).toMatchObject({ result: 1 });
    expect(existsSync(join(cwd, '.molt/server.json'))).toBe(true);
    await client.close();
    expect(existsSync(join(cwd, '.molt/server.json'))).toBe(false);
  });
});
