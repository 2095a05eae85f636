import type * as miniflare from 'miniflare';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { COMPATIBILITY_FLAGS, SHARED_BINDINGS } from '#core/platform/bindings.ts';
import { COMPATIBILITY_DATE } from '#core/platform/compatibility.ts';
import { mapFields } from '#core/value/value.ts';
import { built } from './paths.ts';

// To import it, Node would parse its 5 MB twice more: for its format, and for its exports.
const { Miniflare } = createRequire(import.meta.url)('miniflare') as typeof miniflare;

const NAME = 'molt';
/** V8 would let a busy server's heaps fill with hundreds of megabytes of garbage before it collects any. */
const SMALL_HEAPS = '--initial-old-space-size=8 --max-semi-space-size=4 --heap-growing-percent=30';
/** What workerd says when it is given any V8 flag. It then starts a few milliseconds later. */
const FLAGS_NOTICE = 'per-isolate bootstrap compile cache';

export interface AppOptions {
  host: string;
  port: number;
  statePath: string;
  variables: Record<string, string>;
  /** A folder that is removed even after `kill -9`. */
  scratch: string;
  /** Only for one command, so it logs only what goes wrong. */
  temporary: boolean;
}

/** Runs the built Worker in workerd. */
export function createApp({
  host,
  port,
  statePath,
  variables,
  scratch,
  temporary,
}: AppOptions): miniflare.Miniflare {
  const contents = readFileSync(built('worker', 'worker.js'), 'utf8');
  process.env.MINIFLARE_WORKERD_V8_FLAGS = temporary ? '' : SMALL_HEAPS;
  return withTmpdir(
    scratch,
    () =>
      new Miniflare({
        host: '127.0.0.1',
        cf: false,
        telemetry: { enabled: false },
        // It would write to the home folder, and open a debugging port to the Worker for other programs.
        enableDevRegistry: false,
        resourcePersistencePath: statePath,
        // Standard output belongs to the command.
        handleStructuredLogs: ({ level, message }) => {
          if (message.includes(FLAGS_NOTICE)) return;
          if (!temporary || level !== 'info') console.error(message);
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
            dev: { unsafeDirectSockets: [{ host, port, entrypoint: 'Direct' }] },
          },
        ],
      }),
  );
}

/** Miniflare picks its temporary folder as it is made. */
function withTmpdir<T>(folder: string, make: () => T): T {
  const usual = tmpdir();
  process.env.TMPDIR = folder;
  try {
    return make();
  } finally {
    process.env.TMPDIR = usual;
  }
}
