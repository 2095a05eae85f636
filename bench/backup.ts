import assert from 'node:assert/strict';
import { join } from 'node:path';
import { openDatabase } from '../tests/support/history.ts';
import { tempFolder } from '../tests/support/molt.ts';
import type { Benchmark } from './support/bench.ts';
import { installMolt, runCommand } from './support/commands.ts';
import { historyFolder } from './support/history.ts';
import { figure } from './support/table.ts';
import { inTurn, timed } from './support/timing.ts';

export const backup: Benchmark = {
  about: '`molt backup` and `molt restore`, with 100 and 20,000 receipts',
  async *run(bench) {
    const molt = installMolt();
    for (const size of [100, bench.scaled(20_000)]) {
      const [source, files] = [await historyFolder(bench, size), tempFolder()];
      const time = (command: string, round: number, cwd: string): Promise<number> =>
        timed(() => runCommand('node', [molt, command, join(files, `${round}.tar.gz`)], { cwd }));
      const [backups, restores] = await inTurn(
        { samples: bench.samples(3), warmUps: 0 },
        (round) => time('backup', round, source),
        async (round) => {
          const cwd = tempFolder();
          const ms = await time('restore', round, cwd);
          const db = openDatabase(cwd);
          assert.equal(db.prepare('SELECT count(*) AS runs FROM runs').get()?.runs, size + 1);
          db.close();
          return ms;
        },
      );
      yield { name: `Backup of ${figure(size)} receipts`, unit: 'ms', samples: backups };
      yield { name: `Restore of ${figure(size)} receipts`, unit: 'ms', samples: restores };
    }
  },
};
