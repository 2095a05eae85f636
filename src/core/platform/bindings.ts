// The Worker's bindings, from which both the local server and alchemy.run.ts are configured.

export type Binding =
  | { type: 'durable-object'; className: string }
  /** `target` is the image's stage in container/Dockerfile. */
  | { type: 'container'; className: string; target: string; size: string }
  | { type: 'd1' | 'kv' | 'r2'; id: string }
  | { type: 'assets' }
  | { type: 'worker-loader' }
  | { type: 'ai' };

export const SHARED_BINDINGS = {
  DB: { type: 'd1', id: 'db' },
  RUN: { type: 'durable-object', className: 'RunObject' },
  QUEUE: { type: 'durable-object', className: 'Queue' },
  SUITE: { type: 'durable-object', className: 'SuiteObject' },
  HUB: { type: 'durable-object', className: 'HubObject' },
  ASSETS: { type: 'assets' },
  GUEST_KV: { type: 'kv', id: 'guest-kv' },
  GUEST_R2: { type: 'r2', id: 'guest-r2' },
} as const satisfies Partial<Record<keyof Env, Binding>>;

/** A local server has its Node host in place of the rest. Leaving out one of `Env`'s is a type error. */
export const CLOUDFLARE_BINDINGS = {
  ...SHARED_BINDINGS,
  GUEST_SQL: { type: 'durable-object', className: 'GuestSql' },
  LOADER: { type: 'worker-loader' },
  AI: { type: 'ai' },
  HEAL_RUNNER: { type: 'container', className: 'HealContainer', target: 'heal', size: 'basic' },
  TASK_RUNNER: { type: 'container', className: 'TaskContainer', target: 'task', size: 'standard-2' },
} as const satisfies Record<Exclude<keyof Env, `MOLT_${string}`>, Binding>;

export const COMPATIBILITY_FLAGS = ['nodejs_compat'];
