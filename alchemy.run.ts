import alchemy from 'alchemy';
import * as cloudflare from 'alchemy/cloudflare';
import { join } from 'node:path';
import { CLOUDFLARE_BINDINGS, COMPATIBILITY_FLAGS, type Binding } from '#core/platform/bindings.ts';
import { COMPATIBILITY_DATE } from '#core/platform/compatibility.ts';
import { mapFields } from '#core/value/value.ts';
import { built, ROOT } from '#local/paths.ts';
import { readDeployment, sandboxHostsFor } from './scripts/deployment.ts';
import { migrateD1 } from './scripts/migrate-d1.ts';

// Molt on Cloudflare. `npm run deploy` builds the app and runs this; docs/operating.md explains it.

/** Only running containers are paid for. A run past this many waits for one. */
const MOST_CONTAINERS = 100;

export const deployment = await readDeployment();
const { name, password, settings } = deployment;
// Alchemy refuses to keep its state in a folder when CI is set. The docs say to keep that folder.
process.env.ALCHEMY_CI_STATE_STORE_CHECK = 'false';
const app = await alchemy(name, { stage: 'production', password, noTrack: true });

async function provision(binding: Binding): Promise<cloudflare.Binding> {
  // Stored data outlives `--destroy`.
  const kept = { delete: false };
  switch (binding.type) {
    case 'd1': {
      const database = await cloudflare.D1Database(binding.id, { name: `${name}-${binding.id}`, ...kept });
      await migrateD1(await cloudflare.createCloudflareApi(), database.id, join(ROOT, 'drizzle'));
      return database;
    }
    case 'kv':
      return cloudflare.KVNamespace(binding.id, { title: `${name}-${binding.id}`, ...kept });
    case 'r2':
      return cloudflare.R2Bucket(binding.id, { name: `${name}-${binding.id}`, ...kept });
    case 'durable-object':
      return cloudflare.DurableObjectNamespace(binding.className, {
        className: binding.className,
        sqlite: true,
      });
    case 'container':
      return cloudflare.Container(binding.target, {
        name: `${name}-${binding.target}`,
        className: binding.className,
        build: { context: ROOT, dockerfile: 'container/Dockerfile', target: binding.target },
        instanceType: binding.size,
        maxInstances: MOST_CONTAINERS,
        // The Worker changes at once, and should not meet older runners for long.
        rollout: { strategy: 'immediate' },
      });
    case 'assets':
      return cloudflare.Assets({ path: built('assets') });
    case 'worker-loader':
      return cloudflare.WorkerLoader();
    case 'ai':
      return cloudflare.Ai();
  }
}

const bindings: cloudflare.Bindings = mapFields(settings, (value) => alchemy.secret(value));
for (const [key, binding] of Object.entries(CLOUDFLARE_BINDINGS)) bindings[key] = await provision(binding);
const { image } = bindings.TASK_RUNNER as cloudflare.Container;
bindings.MOLT_SANDBOX_HOSTS = alchemy.secret(
  await sandboxHostsFor(image.imageRef, settings.MOLT_SANDBOX_HOSTS),
);

export const worker = await cloudflare.Worker('worker', {
  name,
  cwd: built('worker'),
  entrypoint: 'worker.js',
  noBundle: true,
  compatibilityDate: COMPATIBILITY_DATE,
  compatibilityFlags: COMPATIBILITY_FLAGS,
  bindings,
  // The defaults, 30 seconds and 10,000 requests, are less than a run within Molt's limits can need.
  limits: { cpu_ms: 300_000, subrequests: 1_000_000 },
  // A request's log line has its address, and a sign-in link's address is a secret.
  observability: { enabled: true, logs: { enabled: true, invocationLogs: false } },
  url: true,
});

await app.finalize();
