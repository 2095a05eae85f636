import { build, type BuildOptions } from 'esbuild';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { guestConfig, sqlConfig } from '#local/guests/config.ts';
import { built, ROOT } from '#local/paths.ts';

const shared: BuildOptions = {
  absWorkingDir: ROOT,
  bundle: true,
  format: 'esm',
  target: 'es2024',
  // The project's tsconfig extends one that exists only once the pages have been built.
  tsconfigRaw: {},
  logLevel: 'warning',
};

const forWorkerd: BuildOptions = {
  ...shared,
  minify: true,
  conditions: ['workerd', 'worker'],
  external: ['cloudflare:*', 'node:*'],
};

const forNode: BuildOptions = {
  ...shared,
  platform: 'node',
  // Bundled CommonJS packages require Node's built-in modules.
  banner: {
    js: "import { createRequire as $require } from 'node:module'; const require = $require(import.meta.url);",
  },
  // Its default build hides its own modules from bundlers.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  external: ['esbuild', 'miniflare', 'workerd', 'bufferutil', 'utf-8-validate'],
};

/** One plain script that needs only Node's own modules, which is what a start-up snapshot is made from. */
export const forRunners: BuildOptions = {
  ...forNode,
  alias: { openai: './container/agents/pi/chat-client.ts' },
  supported: { 'dynamic-import': false },
  format: 'iife',
  minify: true,
  banner: { js: "'use strict'; var require = process.getBuiltinModule;" },
  define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
};

/** In the order in which they depend on each other. */
export const TARGETS: Record<string, () => Promise<unknown>> = {
  async guest() {
    mkdirSync(built('built'), { recursive: true });
    for (const [name, entry] of Object.entries({ isolate: 'index', 'step-isolate': 'step' })) {
      const isolate = await build({
        ...forWorkerd,
        entryPoints: [`src/sandbox/isolate/${entry}.ts`],
        alias: { 'guest:programs': './programs.js' },
        external: ['cloudflare:*', './programs.js'],
        write: false,
      });
      writeFileSync(
        built('built', `${name}.js`),
        `export default ${JSON.stringify(isolate.outputFiles[0]?.text)};\n`,
      );
    }
    await build({
      ...forWorkerd,
      entryPoints: ['src/sandbox/guest-worker.ts'],
      outfile: built('guest', 'guest.js'),
    });
    writeFileSync(built('guest', 'guest.capnp'), guestConfig());
    await build({
      ...forWorkerd,
      entryPoints: ['src/code/sql-worker.ts'],
      outfile: built('guest', 'sql.js'),
    });
    writeFileSync(built('guest', 'sql.capnp'), sqlConfig());
  },
  runner: () =>
    build({
      ...forRunners,
      entryPoints: { runner: 'container/main.ts' },
      outdir: built(),
    }),
  async pages() {
    const vite = await import('vite');
    const builder = await vite.createBuilder({ root: ROOT, logLevel: 'warn' });
    // SvelteKit ends by advising `npm run preview`, which Molt does not have.
    const { log } = console;
    console.log = () => {};
    await builder.buildApp().finally(() => (console.log = log));
  },
  worker: () =>
    build({
      ...forWorkerd,
      entryPoints: ['src/worker/index.ts'],
      outfile: built('worker', 'worker.js'),
      // Papa Parse imports it without the prefix.
      alias: { stream: 'node:stream' },
    }),
  async client() {
    await build({
      ...shared,
      entryPoints: ['src/client/index.ts', 'src/client/effect.ts'],
      outdir: built('client'),
      external: ['effect'],
    });
    await (await import('./client-types.ts')).emitClientTypes();
  },
  async cli() {
    rmSync(built('bin'), { recursive: true, force: true });
    await build({
      ...forNode,
      entryPoints: { molt: 'src/cli/index.ts' },
      outdir: built('bin'),
      splitting: true,
    });
  },
};
