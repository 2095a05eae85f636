import { afterAll, expect, test, vi } from 'vitest';
import { NO_CAPACITY } from '#runs/container-protocol.ts';
import { RunnerContainer } from '#worker/container.ts';

// The wait is two minutes long, so this runs outside workerd, on a clock of its own.
vi.mock('cloudflare:workers', () => ({
  DurableObject: function (this: object, ctx: object) {
    Object.assign(this, { ctx });
  },
}));
vi.useFakeTimers({ toFake: ['Date'] });
vi.stubGlobal('scheduler', { wait: async (ms: number) => void vi.setSystemTime(Date.now() + ms) });
afterAll(() => void vi.useRealTimers().unstubAllGlobals());

test('a container that is slow to listen is given up, and the referee is told to wait for another', async () => {
  const container = {
    running: false,
    start: () => void (container.running = true),
    destroy: async () => void (container.running = false),
    monitor: () => new Promise(() => {}),
    interceptOutboundHttp: async () => {},
    getTcpPort: () => ({ fetch: () => Promise.reject(new Error('The container is not listening')) }),
  };
  const storage = { setAlarm: async () => {}, deleteAll: async () => {} };
  const ctx = { container, storage, exports: { ContainerEgress: () => ({}) } };
  const response = await new RunnerContainer(ctx as never, {} as Env).fetch(new Request('http://container/'));
  expect([response.status, await response.text(), container.running]).toEqual([
    NO_CAPACITY,
    expect.stringContaining('not listening after 120 seconds'),
    false,
  ]);
});
