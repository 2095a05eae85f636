import { createHash, timingSafeEqual } from 'node:crypto';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parseArgs } from 'node:util';
import { WebSocketServer } from 'ws';
import { preloadAgents, serveReferee } from './runner.ts';
import { Workspace } from './workspace.ts';

const { values: options } = parseArgs({
  options: {
    host: { type: 'string', default: '127.0.0.1' },
    port: { type: 'string', default: '0' },
    'exit-with-stdin': { type: 'boolean' },
    warm: { type: 'boolean' },
  },
});

const secret = process.env.RUNNER_SECRET;
delete process.env.RUNNER_SECRET;
if (!secret) {
  console.error('The runner needs RUNNER_SECRET, the bearer token that its referee presents.');
  process.exit(2);
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
const sockets = new WebSocketServer({ noServer: true });
let taken = false;

const server = createServer(({ method, url }, response) => {
  const ok = method === 'GET' && url === '/health';
  response.writeHead(ok ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify({ ok }));
});

server.on('upgrade', (request, socket, head) => {
  socket.on('error', () => socket.destroy());
  const known = timingSafeEqual(digest(request.headers.authorization ?? ''), digest(`Bearer ${secret}`));
  if (!known || taken) {
    socket.end(`HTTP/1.1 ${known ? '409 Conflict' : '401 Unauthorized'}\r\nContent-Length: 0\r\n\r\n`);
    return;
  }
  sockets.handleUpgrade(request, socket, head, (referee) => {
    taken = true;
    referee.on('close', () => process.exit(0));
    referee.on('error', () => process.exit(1));
    serveReferee(referee, new Workspace(process.cwd()));
  });
});

server.listen(Number(options.port), options.host, () => {
  console.log(JSON.stringify({ port: (server.address() as AddressInfo).port }));
  if (options.warm) void preloadAgents();
});

if (options['exit-with-stdin']) process.stdin.on('end', () => process.exit(0)).resume();
