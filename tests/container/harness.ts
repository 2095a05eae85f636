import { build } from 'esbuild';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import type { AgentSetup, FunctionWork, TurnResult } from '#core/protocol/agent.ts';
import type { Operation } from '#core/protocol/operations.ts';
import {
  runnerMessageSchema,
  type Question,
  type RefereeMessage,
  type RunnerMessage,
} from '#core/protocol/runner.ts';
import { forRunners } from '../../scripts/targets.ts';
import { startProxy, type ProxyOptions } from '../inference/harness.ts';
import type { Script } from '../support/model-server.ts';

export const RUNNER_SECRET = 'made-up-runner-secret';
export const FOLDER = 'src/tools/generated';
export const FILE = `${FOLDER}/double.ts`;

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'molt-runner-test-')));
const bundle = join(scratch, 'runner.mjs');

// A bundle of its own, so that these tests neither need a build nor disturb one.
beforeAll(() => build({ ...forRunners, entryPoints: ['container/main.ts'], outfile: bundle }));
afterAll(() => rmSync(scratch, { recursive: true }));

export async function spawnRunner(...flags: string[]) {
  const workspace = mkdtempSync(join(scratch, 'workspace-'));
  const grants = [
    `--allow-fs-read=${bundle}`,
    `--allow-fs-read=${workspace}`,
    `--allow-fs-write=${workspace}`,
  ];
  const child = spawn(process.execPath, ['--permission', ...grants, bundle, ...flags], {
    cwd: workspace,
    env: { RUNNER_SECRET },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  onTestFinished(() => void child.kill());
  const { port } = JSON.parse(String((await once(child.stdout, 'data'))[0]));
  async function connect(secret = RUNNER_SECRET) {
    const socket = new WebSocket(`ws://127.0.0.1:${port}`, {
      headers: { authorization: `Bearer ${secret}` },
    });
    await once(socket, 'open');
    return socket;
  }
  return { child, exited, port, workspace, connect };
}

export interface RunOptions extends ProxyOptions {
  setup?: Partial<AgentSetup>;
  work?: Partial<FunctionWork>;
  source?: string;
  /** The referee's answer to `verify` or `call`: a result, a string to refuse with, or nothing at all. */
  answer?: (question: Question) => unknown;
}

/** The real runner and proxy, between a scripted model and a referee that the test plays. */
export async function startRun(script: Script, { setup, work, source, answer, ...options }: RunOptions = {}) {
  const [proxy, runner] = await Promise.all([startProxy(script, options), spawnRunner()]);
  const socket = await runner.connect();
  const send = (message: RefereeMessage) => socket.send(JSON.stringify(message));
  const messages: RunnerMessage[] = [];
  let result = Promise.withResolvers<unknown>();

  socket.on('message', (data) => {
    const message = runnerMessageSchema.parse(JSON.parse(String(data)));
    messages.push(message);
    if (message.type === 'result') result.resolve(message.value);
    if (message.type === 'failure') result.reject(new Error(message.message));
    if (message.type !== 'verify' && message.type !== 'call') return;
    const reply = answer?.(message);
    if (typeof reply === 'string') send({ type: 'refusal', id: message.id, message: reply });
    else if (reply) send({ type: 'reply', id: message.id, result: reply as never });
  });
  function call(operation: Operation, args: object) {
    result = Promise.withResolvers();
    send({ type: 'operation', operation, args });
    return Promise.race([
      result.promise,
      runner.exited.then(() => Promise.reject(new Error('The runner exited.'))),
    ]);
  }
  const place = (source: string | null) => call('placeFile', { file: FILE, source });
  const begin = () =>
    call('begin', {
      agent: 'pi',
      model: { ...proxy.model, baseUrl: proxy.baseUrl, token: proxy.token },
      maxToolCalls: 24,
      editFormat: 'anchors',
      work: { type: 'function', file: FILE, exportName: 'double', writeScope: FOLDER, verify: true, ...work },
      ...setup,
    } satisfies AgentSetup);
  await place(source ?? null);
  await begin();

  async function prompt(prompt = 'Write double(n).') {
    const turn = (await call('turn', { prompt, attachments: [] })) as TurnResult;
    return { ...turn, source: (await call('readFile', { file: FILE })) as string | null };
  }
  const activities = () =>
    messages.flatMap((message) => (message.type === 'activity' ? [message.activity] : []));
  const results = () => activities().filter((activity) => activity.type === 'tool_result');
  return { ...proxy, ...runner, messages, send, place, begin, prompt, activities, results };
}
