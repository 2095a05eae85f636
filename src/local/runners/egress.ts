import { createServer, request, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { HOST_REFUSAL, isAllowed } from '#core/platform/hosts.ts';

function forward(incoming: IncomingMessage, response: ServerResponse, target: URL): void {
  const headers = { ...incoming.headers, host: target.host };
  const outgoing = request(target, { method: incoming.method, headers, agent: false }, (reply) => {
    response.writeHead(reply.statusCode ?? 502, reply.rawHeaders).flushHeaders();
    pipeline(reply, response, () => {});
  });
  outgoing.on('error', ({ message }) =>
    response.headersSent ? response.destroy() : response.writeHead(502).end(message),
  );
  response.on('close', () => outgoing.destroy());
  incoming.pipe(outgoing);
}

/**
 * A sandbox's one way out: an HTTP proxy to `hosts`. Asked directly, it serves the model proxy
 * and nothing else of the app.
 */
export function egressServer(hosts: readonly string[], proxyUrl: string | null): Server {
  function targetOf(url: string): URL | null {
    const direct = url.startsWith('/');
    const target = URL.parse(url, proxyUrl ?? undefined);
    if (target?.protocol !== 'http:') return null;
    return (direct ? target.href.startsWith(`${proxyUrl}/`) : isAllowed(hosts, target)) ? target : null;
  }

  return createServer({ requestTimeout: 0, keepAliveTimeout: 0 }, (incoming, response) => {
    const target = targetOf(incoming.url ?? '');
    if (target) forward(incoming, response, target);
    else response.writeHead(403).end(HOST_REFUSAL);
  }).on('connect', ({ url }, client, head) => {
    client.on('error', () => {});
    const target = URL.parse(`http://${url}`);
    if (!target || !isAllowed(hosts, target))
      return void client.end(`HTTP/1.1 403 Forbidden\r\n\r\n${HOST_REFUSAL}`);
    const remote = connect(Number(target.port || 80), target.hostname.replace(/^\[|\]$/g, ''));
    const unreachable = (): void => void client.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    remote.on('error', unreachable).once('connect', () => {
      client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
      remote.off('error', unreachable).write(head);
      pipeline(client, remote, client, () => {});
    });
  });
}
