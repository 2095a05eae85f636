import { WorkerEntrypoint } from 'cloudflare:workers';
import { HOST_REFUSAL, isAllowed } from '#core/platform/hosts.ts';
import { PROXY_URL } from '#runs/container-protocol.ts';
import { serveModelProxy } from './model-proxy.ts';

export interface Reach {
  hosts: string[];
  model: boolean;
}

/** A container's one way out: to its hosts, and to the model proxy but nothing else of the app. */
export class ContainerEgress extends WorkerEntrypoint<Env, Reach> {
  override async fetch(request: Request): Promise<Response> {
    const { hosts, model } = this.ctx.props;
    const url = new URL(request.url);
    if (model && url.href.startsWith(`${PROXY_URL}/`)) return serveModelProxy(request, this.env, this.ctx);
    if (!isAllowed(hosts, url)) return new Response(HOST_REFUSAL, { status: 403 });
    // The container follows a redirect itself, so that it is checked too.
    return fetch(request, { redirect: 'manual' });
  }
}
