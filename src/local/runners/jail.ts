import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline, type Duplex } from 'node:stream';
import { promisify } from 'node:util';
import { randomId } from '#core/random.ts';
import type { RunnerLease, RunnerRequest } from '#core/protocol/runner-lease.ts';
import { stderrTail } from '../stderr-tail.ts';
import { egressServer } from './egress.ts';
import { findProgram, type jailView } from './jail-view.ts';
import { built } from '../paths.ts';

/** On the sandbox's own loopback interface, so it is the same in all of them. */
const EGRESS_PORT = 47_777;
const EGRESS_URL = `http://127.0.0.1:${EGRESS_PORT}`;
const HOME = '/home/molt';
const ISOLATION = [
  ...['--unshare-all', '--unshare-user', '--uid', '1000', '--gid', '1000', '--hostname', 'molt'],
  ...['--cap-drop', 'ALL', '--die-with-parent', '--new-session', '--proc', '/proc', '--dev', '/dev'],
];
const FILES = {
  passwd: `molt:x:1000:1000::${HOME}:/bin/bash\n`,
  group: 'molt:x:1000:\n',
  hosts: '127.0.0.1 localhost molt\n::1 localhost\n',
  // A local remote may belong to another user, and a sandbox has only the one.
  gitconfig: '[safe]\n\tdirectory = *\n',
};

const execute = promisify(execFile);

export interface JailOptions {
  scratch: string;
  view: ReturnType<typeof jailView>;
  proxyUrl: string;
}

export interface Jail {
  lease: Promise<RunnerLease>;
  destroy(): Promise<void>;
}

/** Why this machine cannot make a sandbox, or null when it can. */
export async function jailProblem({ mounts }: JailOptions['view']): Promise<string | null> {
  const needs = 'Repository tasks, and agents that are programs, run shell commands, so they need a sandbox';
  if (process.platform !== 'linux')
    return `${needs}, which Molt has only on Linux. Run Molt in a Linux virtual machine, or under WSL 2.`;
  const bwrap = findProgram('bwrap');
  if (!bwrap)
    return `${needs}. Install it with \`sudo apt-get install bubblewrap\` (or dnf, or pacman), then try again.`;
  return execute(bwrap, [...ISOLATION, ...mounts, process.execPath, '--version'], { env: {} }).then(
    () => null,
    ({ stderr }: { stderr: string }) =>
      `${needs}, and bubblewrap could not make one (${stderr.trim()}). Allow it to create user namespaces, in AppArmor or in the container that Molt runs in.`,
  );
}

function environmentOf({ role }: RunnerRequest): Record<string, string> {
  // Tests talk to servers of their own. The publisher starts none, and its remote may be on the host's loopback.
  const network = {
    http_proxy: EGRESS_URL,
    https_proxy: EGRESS_URL,
    no_proxy: role === 'publisher' ? '' : 'localhost,127.0.0.1,::1',
  };
  const upperCase = Object.entries(network).map(([name, value]) => [name.toUpperCase(), value]);
  const quiet = { CI: 'true', NO_COLOR: '1', DO_NOT_TRACK: '1', npm_config_update_notifier: 'false' };
  return { ...network, ...Object.fromEntries(upperCase), ...quiet, HOME, USER: 'molt', LANG: 'C.UTF-8' };
}

/** Starts a runner under bubblewrap, with its own files, processes and network. */
export function startJail(request: RunnerRequest, { scratch, view, proxyUrl }: JailOptions): Jail {
  const [id, secret] = [randomId(), randomId()];
  const folder = mkdtempSync(join(scratch, 'jail-'));
  const own = (name: string): string => join(folder, name);
  const writable = Object.entries({ tmp: '/tmp', home: HOME, workspace: '/workspace' });
  for (const [name] of writable) mkdirSync(own(name));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(own(name), text);
  const egress = egressServer(request.hosts, request.role === 'agent' ? proxyUrl : null).listen(
    own('egress'),
  );

  const child = spawn(
    findProgram('bwrap') ?? 'bwrap',
    [
      ...ISOLATION,
      // The kernel then keeps from the runner any signal that is sent inside its sandbox.
      '--as-pid-1',
      ...writable.flatMap(([name, path]) => ['--bind', own(name), path]),
      ...view.mounts,
      ...Object.keys(FILES).flatMap((name) => ['--ro-bind', own(name), `/etc/${name}`]),
      ...request.folders.flatMap((path) => ['--bind-try', path, path]),
      ...['--ro-bind', own('egress'), '/molt/egress', '--ro-bind', built('runner.js'), '/molt/runner.mjs'],
      ...['--remount-ro', '/', '--chdir', '/workspace', process.execPath, '/molt/runner.mjs'],
      ...['--role', request.role, '--fd', '3', '--egress', `${EGRESS_PORT}:/molt/egress`],
      ...request.hosts.flatMap((host) =>
        /^(localhost|127\.0\.0\.1):\d{4,5}$/.test(host) ? ['--tunnel', host] : [],
      ),
    ],
    {
      env: { ...view.env, ...environmentOf(request), RUNNER_SECRET: secret },
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      // Out of reach of Ctrl-C, or the referee could see its runner die and end a run that should resume.
      detached: true,
    },
  );
  const [, stdout, stderr, channel] = child.stdio as unknown as [null, Duplex, Duplex, Duplex];
  const stderrText = stderrTail(stderr, child, egress, channel);

  // The sandbox has no address, so the referee's one connection is carried in.
  const door = createServer({ noDelay: true }, (referee) => {
    door.close();
    pipeline(referee, channel, referee, () => {});
  }).listen(0, '127.0.0.1');

  const gone = new Promise((resolve) => child.once('close', resolve)).then(async () => {
    door.close();
    egress.close().closeAllConnections();
    // Go leaves its module cache read-only.
    await execute('/bin/chmod', ['-R', 'u+rwX', folder]).catch(() => {});
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  });
  const failed = gone.then(() => Promise.reject(new Error(`The runner did not start: ${stderrText()}`)));
  const lease = Promise.race([Promise.all([once(stdout, 'data'), once(door, 'listening')]), failed]).then(
    () => ({
      id,
      secret,
      url: `http://127.0.0.1:${(door.address() as AddressInfo).port}/`,
      proxyUrl: `${EGRESS_URL}/ai/v1`,
    }),
  );
  return { lease, destroy: () => (child.kill('SIGKILL'), channel.destroy(), gone) };
}
