import { Miniflare } from 'miniflare';
import { readFileSync } from 'node:fs';
import { COMPATIBILITY_FLAGS, SHARED_BINDINGS } from '#core/bindings.ts';
import { COMPATIBILITY_DATE } from '#core/platform.ts';
import { mapFields } from '#core/value.ts';
import { built } from './paths.ts';

const NAME = 'molt';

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
    // It would write to the home folder, and open a debugging port to the Worker for other programs.
    enableDevRegistry: false,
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
          compatibilityFlags: COMPATIBILITY_FLAGS,
          manifest: {
            mainModule: 'worker.js',
            modulesRoot: built('worker'),
            modules: { 'worker.js': { type: 'esm', contents } },
          },
          exports: Object.fromEntries(
            Object.values(SHARED_BINDINGS).flatMap((binding) =>
              'className' in binding
                ? [[binding.className, { type: 'durable-object', storage: 'sqlite' }]]
                : [],
            ),
          ),
          assets: { directory: built('assets'), hasUserWorker: true },
          env: {
            ...mapFields(variables, (value) => ({ type: 'text', value }) as const),
            ...mapFields(SHARED_BINDINGS, (binding) => {
              if (binding.type === 'r2') return { type: binding.type, name: binding.id };
              if (binding.type !== 'durable-object') return binding;
              return { type: binding.type, worker: NAME, exportName: binding.className };
            }),
          },
        },
        // Miniflare's own port serves stored objects to anyone, so users get a socket straight to the Worker.
        dev: { unsafeDirectSockets: [{ host, port }] },
      },
    ],
  });
}
