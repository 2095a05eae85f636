import { request } from 'node:http';
import { connect, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream';

function listen(port: string | undefined, onClient: (client: Socket) => void): void {
  createServer({ allowHalfOpen: true }, onClient)
    .on('error', ({ message }) => console.error(message))
    .listen(Number(port), '127.0.0.1');
}

/** Gives a sandbox with no network loopback ports that lead to the host's proxy, which decides what may pass. */
export function openEgress(portAndPath: string, tunnels: string[]): void {
  const [port, path = ''] = portAndPath.split(':');
  listen(port, (client) => pipeline(client, connect({ path, allowHalfOpen: true }), client, () => {}));
  // Programs skip a proxy for loopback addresses, so a registry there needs its own port.
  for (const host of tunnels) {
    listen(host.split(':')[1], (client) => {
      const drop = (): void => void client.destroy();
      client.on('error', drop);
      request({ socketPath: path, method: 'CONNECT', path: host })
        .on('error', drop)
        .on('connect', ({ statusCode }, remote, head) => {
          if (statusCode !== 200) return void (remote.destroy(), drop());
          client.write(head);
          pipeline(client, remote, client, () => {});
        })
        .end();
    });
  }
}
