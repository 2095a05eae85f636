import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { COMPATIBILITY_DATE } from '#core/platform/compatibility.ts';
import { folderWith } from '../../tests/support/folder.ts';
import type { Bench } from './bench.ts';

// The least that the platform could do, with none of Molt's code.

const CONFIG = `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [(name = "main", worker = (
    modules = [(name = "main.js", esModule = embed "main.js")],
    compatibilityDate = "${COMPATIBILITY_DATE}",
    bindings = [(name = "LOADER", workerLoader = ())],
  ))],
  sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
);`;

const WORKER = `export default {
  async fetch(request, env) {
    return env.LOADER.load({
      compatibilityDate: '${COMPATIBILITY_DATE}',
      compatibilityFlags: ['no_nodejs_compat', 'no_nodejs_compat_v2'],
      mainModule: 'guest.js',
      modules: { 'guest.js': await request.text() },
      globalOutbound: null,
    }).getEntrypoint().fetch('http://guest/');
  },
};`;

export async function bareNode(): Promise<void> {
  const [code] = await once(spawn(process.execPath, ['-e', ''], { env: {}, stdio: 'ignore' }), 'exit');
  assert.equal(code, 0);
}

/** Starts a raw workerd. Resolves to a function that loads a fresh isolate there and calls it once. */
export async function startIsolates(bench: Bench): Promise<() => Promise<void>> {
  const workerd = (createRequire(import.meta.url)('workerd') as { default: string }).default;
  const config = join(folderWith({ 'config.capnp': CONFIG, 'main.js': WORKER }), 'config.capnp');
  const child = spawn(workerd, ['serve', config, '--experimental', '--control-fd', '3'], {
    env: {},
    stdio: ['ignore', 'ignore', 'inherit', 'pipe'],
  });
  bench.defer(() => child.kill('SIGKILL'));
  const [listening] = await once(child.stdio[3] as Readable, 'data', { signal: AbortSignal.timeout(10_000) });
  const { port } = JSON.parse(String(listening)) as { port: number };
  let count = 0;
  return async () => {
    const answer = String(count++);
    const body = `export default { fetch: () => new Response('${answer}') };`;
    const response = await fetch(`http://127.0.0.1:${port}`, { method: 'POST', body });
    assert.equal(await response.text(), answer);
  };
}
