// Every entry point starts here. It is plain JavaScript, since it must run on a Node that is too old for the rest.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { constants, homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const ROOT = join(dirname(fileURLToPath(import.meta.url)), '..');
const NEEDED = [22, 19];

function fail(message) {
  console.error(`molt: ${message}`);
  process.exit(2);
}

/** Set-up talks on standard error, which leaves standard output to the command. */
function succeeds(command, args) {
  return (
    spawnSync(command, args, {
      cwd: ROOT,
      env: { ...process.env, MOLT_SETTING_UP: '1' },
      stdio: ['ignore', 2, 2],
    }).status === 0
  );
}

function isCurrentNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  return major > NEEDED[0] || (major === NEEDED[0] && minor >= NEEDED[1]);
}

function fetchNode() {
  const prefix = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'molt', 'node-24');
  const node = join(prefix, 'bin', 'node');
  if (existsSync(node)) return node;
  const needed = `Node ${NEEDED.join('.')} or newer is needed, and this is ${process.versions.node}.`;
  if (spawnSync('micromamba', ['--version']).error) fail(`${needed} Get it from https://nodejs.org.`);
  console.error(`molt: ${needed} Getting Node 24 from conda-forge, into ${prefix}`);
  const install = [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    'nodejs=24',
  ];
  return succeeds('micromamba', install) ? node : fail(`${needed} micromamba could not install it.`);
}

/** Starts over on another Node, and stands in for it until it exits. */
function relaunch(node, args) {
  const child = spawn(node, [process.argv[1], ...args], {
    env: {
      ...process.env,
      PATH: [dirname(node), process.env.PATH ?? '/usr/bin:/bin'].join(delimiter),
      MOLT_RELAUNCHED: '1',
    },
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}

/** The relaunched process ends with the one that stands in for it, however that one ends. */
function followLauncher() {
  delete process.env.MOLT_RELAUNCHED;
  process.on('disconnect', () => process.kill(process.pid, 'SIGTERM'));
  process.channel?.unref();
}

const modified = (...path) => statSync(join(ROOT, ...path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Installs and builds whatever is stale. Commands that start together take turns. */
async function prepareCheckout() {
  const { isStale, whileBuilding } = await import('../scripts/freshness.ts');
  const installed = () => modified('node_modules', '.package-lock.json') >= modified('package-lock.json');
  if (installed() && !isStale()) return;
  whileBuilding(() => {
    if (!installed()) {
      console.error('molt: Installing packages…');
      const npm = existsSync(join(ROOT, 'node_modules')) ? 'install' : 'ci';
      if (!succeeds('npm', [npm, '--include=dev', '--no-audit', '--no-fund', '--loglevel=error']))
        fail('npm could not install the packages.');
    }
    if (isStale()) {
      console.error('molt: Building…');
      if (!succeeds(process.execPath, ['scripts/build.ts'])) fail('The build failed.');
    }
  });
}

/** Runs `entry`, if there is one, on a current Node and a fresh build. `args` are those that this process was started with. */
export async function launch(entry, args = process.argv.slice(2)) {
  if (!isCurrentNode()) return relaunch(fetchNode(), args);
  if (process.env.MOLT_RELAUNCHED) followLauncher();
  // An installed package has no sources, and comes built.
  if (existsSync(join(ROOT, 'scripts', 'build.ts'))) await prepareCheckout();
  if (entry) await import(pathToFileURL(join(ROOT, entry)).href);
}
