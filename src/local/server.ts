import type { Miniflare } from 'miniflare';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { createServer, isIPv6, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { messageOf, Refusal } from '#core/errors.ts';
import { pickSettings, readSettings } from '#core/settings/settings.ts';
import type { DataFolder, ServerCard } from './data/folder.ts';
import { GuestSqlProcess } from './guests/sql.ts';
import { GuestPool } from './guests/pool.ts';
import { guestRoutes } from './guests/routes.ts';
import { runnerRoutes } from './runners/routes.ts';
import { jailHost } from './runners/jail-routes.ts';
import { Host } from './host.ts';
import { joinHub } from './hub.ts';
import { endChildrenOnExit } from './end-children.ts';
import { appliedMigrations, migrate } from './data/migrate.ts';
import { scrubIfDue } from './data/scrub.ts';
import { recordSigner } from './data/signer.ts';
import { RunnerProcesses } from './runners/processes.ts';

export interface ServerOptions {
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** Where the settings come from. */
  environment: object;
  /** True when the server is only for the command that starts it. */
  temporary: boolean;
}

export interface LocalServer {
  card: ServerCard;
  app: Miniflare;
  /** Waits for commands that have joined a temporary server. */
  stop(): Promise<void>;
}

/** Null when another server has the data folder. */
export async function startServer(data: DataFolder, options: ServerOptions): Promise<LocalServer | null> {
  const { host: listenHost, environment, temporary } = options;
  readSettings(environment);
  const release = data.claim();
  if (!release) return null;

  // The host's garbage is short-lived, and would only fill a young generation of 50 MB.
  setFlagsFromString('--semi-space-growth-factor=1');
  const undo: (() => unknown)[] = [release];
  const stop = async (): Promise<void> => {
    // One step that fails must not keep the others' processes alive.
    const failures: unknown[] = [];
    for (const step of undo.splice(0).reverse())
      await Promise.resolve()
        .then(step)
        .catch((error) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  };
  try {
    appliedMigrations(data.statePath);
    const port = await freePort(listenHost, options.port);
    const scrub = (): void => scrubIfDue(data.statePath);
    // The last server may have been killed before it could.
    if (!temporary) scrub();
    const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[listenHost] ?? listenHost;
    const url = `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
    const scratch = mkdtempSync(join(realpathSync(tmpdir()), 'molt-'));
    undo.push(endChildrenOnExit(scratch), () => rmSync(scratch, { recursive: true, force: true }));
    const runners = new RunnerProcesses(scratch, !temporary);
    const guests = new GuestPool(scratch);
    const sql = new GuestSqlProcess(scratch, join(data.statePath, 'guest-sql'));
    const tasks = jailHost({ scratch, data, proxyUrl: `${url}/ai/v1`, environment });
    const migrated = Promise.withResolvers<undefined>();
    const host = new Host({
      'GET migrated': () => migrated.promise,
      ...tasks.routes,
      ...runnerRoutes(runners, `${url}/ai/v1`),
      ...guestRoutes(guests),
      ...sql.routes,
    });
    undo.push(() => Promise.all([host.close(), runners.close(), tasks.close(), guests.close(), sql.close()]));

    const { url: hostUrl, leaseUrl } = await host.listen();

    const secrets = data.secrets();
    const settings = pickSettings(environment);
    // A command that is run without the server's key says nothing about which key that is.
    if (!temporary || settings.MOLT_SIGNING_KEY)
      recordSigner(data.statePath, settings.MOLT_SIGNING_KEY ?? secrets.MOLT_SIGNING_KEY);
    // Loading Miniflare takes a while, which the first runner and guest process use to start.
    const { createApp } = await import('./app.ts');
    const app = createApp({
      scratch,
      host: listenHost,
      port,
      statePath: data.statePath,
      temporary,
      variables: {
        ...secrets,
        ...settings,
        MOLT_HOST_URL: hostUrl,
        MOLT_HOST_SECRET: host.secret,
        MOLT_LISTEN_HOST: listenHost,
      },
    });
    if (!temporary) {
      // On a signal, Miniflare ends workerd and then the process.
      process.on('exit', scrub);
      undo.push(() => process.off('exit', scrub), scrub);
    }
    // The Worker goes first, so that runs under way are interrupted and resume, and do not lose their runners.
    undo.push(() => app.dispose());
    await app.ready;
    await migrate(data.statePath, async () => (await app.getD1Database('DB')) as unknown as D1Database);
    migrated.resolve(undefined);

    if (!temporary) await joinHub(app);

    const card = {
      pid: process.pid,
      url,
      token: secrets.MOLT_LOCAL_TOKEN,
      leaseUrl: temporary ? leaseUrl : null,
    };
    data.publishCard(card);
    undo.push(() => host.unleased().then(() => data.withdrawCard()));
    return { card, app, stop };
  } catch (error) {
    await stop().catch(() => {});
    throw error;
  }
}

async function freePort(host: string, port: number): Promise<number> {
  const probe = createServer();
  try {
    await once(probe.listen(port, host), 'listening');
    return (probe.address() as AddressInfo).port;
  } catch (error) {
    const busy = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw new Refusal(
      busy
        ? `Port ${port} is in use. Stop what uses it, or choose another with --port.`
        : `Molt cannot listen on ${host} port ${port} (${messageOf(error)}). Check --host and --port.`,
    );
  } finally {
    probe.close();
  }
}
