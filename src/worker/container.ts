import { DurableObject } from 'cloudflare:workers';
import { messageOf } from '#core/errors.ts';
import { randomId } from '#core/random.ts';
import {
  NO_CAPACITY,
  ORDER_HEADER,
  PROXY_URL,
  RENEW_MS,
  STILL_WANTED,
  type RunnerOrder,
} from '#runs/container-protocol.ts';
import type { Reach } from './container-egress.ts';

/** As in container/Dockerfile. */
const PORT = 8080;
const POLL_MS = 100;
const PING_MS = 5_000;
const START_MS = 120_000;
/** A container whose referee has been silent for this long is destroyed. */
const LEASE_MS = 8 * RENEW_MS;
/** How long after its socket closes a container may take to say why it stopped. */
const LAST_WORDS_MS = 2_000;

// The runtime tells why a container stopped only in words.
const FULL = /no container instance|too many containers|maximum number of running container/i;
const TAKEN_AWAY = /runtime signalled the container to exit|network connection lost/i;

/** The container runs, but has not come to listen. A first one may still be fetching its image. */
class SlowStart extends Error {}

/**
 * One runner's container, used once and with the internet off. The referee's socket passes through
 * here, so the container ends with that socket whatever the code inside it does.
 */
export class RunnerContainer extends DurableObject<Env> {
  readonly #container = this.ctx.container as Container;
  /** Resolves to why the container stopped. Null in an object that has been restarted. */
  #stopped: Promise<string> | null = null;
  #ending: Promise<void> | null = null;
  #takenAway = false;
  #wantedUntil = 0;

  override async fetch(request: Request): Promise<Response> {
    const header = request.headers.get(ORDER_HEADER);
    this.#wantedUntil = Date.now() + START_MS + LEASE_MS;
    await this.ctx.storage.setAlarm(Date.now() + RENEW_MS);
    try {
      const runner = await this.#start(header ? JSON.parse(decodeURIComponent(header)) : null);
      return new Response(null, { status: 101, webSocket: this.#relay(runner) });
    } catch (error) {
      await this.#end();
      const problem = messageOf(error);
      const mayPass = error instanceof SlowStart || FULL.test(problem);
      return new Response(problem, { status: mayPass ? NO_CAPACITY : 500 });
    }
  }

  /** False if Cloudflare had already taken the container or this object away, which is no fault of the runner. */
  async destroy(): Promise<boolean> {
    await this.#end();
    return this.#stopped !== null && !this.#takenAway;
  }

  /** Always due while the container runs, so that one outlives neither its referee nor a restart of this object. */
  override async alarm(): Promise<void> {
    if (Date.now() < this.#wantedUntil) return this.ctx.storage.setAlarm(Date.now() + RENEW_MS);
    this.#takenAway ||= !this.#ending;
    await this.#end();
  }

  async #start(order: RunnerOrder | null): Promise<WebSocket> {
    const secret = randomId();
    await this.#intercept(order);
    if (this.#ending) throw new Error('It is no longer wanted.');
    this.#container.start({
      enableInternet: false,
      env: { RUNNER_SECRET: secret, ...(order && { RUNNER_ROLE: order.role }) },
    });
    this.#stopped = this.#container.monitor().then(() => 'The container exited.', messageOf);

    const port = this.#container.getTcpPort(PORT);
    await this.#untilListening(port);
    await this.#container.setInactivityTimeout(LEASE_MS);
    const { webSocket } = await port.fetch('http://runner/', {
      headers: { upgrade: 'websocket', authorization: `Bearer ${secret}` },
    });
    if (!webSocket) throw new Error('The runner refused the connection.');
    return webSocket;
  }

  async #intercept(order: RunnerOrder | null): Promise<void> {
    const { ContainerEgress } = this.ctx.exports as unknown as {
      ContainerEgress(options: { props: Reach }): Fetcher;
    };
    const egress = ContainerEgress({
      props: { hosts: order?.hosts ?? [], model: !order || order.role === 'agent' },
    });
    if (!order) return this.#container.interceptOutboundHttp(new URL(PROXY_URL).hostname, egress);
    await this.#container.interceptOutboundHttps('*', egress);
    await this.#container.interceptAllOutboundHttp(egress);
  }

  async #untilListening(port: Fetcher): Promise<void> {
    let problem = '';
    for (const until = Date.now() + START_MS; Date.now() < until; await scheduler.wait(POLL_MS)) {
      try {
        const health = await port.fetch('http://runner/health', { signal: AbortSignal.timeout(PING_MS) });
        return void (await health.text());
      } catch (error) {
        problem = messageOf(error);
      }
      if (!this.#container.running) throw new Error(`${await this.#stopped} (${problem})`);
    }
    throw new SlowStart(`It was not listening after ${START_MS / 1000} seconds (${problem}).`);
  }

  /** Returns the referee's end. */
  #relay(runner: WebSocket): WebSocket {
    const { 0: client, 1: referee } = new WebSocketPair();
    const pass = (to: WebSocket, data: unknown): void => {
      if (to.readyState === WebSocket.OPEN) to.send(typeof data === 'string' ? data : '(binary)');
    };
    const hangUp = async (): Promise<void> => {
      if (!this.#ending) {
        const cause = await Promise.race([this.#stopped, scheduler.wait(LAST_WORDS_MS)]);
        this.#takenAway ||= TAKEN_AWAY.test(cause ?? '');
      }
      if (referee.readyState === WebSocket.OPEN) referee.close(1000);
      await this.#end();
    };

    this.#wantedUntil = Date.now() + LEASE_MS;
    referee.addEventListener('message', ({ data }) => {
      this.#wantedUntil = Date.now() + LEASE_MS;
      if (data !== STILL_WANTED) pass(runner, data);
    });
    runner.addEventListener('message', ({ data }) => pass(referee, data));
    for (const type of ['close', 'error']) {
      runner.addEventListener(type, () => this.ctx.waitUntil(hangUp()));
      referee.addEventListener(type, () => this.ctx.waitUntil(this.#end()));
    }
    runner.accept();
    referee.accept();
    return client;
  }

  /** If this fails the alarm is still due, and tries again. */
  #end(): Promise<void> {
    this.#wantedUntil = 0;
    const end = async (): Promise<void> => {
      if (this.#container.running) await this.#container.destroy();
      await this.ctx.storage.deleteAll();
    };
    return (this.#ending = end());
  }
}

// Cloudflare ties one image to each class.
export class HealContainer extends RunnerContainer {}
export class TaskContainer extends RunnerContainer {}
