import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { followRun } from '#client/runs.ts';
import type { RunEvent } from '#core/receipt/events.ts';
import type { HealReceipt } from '#core/receipt/receipt.ts';
import { built } from '#local/paths.ts';

export const ADMIN_TOKEN = 'made-up-admin-token';

type Variables = Record<string, string>;

/** Inside the folder that temp-root.ts removes after the tests. */
export const tempFolder = () => mkdtempSync(join(process.env.MOLT_TEST_TMP ?? tmpdir(), 't'));

/** Starts the built command in `cwd`, with no variables but those given. */
export function spawnMolt(args: string[], { cwd = tempFolder(), env = {} as Variables } = {}) {
  const child = spawn(process.execPath, [built('bin', 'molt.js'), ...args], { cwd, env });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const done = once(child, 'close').then(([code]) => ({ code: code as number | null, ...output, cwd }));
  /** Resolves to the match once standard output has it, and rejects if the command ends first. */
  const printed = (pattern: RegExp) =>
    new Promise<RegExpExecArray>((resolve, reject) => {
      const look = () => pattern.test(output.stdout) && resolve(pattern.exec(output.stdout)!);
      child.stdout.on('data', look);
      look();
      void done.then(() => reject(new Error(`molt ended before printing ${pattern}:\n${output.stderr}`)));
    });
  return { child, output, done, printed };
}

export const molt = (...parameters: Parameters<typeof spawnMolt>) => spawnMolt(...parameters).done;

/** Calls the Molt at `url` with the admin token. */
export function clientOf(url: string) {
  const api = (method: string, path: string, body?: unknown) =>
    fetch(url + path, {
      method,
      headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
      body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
    });
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests assert on the shape
  const json = async (method: string, path: string, body?: unknown): Promise<any> => {
    const response = await api(method, path, body);
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response.json();
  };
  return {
    api,
    json,
    start: async (scenario: unknown, options = {}): Promise<string> =>
      (await json('POST', '/api/runs', { scenario, ...options })).id,
    heal: (scenario: unknown, options = {}): Promise<HealReceipt> =>
      json('POST', '/api/runs?wait=1', { scenario, ...options }),
    async follow(id: string) {
      const events: RunEvent[] = [];
      const receipt = await followRun({ baseUrl: url, token: ADMIN_TOKEN }, id, (event) =>
        events.push(event),
      );
      return { events, receipt: receipt as HealReceipt };
    },
  };
}

export type Molt = Awaited<ReturnType<typeof serve>>;

/** `molt serve` on the built Worker. Pass the same `cwd` again to restart on the same data. */
export async function serve(env: Variables = {}, { cwd = tempFolder(), port = 0 } = {}) {
  const server = spawnMolt(['serve', '--port', String(port)], {
    cwd,
    env: { MOLT_ADMIN_TOKEN: ADMIN_TOKEN, ...env },
  });
  const [link] = await server.printed(/https?:\S+token=\w+/);
  const url: string = JSON.parse(readFileSync(join(cwd, '.molt', 'server.json'), 'utf8')).url;
  return {
    ...server,
    cwd,
    url,
    port: Number(new URL(url).port),
    link,
    ...clientOf(url),
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      server.child.kill(signal);
      await server.done;
    },
  };
}
