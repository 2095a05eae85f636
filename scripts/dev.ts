import { watch } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createServer, type Plugin } from 'vite';
import { ROOT } from '#local/paths.ts';
import { startServer, type LocalServer } from '#local/server.ts';
import { signInLink } from '../src/cli/commands/serve.ts';
import { dataFolderOf, readEnvironment } from '../src/cli/environment.ts';
import { TARGETS } from './targets.ts';

// Pages and endpoints run in Vite, with hot reload. Beside it the built Worker holds D1, the
// Durable Objects, sockets and the proxy; it is rebuilt and restarted when its code changes.

const { values } = parseArgs({
  options: { port: { type: 'string', default: '5173' }, data: { type: 'string' } },
});
const origin = `http://127.0.0.1:${values.port}`;
const environment = { ...readEnvironment(), MOLT_PUBLIC_URL: origin };
const data = dataFolderOf(values, environment);
const bindings = {};

async function startSidecar(port: number): Promise<LocalServer> {
  const server = await startServer(data, { host: '127.0.0.1', port, environment, temporary: false });
  if (!server) throw new Error(`Molt is already running on ${data.path}. Stop it, or pass --data.`);
  Object.assign(bindings, await server.app.getBindings());
  return server;
}

Object.assign(globalThis, { moltBindings: bindings });
const workersModule: Plugin = {
  name: 'molt-bindings',
  enforce: 'pre',
  resolveId: (id) => (id === 'cloudflare:workers' ? `\0${id}` : null),
  load: (id) => (id === '\0cloudflare:workers' ? 'export const env = globalThis.moltBindings;' : null),
};

let sidecar = await startSidecar(0);
const { url: target, token } = sidecar.card;
const vite = await createServer({
  root: ROOT,
  plugins: [workersModule],
  server: {
    host: '127.0.0.1',
    port: Number(values.port),
    strictPort: true,
    proxy: { '/ws/': { target, ws: true }, '/health': target },
    // Vite would serve any file in the project, `.molt/secrets.json` included.
    fs: { allow: ['src', 'static', 'scenarios', 'node_modules', '.svelte-kit'] },
    watch: { ignored: ['**/dist/**', `${data.path}/**`] },
  },
});
await vite.listen();
console.log(
  `Open this link, which signs you in once:\n\n  ${await signInLink({ baseUrl: target, token })}\n`,
);

let restarts = Promise.resolve();
let pending: NodeJS.Timeout | undefined;
async function restart(): Promise<void> {
  for (const name of ['guest', 'runner', 'worker']) await TARGETS[name]?.();
  await sidecar.stop();
  sidecar = await startSidecar(Number(new URL(target).port));
  console.log('The Worker has been rebuilt.');
}
for (const folder of ['src', 'container']) {
  watch(join(ROOT, folder), { recursive: true }, (_, file) => {
    if (!file?.endsWith('.ts') || /^(routes|lib|cli|local)\//.test(file)) return;
    clearTimeout(pending);
    pending = setTimeout(() => (restarts = restarts.then(restart).catch(console.error)), 100);
  });
}
