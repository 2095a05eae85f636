import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { messageOf } from '#core/errors.ts';
import type { GuestEvent, HostReply, RunnerLease } from '#core/host-protocol.ts';
import { randomId } from '#core/random.ts';
import { sha256 } from '#core/signing.ts';
import type { GuestJob, GuestResult, HostCallback, Sandbox } from '#sandbox/types.ts';
import type { RunnerProcesses } from './runners.ts';

/** Serves the Worker's two local seams, runners and guests, on a loopback port of its own. */
export class Host {
  readonly secret = randomId();
  readonly #proxyUrl: string;
  readonly #leasePath = `/leases/${randomId()}`;
  readonly #leases = new Set<Promise<unknown>>();
  readonly #replies = new Map<string, (reply: HostReply) => void>();
  readonly #runners: RunnerProcesses;
  readonly #guests: Sandbox;
  // workerd keeps its connections for as long as it likes, and would fail on one that was closed under it.
  readonly #server = createServer(
    { keepAliveTimeout: 0, requestTimeout: 0, noDelay: true },
    (request, response) => {
      this.#handle(request, response).catch((error) => {
        if (!response.headersSent) response.writeHead(500).write(messageOf(error));
        response.end();
      });
    },
  );

  constructor(runners: RunnerProcesses, guests: Sandbox, proxyUrl: string) {
    this.#proxyUrl = proxyUrl;
    this.#runners = runners;
    this.#guests = guests;
  }

  async listen(): Promise<{ url: string; leaseUrl: string }> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return { url, leaseUrl: url + this.#leasePath };
  }

  /** Resolves when no other command is using the server. */
  async unleased(): Promise<void> {
    while (this.#leases.size > 0) await Promise.all(this.#leases);
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  async #handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url === this.#leasePath) {
      const lease: Promise<unknown> = once(response, 'close').then(() => this.#leases.delete(lease));
      this.#leases.add(lease);
      return response.flushHeaders();
    }
    if (sha256(request.headers.authorization ?? '') !== sha256(`Bearer ${this.secret}`)) {
      return void response.writeHead(401).end();
    }
    const [, resource, id = ''] = request.url?.split('/') ?? [];
    let reply: unknown = null;
    switch (`${request.method} ${resource}`) {
      case 'POST runners':
        reply = { ...(await this.#runners.lease()), proxyUrl: this.#proxyUrl } satisfies RunnerLease;
        break;
      case 'DELETE runners':
        await this.#runners.destroy(id);
        break;
      case 'POST guests':
        if (id === 'with-host') return this.#runWithHost((await json(request)) as GuestJob, response);
        reply = await this.#guests.run((await json(request)) as GuestJob);
        break;
      case 'POST replies':
        this.#replies.get(id)?.((await json(request)) as HostReply);
        break;
      default:
        response.writeHead(404);
    }
    response.end(JSON.stringify(reply));
  }

  /** The guest's calls travel back down the response, so that the Worker answers them in the request that made the guest. */
  async #runWithHost(job: GuestJob, response: ServerResponse): Promise<void> {
    const send = (event: GuestEvent<GuestResult>): void =>
      void response.write(`data: ${JSON.stringify(event)}\n\n`);
    const abandoned = once(response, 'close').then((): HostReply => ({ error: 'The caller has gone.' }));
    const callback: HostCallback = async (method, args) => {
      const id = randomId();
      const replied = new Promise<HostReply>((resolve) => this.#replies.set(id, resolve));
      send({ call: { id, method, args } });
      const reply = await Promise.race([replied, abandoned]).finally(() => this.#replies.delete(id));
      if ('error' in reply) throw new Error(reply.error);
      return reply.value;
    };
    send({ result: await this.#guests.run(job, callback) });
    response.end();
  }
}
