import { createHash, timingSafeEqual } from 'node:crypto';
import { createServer, type Server } from 'node:http';
import { WebSocketServer, type WebSocket } from 'ws';

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** A server that takes one WebSocket, from whoever holds RUNNER_SECRET. The process ends when that closes. */
export function refereeServer(onReferee: (socket: WebSocket) => void): Server {
  const secret = process.env.RUNNER_SECRET;
  delete process.env.RUNNER_SECRET;
  if (!secret) {
    console.error('The runner needs RUNNER_SECRET, the bearer token that its referee presents.');
    process.exit(2);
  }
  const sockets = new WebSocketServer({ noServer: true });
  let taken = false;

  return createServer(({ method, url }, response) => {
    const ok = method === 'GET' && url === '/health';
    response.writeHead(ok ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify({ ok }));
  }).on('upgrade', (request, socket, head) => {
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
      onReferee(referee);
    });
  });
}
