import type { RunnerLease } from '#core/protocol/runner-lease.ts';
import type { HostRoutes } from '../host.ts';
import type { RunnerProcesses } from './processes.ts';

export function runnerRoutes(runners: RunnerProcesses, proxyUrl: string): HostRoutes {
  return {
    'POST runners': async (): Promise<RunnerLease> => ({ ...(await runners.lease()), proxyUrl }),
    'DELETE runners': (id) => runners.destroy(id),
  };
}
