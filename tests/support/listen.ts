import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';

/** An HTTP server on a free loopback port. */
export async function listen(
  handler: RequestListener,
): Promise<{ url: string; host: string; close(): void }> {
  const server = createServer({ keepAliveTimeout: 0 }, handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url: `http://${host}`, host, close: () => server.close().closeAllConnections() };
}
