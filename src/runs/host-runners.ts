import { RUNNER_START_MS, type RunnerLease, type SandboxSupport } from '#core/protocol/runner-lease.ts';
import type { HostClient } from './host-client.ts';
import type { Runners } from './run.ts';

export function hostRunners(host: HostClient): Runners {
  return {
    sandboxSupport: async () => (await host('GET', '/jails')).json<SandboxSupport>(),
    async start(request) {
      const path = request ? '/jails' : '/runners';
      const { id, url, secret, proxyUrl } = await (await host('POST', path, request)).json<RunnerLease>();
      const destroy = async (): Promise<void> => void (await host('DELETE', `${path}/${id}`));
      const frozen = setTimeout(() => destroy().catch(() => {}), RUNNER_START_MS);
      try {
        const { webSocket } = await fetch(url, {
          headers: { upgrade: 'websocket', authorization: `Bearer ${secret}` },
        });
        if (!webSocket) throw new Error('The runner refused the connection.');
        webSocket.accept();
        return { socket: webSocket, proxyUrl, destroy };
      } catch (error) {
        await destroy();
        throw error;
      } finally {
        clearTimeout(frozen);
      }
    },
  };
}
