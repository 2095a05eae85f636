import type { RunnerRequest } from '#core/protocol/runner-lease.ts';

// A referee opens a WebSocket to a new container's Durable Object, which starts the container.

/** The header of that request. It is left out for a heal run's runner. */
export const ORDER_HEADER = 'molt-runner';
export type RunnerOrder = Pick<RunnerRequest, 'role' | 'hosts'>;

/** The reply when Cloudflare has no container to give at the moment, or one that is slow to start. */
export const NO_CAPACITY = 503;

/** The referee sends this frame, which is not passed on, for as long as it wants the runner. */
export const STILL_WANTED = '';
export const RENEW_MS = 15_000;

/** No such host exists: the container's requests to it are handed to this Worker. */
export const PROXY_URL = 'http://molt.internal/ai/v1';
