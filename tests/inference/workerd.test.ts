import { build } from 'esbuild';
import { Miniflare } from 'miniflare';
import { once } from 'node:events';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { signRunToken } from '#inference/token.ts';
import { chunk, sse, startModelServer, type ModelServer, type Turn } from '../support/model-server.ts';
import { readReply, SECRET } from './harness.ts';

let upstream: ModelServer;
let worker: Miniflare;
let origin: URL;
let turn: Turn;

beforeAll(async () => {
  upstream = await startModelServer(() => turn);
  const { outputFiles } = await build({
    entryPoints: [`${import.meta.dirname}/worker.fixture.ts`],
    bundle: true,
    format: 'esm',
    conditions: ['workerd'],
    external: ['cloudflare:*', 'node:*'],
    write: false,
  });
  const settings = { ...upstream.env, MOLT_PROXY_SECRET: SECRET, MOLT_MODEL_WAIT_MS: '2000' };
  worker = new Miniflare({
    host: '127.0.0.1',
    cf: false,
    telemetry: { enabled: false },
    enableDevRegistry: false,
    workers: [
      {
        config: {
          name: 'proxy',
          compatibilityDate: '2026-12-01',
          compatibilityFlags: ['nodejs_compat'],
          manifest: {
            mainModule: 'worker.js',
            modulesRoot: '/',
            modules: { 'worker.js': { type: 'esm', contents: outputFiles[0]!.text } },
          },
          exports: { Run: { type: 'durable-object', storage: 'sqlite' } },
          env: {
            RUN: { type: 'durable-object', worker: 'proxy', exportName: 'Run' },
            ...Object.fromEntries(
              Object.entries(settings).map(([name, value]) => [name, { type: 'text', value }]),
            ),
          },
        },
        dev: { unsafeDirectSockets: [{ host: '127.0.0.1', port: 0 }] },
      },
    ],
  });
  origin = await worker.unsafeGetDirectURL('proxy');
});

afterAll(() => Promise.all([worker.dispose(), upstream.close()]));

const state = async () => (await fetch(origin)).json();
const post = async () =>
  fetch(new URL('/ai/v1/chat/completions', origin), {
    method: 'POST',
    headers: { 'x-api-key': await signRunToken(SECRET, { run: 'run', model: 'scripted', budget: 100_000 }) },
    body: JSON.stringify({ model: 'scripted', stream: true, messages: [{ role: 'user', content: 'Hi' }] }),
  });

test('in workerd, usage reaches a ledger in a Durable Object before the reply ends', async () => {
  turn = { text: 'Hello', calls: [{ name: 'verify' }] };
  expect(readReply(await (await post()).text())).toMatchObject({ text: 'Hello', calls: [['verify', '{}']] });
  expect(await state()).toEqual({
    usage: { inputTokens: 100, outputTokens: 20, costUsd: null },
    failure: null,
  });
});

test('in workerd, text streams, and a client that leaves cancels the request', async () => {
  const cancelled = Promise.withResolvers();
  turn = (response) => {
    const timer = setInterval(() => response.write(sse(chunk({ content: 'early' }))), 20);
    cancelled.resolve(once(response, 'close').then(() => clearInterval(timer)));
  };
  const reader = (await post()).body!.getReader();
  expect(new TextDecoder().decode((await reader.read()).value)).toContain('early');
  await reader.cancel();
  await cancelled.promise;
  expect(await state()).toMatchObject({ failure: null });
});

test('in workerd, a silent server and a closed port are outages', async () => {
  turn = () => {};
  await (await post()).text();
  expect(await state()).toMatchObject({
    failure: { message: expect.stringContaining('MOLT_MODEL_WAIT_MS') },
  });
  await upstream.close();
  await (await post()).text();
  expect(await state()).toMatchObject({
    failure: { message: expect.stringContaining('could not be reached') },
  });
});
