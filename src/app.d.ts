import type { Caller } from '#auth/gate.ts';
import type { HubObject } from '#tasks/hub/hub-object.ts';
import type { SuiteObject } from '#suite/suite-object.ts';
import type { GuestSql } from '#code/sql-object.ts';
import type { RunnerContainer } from '#worker/container.ts';
import type { Queue } from '#worker/queue.ts';
import type { RunObject } from '#worker/run-object.ts';

declare global {
  namespace App {
    interface Locals {
      caller: Caller | null;
    }
  }

  namespace Cloudflare {
    /** The Worker's bindings. Its settings are read through src/core/settings/settings.ts. */
    interface Env {
      DB: D1Database;
      RUN: DurableObjectNamespace<RunObject>;
      QUEUE: DurableObjectNamespace<Queue>;
      SUITE: DurableObjectNamespace<SuiteObject>;
      HUB: DurableObjectNamespace<HubObject>;
      ASSETS: Fetcher;
      /** What code runs may read, apart from Molt's own data. */
      GUEST_KV: KVNamespace;
      GUEST_R2: R2Bucket;
      /** On Cloudflare only. */
      GUEST_SQL?: DurableObjectNamespace<GuestSql>;
      LOADER?: WorkerLoader;
      AI?: Ai;
      HEAL_RUNNER?: DurableObjectNamespace<RunnerContainer>;
      TASK_RUNNER?: DurableObjectNamespace<RunnerContainer>;
      /** On a local server only: its Node host, the name that it listens on, and its commands' token. */
      MOLT_HOST_URL?: string;
      MOLT_HOST_SECRET?: string;
      MOLT_LISTEN_HOST?: string;
      MOLT_LOCAL_TOKEN?: string;
    }
  }

  type Env = Cloudflare.Env;
}
