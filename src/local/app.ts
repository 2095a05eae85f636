import { Miniflare } from 'miniflare';
import { readFileSync } from 'node:fs';
import { COMPATIBILITY_DATE } from '#core/platform.ts';
import { mapFields } from '#core/value.ts';
import { built } from './paths.ts';

const NAME = 'molt';
const DURABLE_OBJECTS = { RUN: 'RunObject', QUEUE: 'Queue', SUITE: 'SuiteObject', HUB: 'HubObject' };

export interface AppOptions {
  host: string;
  port: number;
  statePath: string;
  variables: Record<string, string>;
  /** Logs only what goes wrong. */
  quiet: boolean;
}

/** Runs the built Worker in workerd. */
export function createApp({ host, port, statePath, variables, quiet }: AppOptions): Miniflare {
  const contents = readFileSync(built('worker', 'worker.js'), 'utf8');
  return new Miniflare({
    host: '127.0.0.1',
    cf: false,
    telemetry: { enabled: false },
    resourcePersistencePath: statePath,
    // Standard output belongs to the command.
    handleStructuredLogs: ({ level, message }) => {
      if (!quiet || level !== 'info') console.error(message);
    },
    workers: [
      {
        config: {
          name: NAME,
          compatibilityDate: COMPATIBILITY_DATE,
          compatibilityFlags: ['nodejs_compat'],
          manifest: {
            mainModule: 'worker.js',
            modulesRoot: built('worker'),
            modules: { 'worker.js': { type: 'esm', contents } },
          },
          exports: Object.fromEntries(
            Object.values(DURABLE_OBJECTS).map((name) => [
              name,
              { type: 'durable-object', storage: 'sqlite' },
            ]),
          ),
          assets: { directory: built('assets'), hasUserWorker: true },
          env: {
            ...mapFields(variables, (value) => ({ type: 'text', value }) as const),
            ...mapFields(
              DURABLE_OBJECTS,
              (exportName) => ({ type: 'durable-object', worker: NAME, exportName }) as const,
            ),
            DB: { type: 'd1', id: 'db' },
            GUEST_KV: { type: 'kv', id: 'guest-kv' },
            GUEST_R2: { type: 'r2', name: 'guest-r2' },
            ASSETS: { type: 'assets' },
          },
        },
        // Miniflare's own port serves stored objects to anyone, so users get a socket straight to the Worker.
        dev: { unsafeDirectSockets: [{ host, port }] },
      },
    ],
  });
}
