import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** A process namespace inside the runner's own. What runs in it cannot name the runner, so cannot signal or limit it. */
export interface Nest {
  /** The start of a command line that runs in it. */
  prefix: string[];
  /** Ends every process in it. */
  close(): Promise<void>;
}

const NAMESPACES = ['--map-current-user', '--mount', '--pid', '--fork', '--kill-child'];
/** The nest's first process, which collects orphans. */
const HOLDER = ['bash', '-c', 'echo; read -r'];

async function tryNest(flags: string[]): Promise<Nest | null> {
  const holder = spawn('unshare', [...NAMESPACES, ...flags, ...HOLDER], {
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const gone = new Promise<void>((resolve) => holder.on('error', () => {}).once('close', () => resolve()));
  if (!(await Promise.race([once(holder.stdout, 'data'), gone]))) return null;
  const own = `/proc/${holder.pid}/ns`;
  const entries = [`--user=${own}/user`, `--mount=${own}/mnt`, `--pid=${own}/pid_for_children`];
  return {
    prefix: ['nsenter', '--preserve-credentials', ...entries],
    close: () => (holder.kill('SIGKILL'), gone),
  };
}

/**
 * The kernel refuses a second /proc where parts of the first are covered, as they are when Molt runs as
 * root. Where it refuses the nest too, the runner still takes no signal, being its sandbox's first process.
 */
export async function openNest(): Promise<Nest> {
  return (await tryNest(['--mount-proc'])) ?? (await tryNest([])) ?? { prefix: [], close: async () => {} };
}
