import { Socket, type AddressInfo } from 'node:net';
import { parseArgs } from 'node:util';
import { startupSnapshot } from 'node:v8';
import { loadAgent } from './agents/operations.ts';
import { serveReferee, type RunnerRole } from './runner.ts';

// Every runner starts here. Its working folder is the workspace, and a sandbox's environment is its commands'.

/** A referee that has not come by then went down in between. */
const CONNECT_MS = 20_000;

const OPTIONS = {
  /** Without one it is a light runner, which has only files. */
  role: { type: 'string' },
  host: { type: 'string', default: '127.0.0.1' },
  port: { type: 'string', default: '0' },
  /** With no network to listen on: an open connection to the referee. */
  fd: { type: 'string' },
  /** With no network to go out by: `port:path`, a loopback port that leads to a socket file. */
  egress: { type: 'string' },
  /** `name:port` on the host's own loopback, to be reached at the same port here. */
  tunnel: { type: 'string', multiple: true },
  'exit-with-stdin': { type: 'boolean' },
  warm: { type: 'boolean' },
} as const;

async function preloadAgents(): Promise<void> {
  await loadAgent('baseline');
  await (await import('./agents/pi/model.ts')).preloadModelClient();
  await loadAgent('pi');
}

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
  const { values: options } = parseArgs({ options: OPTIONS });
  // From inside, a sandbox's first process gets only the signals that it handles, and Node handles these.
  if (options.role) for (const name of ['SIGINT', 'SIGTERM', 'SIGUSR1']) process.on(name, () => {});
  if (options.egress) (await import('./shell/egress.ts')).openEgress(options.egress, options.tunnel ?? []);

  // Node cannot put its HTTP parser in a snapshot.
  const { refereeServer } = await import('./serve.ts');
  let connected = false;
  const server = refereeServer((referee) => {
    connected = true;
    serveReferee(referee, options.role as RunnerRole, process.cwd());
  });

  if (options.fd) {
    server.emit('connection', new Socket({ fd: Number(options.fd) }));
    return console.log('ready');
  }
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

// A local server makes a snapshot with the agents loaded, before any run, and starts each light runner from it.
if (startupSnapshot.isBuildingSnapshot()) {
  void preloadAgents();
  startupSnapshot.setDeserializeMainFunction(main);
} else void main();
