import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '#core/errors.ts';
import { randomId } from '#core/random.ts';
import { sha256 } from '#core/receipt/signing.ts';

/** Keyed like `POST runners`; `id` is the rest of the path. A handler's result is sent as JSON, unless it has answered. */
export type HostRoutes = Record<
  string,
  (id: string, request: IncomingMessage, response: ServerResponse) => Promise<unknown>
>;

/** Serves the Worker's two local seams, runners and guests, on a loopback port of its own. */
export class Host {
  readonly secret = randomId();
  readonly #routes: HostRoutes;
  readonly #leasePath = `/leases/${randomId()}`;
  readonly #leases = new Set<Promise<unknown>>();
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

  constructor(routes: HostRoutes) {
    this.#routes = routes;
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
    const route = this.#routes[`${request.method} ${resource}`];
    if (!route) return void response.writeHead(404).end();
    const reply = await route(id, request, response);
    response.end(response.headersSent ? undefined : JSON.stringify(reply ?? null));
  }
}
