import { appendFile, mkdtemp } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { Exit } from '#core/protocol/operations.ts';
import { openNest } from './nest.ts';
import { run, type ProcessOptions } from './processes.ts';
import { installVerify, type VerifyParts } from './verify-command.ts';

/** Where an agent's commands run: apart from the runner, in its starting folder, with `molt-verify`. */
export interface AgentShell {
  run(program: string, args: string[], options: Omit<ProcessOptions, 'dir'>): Promise<Exit>;
  /** Ends all that the agent has started. */
  close(): Promise<void>;
}

export async function openShell(root: string, parts: VerifyParts): Promise<AgentShell> {
  const { work } = parts.setup;
  const dir = join(root, work.type === 'repository' ? work.dir : '.');
  const bin = await mkdtemp(join(tmpdir(), 'molt-'));
  const PATH = [bin, process.env.PATH].join(delimiter);
  const [nest, stopVerify] = await Promise.all([
    openNest(),
    installVerify(bin, root, parts),
    // Some agents run their commands in a login shell, whose profile starts PATH afresh.
    appendFile(join(homedir(), '.bash_profile'), `\nPATH=$MOLT_PATH\n`),
  ]);
  return {
    run(program, args, options) {
      // Entering the nest leaves the working folder behind.
      const [first = '', ...rest] = [
        ...nest.prefix,
        '/bin/sh',
        '-c',
        'cd "$0" && exec "$@"',
        dir,
        program,
        ...args,
      ];
      return run(first, rest, { ...options, env: { PATH, MOLT_PATH: PATH, ...options.env } });
    },
    close: () => (stopVerify(), nest.close()),
  };
}
