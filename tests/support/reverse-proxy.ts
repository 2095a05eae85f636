import { once } from 'node:events';
import { createServer, request, type IncomingMessage } from 'node:http';
import { connect, type AddressInfo, type Socket } from 'node:net';

/** A reverse proxy on loopback. As nginx does by default, it replaces Host with its target's. */
export async function startReverseProxy(targetPort: () => number) {
  const headersOf = ({ headers }: IncomingMessage) => ({ ...headers, host: `127.0.0.1:${targetPort()}` });
  const tunnels = new Set<Socket>();
  const server = createServer((incoming, response) => {
    const { method, url: path } = incoming;
    const onward = request({
      host: '127.0.0.1',
      port: targetPort(),
      method,
      path,
      headers: headersOf(incoming),
    });
    onward.on('response', (reply) => reply.pipe(response.writeHead(reply.statusCode!, reply.headers)));
    incoming.pipe(onward.on('error', () => response.destroy()));
  });
  server.on('upgrade', (incoming, socket: Socket) => {
    const lines = Object.entries(headersOf(incoming)).map(([name, value]) => `${name}: ${value}\r\n`);
    const onward = connect(targetPort(), '127.0.0.1');
    onward.write(`GET ${incoming.url} HTTP/1.1\r\n${lines.join('')}\r\n`);
    socket.pipe(onward).pipe(socket);
    for (const end of [socket, onward]) tunnels.add(end.on('error', () => end.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const dropSockets = () => tunnels.forEach((end) => end.destroy());
  return {
    port: (server.address() as AddressInfo).port,
    dropSockets,
    close() {
      dropSockets();
      server.close().closeAllConnections();
    },
  };
}
