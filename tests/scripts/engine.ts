import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { ROOT } from '#local/paths.ts';
import { listen } from '../support/listen.ts';
import { tempFolder } from '../support/molt.ts';

// Stands in for the machines behind `ctx.container`. A "container" is a process group that runs
// its Dockerfile stage's own ENTRYPOINT, and whose HTTP goes to the Worker. Nothing isolates it.

interface Order {
  className: string;
  options: { enableInternet: boolean; env: Record<string, string> };
  intercepts: string[];
}

export interface Started extends Order {
  id: string;
  pid: number;
  running: boolean;
  /** Ends it, with what `monitor()` is to reject with. */
  stop(error: string): Promise<unknown>;
}

const portOf = async (server: Server) => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
};

/** A stage's command, with the files that it copies left where they are and its port on the loopback. */
function commandOf(target: string, port: number): { command: string[]; exposed: number } {
  const stage = readFileSync(join(ROOT, 'container', 'Dockerfile'), 'utf8')
    .split(/^FROM /m)
    .find((text) => text.split('\n')[0]!.endsWith(` AS ${target}`))!;
  const [, from, to] = /^COPY (dist\S+) (\S+)$/m.exec(stage)!;
  const exposed = /^EXPOSE (\d+)$/m.exec(stage)![1]!;
  const command = /^ENTRYPOINT (.*)$/m
    .exec(stage)![1]!
    .replace(exposed, String(port))
    .replace('0.0.0.0', '127.0.0.1')
    .replace(to!, join(ROOT, from!));
  return { command: JSON.parse(command), exposed: Number(exposed) };
}

export async function startEngine(workerUrl: string, targetOf: (className: string) => string) {
  const started: Started[] = [];
  const exits = new Map<string, Promise<string | null>>();
  const trouble = {
    /** What the next starts fail with. */
    refusals: [] as string[],
    /** True for containers that never come to listen. */
    stuck: false,
  };

  function network(id: string, className: string): Server {
    const server = createServer({ keepAliveTimeout: 0 }, (incoming, response) => {
      const { href } = new URL(incoming.url!, `http://${incoming.headers.host}`);
      const address = `${workerUrl}/stand-in/outbound?${new URLSearchParams({ id, className, href })}`;
      const { method, headers } = incoming;
      const outgoing = request(address, { method, headers, agent: false }, (reply) => {
        reply.on('error', () => response.destroy());
        reply.pipe(response.writeHead(reply.statusCode!, reply.rawHeaders));
      });
      response.on('close', () => outgoing.destroy());
      incoming.pipe(outgoing.on('error', () => response.destroy()));
    });
    return server.on('connect', (_, socket) => {
      socket.write('HTTP/1.1 200 Connection Established\r\n\r\n');
      server.emit('connection', socket);
    });
  }

  async function start(id: string, order: Order) {
    const refusal = trouble.refusals.shift();
    if (refusal) return (exits.set(id, Promise.resolve(refusal)), {});
    const [proxy, probe] = [network(id, order.className), createServer()];
    const [http_proxy, port] = [`http://127.0.0.1:${await portOf(proxy)}`, await portOf(probe)];
    await once(probe.close(), 'close');
    const { command, exposed } = commandOf(targetOf(order.className), port);
    const [program, ...args] = trouble.stuck ? ['sleep', '600'] : command;
    const child = spawn(program!, args, {
      cwd: tempFolder(),
      env: {
        ...{ PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: tempFolder(), TMPDIR: tempFolder() },
        ...{ http_proxy, https_proxy: http_proxy, NODE_USE_ENV_PROXY: '1', ...order.options.env },
      },
      stdio: 'ignore',
      detached: true,
    });
    let cause: string | undefined;
    const exit = once(child, 'exit').then(([code]) => {
      container.running = false;
      proxy.close().closeAllConnections();
      return cause ?? (code === 0 ? null : `container exited with unexpected exit code: ${code ?? 137}`);
    });
    const stop = (error: string) => {
      cause ??= error;
      if (container.running) process.kill(-child.pid!, 'SIGKILL');
      return exit;
    };
    const container: Started = { ...order, id, pid: child.pid!, running: true, stop };
    started.push(container);
    exits.set(id, exit);
    return { [exposed]: port };
  }

  const server = await listen(async (incoming, response) => {
    const [, action, id = ''] = incoming.url!.split('/');
    if (action === 'destroy') await started.find((one) => one.id === id)?.stop('destroyed');
    const reply = action === 'start' ? start(id, (await json(incoming)) as Order) : exits.get(id);
    response.end(JSON.stringify((await reply) ?? null));
  });
  const running = () => started.filter((one) => one.running);
  return {
    url: server.url,
    started,
    running,
    trouble,
    close: () => Promise.all(running().map((one) => one.stop('closed'))).then(server.close),
  };
}
