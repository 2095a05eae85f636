import { setTimeout as sleep } from 'node:timers/promises';
import { clip } from '#core/text/describe.ts';
import { Halt } from '#core/receipt/verdict.ts';
import type { RunnerContainer } from '#worker/container.ts';
import {
  NO_CAPACITY,
  ORDER_HEADER,
  PROXY_URL,
  RENEW_MS,
  STILL_WANTED,
  type RunnerOrder,
} from './container-protocol.ts';
import type { RunnerConnection, Runners } from './run.ts';
import { runnerLost } from './runner.ts';

type Containers = DurableObjectNamespace<RunnerContainer>;

/** After a first deploy, Cloudflare takes some minutes to have containers ready. */
const CAPACITY_WAIT_MS = 600_000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 10_000;

/** Runners on Cloudflare, each in a new container. `signal` gives up on those that are still starting. */
export function containerRunners(heal: Containers, task: Containers, signal?: AbortSignal): Runners {
  return {
    // A deploy puts the image's registries into MOLT_SANDBOX_HOSTS.
    taskSupport: async () => ({ problem: null, registries: [] }),
    async start(request) {
      if (request?.folders.length)
        throw new Halt(
          'repo_unavailable',
          "Molt on Cloudflare has no disk with repositories on it. Use the repository's https:// address.",
        );
      const order = request && { role: request.role, hosts: request.hosts };
      let problem = '';
      const until = Date.now() + CAPACITY_WAIT_MS;
      for (let pause = FIRST_PAUSE_MS; Date.now() < until; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
        const connection = await connect(order ? task : heal, order, signal);
        if (typeof connection !== 'string') return connection;
        problem = connection;
        await sleep(pause, undefined, { signal });
      }
      throw runnerLost(
        `Cloudflare had no container for it in ${CAPACITY_WAIT_MS / 60_000} minutes (${clip(problem, 300)}). See Containers in its dashboard, or lower MOLT_CONCURRENCY.`,
      );
    },
  };
}

/** Resolves to the cause, as text, when there is no container yet. */
async function connect(
  containers: Containers,
  order?: RunnerOrder,
  signal?: AbortSignal,
): Promise<RunnerConnection | string> {
  signal?.throwIfAborted();
  const id = containers.newUniqueId();
  // A stub that has once failed stays broken, so each call gets its own.
  const end = (): Promise<boolean> => containers.get(id).destroy();
  const giveUp = (): void => void end().catch(() => {});
  const headers = {
    upgrade: 'websocket',
    ...(order && { [ORDER_HEADER]: encodeURIComponent(JSON.stringify(order)) }),
  };

  signal?.addEventListener('abort', giveUp);
  const response = await containers
    .get(id)
    .fetch('http://container/', { headers })
    .finally(() => signal?.removeEventListener('abort', giveUp));
  const socket = response.webSocket;
  if (!socket) {
    const problem = await response.text();
    if (response.status === NO_CAPACITY) return problem;
    throw new Error(`The runner did not start: ${problem}`);
  }

  socket.accept();
  const renewal = setInterval(
    () => socket.readyState === WebSocket.OPEN && socket.send(STILL_WANTED),
    RENEW_MS,
  );
  return {
    socket,
    proxyUrl: PROXY_URL,
    async destroy() {
      clearInterval(renewal);
      if (!(await end())) throw new Error('Cloudflare stopped the container.');
    },
  };
}
