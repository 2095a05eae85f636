import type { AddressInfo } from 'node:net';
import { parseArgs } from 'node:util';
import { startupSnapshot } from 'node:v8';
import { preloadAgents, serveReferee } from './runner.ts';
import { Workspace } from './workspace.ts';

/** A referee that has not come by then went down in between. */
const CONNECT_MS = 20_000;

/** Does ahead what would otherwise delay a run's first output. Node loads much of its HTTP client on first use. */
async function warmUp(port: number): Promise<void> {
  await preloadAgents();
  const { get } = await import('node:http');
  get({ host: '127.0.0.1', port, path: '/health', agent: false }, (reply) => reply.resume()).on(
    'error',
    () => {},
  );
}

async function main(): Promise<void> {
  const { values: options } = parseArgs({
    options: {
      host: { type: 'string', default: '127.0.0.1' },
      port: { type: 'string', default: '0' },
      'exit-with-stdin': { type: 'boolean' },
      warm: { type: 'boolean' },
    },
  });

  // Node cannot put its HTTP parser in a snapshot.
  const { refereeServer } = await import('./serve.ts');
  let connected = false;
  const server = refereeServer((referee) => {
    connected = true;
    serveReferee(referee, new Workspace(process.cwd()));
  });

  server.listen(Number(options.port), options.host, () => {
    const { port } = server.address() as AddressInfo;
    console.log(JSON.stringify({ port }));
    if (options.warm) void warmUp(port);
  });

  if (options['exit-with-stdin']) {
    // The host writes a line when it hands this runner to a referee.
    process.stdin.on('data', () => setTimeout(() => connected || process.exit(0), CONNECT_MS));
    process.stdin.on('end', () => process.exit(0));
  }
}

// A local server makes a snapshot with the agents loaded, before any run, and starts each runner from it.
if (startupSnapshot.isBuildingSnapshot()) {
  void preloadAgents();
  startupSnapshot.setDeserializeMainFunction(main);
} else void main();
