import pRetry from 'p-retry';
import { clip } from '#core/text/describe.ts';
import { Halt } from '#core/receipt/verdict.ts';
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

type Containers = NonNullable<Env['HEAL_RUNNER' | 'TASK_RUNNER']>;

/** After a first deploy, Cloudflare takes some minutes to have containers ready. */
const CAPACITY_WAIT = { retries: Infinity, minTimeout: 250, maxTimeout: 10_000, maxRetryTime: 600_000 };

class NoContainer extends Error {}

/** Runners on Cloudflare, each in a new container. `signal` gives up on those that are still starting. */
export function containerRunners(heal: Containers, task: Containers, signal?: AbortSignal): Runners {
  return {
    // A deploy puts the image's registries into MOLT_SANDBOX_HOSTS.
    sandboxSupport: async () => ({ problem: null, registries: [] }),
    async start(request) {
      if (request?.folders.length)
        throw new Halt(
          'repo_unavailable',
          "Molt on Cloudflare has no disk with repositories on it. Use the repository's https:// address.",
        );
      const order = request && { role: request.role, hosts: request.hosts };
      return pRetry(() => connect(order ? task : heal, order, signal), {
        ...CAPACITY_WAIT,
        signal,
        shouldRetry: ({ error }) => error instanceof NoContainer,
      }).catch((error) => {
        if (!(error instanceof NoContainer)) throw error;
        throw runnerLost(
          `Cloudflare had no container for it in ${CAPACITY_WAIT.maxRetryTime / 60_000} minutes (${clip(error.message, 300)}). See Containers in its dashboard, or lower MOLT_CONCURRENCY.`,
        );
      });
    },
  };
}

async function connect(
  containers: Containers,
  order?: RunnerOrder,
  signal?: AbortSignal,
): Promise<RunnerConnection> {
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
    if (response.status === NO_CAPACITY) throw new NoContainer(problem);
    throw new Error(`The runner did not start: ${problem}`);
  }

  signal?.throwIfAborted();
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
