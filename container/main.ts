import type { AddressInfo } from 'node:net';
import { parseArgs } from 'node:util';
import { preloadAgents, serveReferee } from './runner.ts';
import { refereeServer } from './serve.ts';
import { Workspace } from './workspace.ts';

const { values: options } = parseArgs({
  options: {
    host: { type: 'string', default: '127.0.0.1' },
    port: { type: 'string', default: '0' },
    'exit-with-stdin': { type: 'boolean' },
    warm: { type: 'boolean' },
  },
});

/** A referee that has not come by then went down in between. */
const CONNECT_MS = 20_000;

let connected = false;
const server = refereeServer((referee) => {
  connected = true;
  serveReferee(referee, new Workspace(process.cwd()));
});

server.listen(Number(options.port), options.host, () => {
  console.log(JSON.stringify({ port: (server.address() as AddressInfo).port }));
  if (options.warm) void preloadAgents();
});

if (options['exit-with-stdin']) {
  // The host writes a line when it hands this runner to a referee.
  process.stdin.on('data', () => setTimeout(() => connected || process.exit(0), CONNECT_MS));
  process.stdin.on('end', () => process.exit(0));
}
