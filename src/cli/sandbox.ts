import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GuestPool } from '#local/guests/pool.ts';
import { endChildrenOnExit } from '#local/end-children.ts';
import type { Sandbox } from '#sandbox/types.ts';

/** The local sandbox without a server, for commands that only turn files into files. */
export async function withSandbox<T>(work: (sandbox: Sandbox) => Promise<T>): Promise<T> {
  const scratch = mkdtempSync(join(realpathSync(tmpdir()), 'molt-'));
  const stopWatching = endChildrenOnExit(scratch);
  const pool = new GuestPool(scratch);
  try {
    return await work(pool);
  } finally {
    await pool.close();
    rmSync(scratch, { recursive: true, force: true });
    await stopWatching();
  }
}
