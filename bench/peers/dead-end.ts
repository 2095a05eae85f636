import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';

// promptfoo reports to its makers that its telemetry is off. No peer's time should depend on the network.

/** Settings that send a peer's HTTPS requests to a loopback proxy, which refuses them at once. */
async function startDeadEnd(): Promise<Record<string, string>> {
  const proxy = createServer((socket) =>
    socket
      .on('error', () => {})
      .resume()
      .end('HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n'),
  );
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  return { HTTPS_PROXY: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` };
}

export const OFFLINE = await startDeadEnd();
