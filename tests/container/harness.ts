import { build } from 'esbuild';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import {
  runnerMessageSchema,
  type RefereeMessage,
  type RunnerMessage,
  type RunnerSetup,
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

type Question = Extract<RunnerMessage, { id: number }>;

export interface RunOptions extends ProxyOptions {
  setup?: Partial<RunnerSetup>;
  source?: string;
  /** The referee's answer to `verify` or `call`: a result, a string to refuse with, or nothing at all. */
  answer?: (question: Question) => unknown;
}

/** The real runner and proxy, between a scripted model and a referee that the test plays. */
export async function startRun(script: Script, { setup, source, answer, ...options }: RunOptions = {}) {
  const [proxy, runner] = await Promise.all([startProxy(script, options), spawnRunner()]);
  const socket = await runner.connect();
  const send = (message: RefereeMessage) => socket.send(JSON.stringify(message));
  const messages: RunnerMessage[] = [];
  let done = Promise.withResolvers<Extract<RunnerMessage, { type: 'done' }>>();

  socket.on('message', (data) => {
    const message = runnerMessageSchema.parse(JSON.parse(String(data)));
    messages.push(message);
    if (message.type === 'done') done.resolve(message);
    if (message.type !== 'verify' && message.type !== 'call') return;
    const result = answer?.(message);
    if (typeof result === 'string') send({ type: 'refusal', id: message.id, message: result });
    else if (result) send({ type: 'reply', id: message.id, result: result as never });
  });
  send({
    type: 'setup',
    setup: {
      agent: 'pi',
      model: { ...proxy.model, baseUrl: proxy.baseUrl, token: proxy.token },
      file: FILE,
      exportName: 'double',
      writeScope: FOLDER,
      maxToolCalls: 24,
      verify: true,
      editFormat: 'anchors',
      seed: 1,
      ...setup,
    },
  });
  send({ type: 'reset', source: source ?? null, forget: true });

  function prompt(text = 'Write double(n).') {
    done = Promise.withResolvers();
    send({ type: 'prompt', text });
    return Promise.race([
      done.promise,
      runner.exited.then(() => Promise.reject(new Error('The runner exited.'))),
    ]);
  }
  const activities = () =>
    messages.flatMap((message) => (message.type === 'activity' ? [message.activity] : []));
  const results = () => activities().filter((activity) => activity.type === 'tool_result');
  return { ...proxy, ...runner, messages, send, prompt, activities, results };
}
