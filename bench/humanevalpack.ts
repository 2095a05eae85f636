import { readFileSync } from 'node:fs';
import { importHumanEvalPack } from '#heal/import/humanevalpack.ts';
import { GuestPool } from '#local/guests.ts';
import { serve } from '../tests/support/molt.ts';

// node bench/humanevalpack.ts FILE: the baseline agent on HumanEvalPack's bugs, through a real server.

const pool = new GuestPool();
const { scenarios, skipped } = await importHumanEvalPack(readFileSync(process.argv[2] ?? '', 'utf8'), pool);
await pool.close();
for (const { task, reason } of skipped) console.log(`not imported: ${task}: ${reason}`);

const app = await serve();
for (const [label, hidden] of [
  ['every fixture visible', false],
  ['every third hidden', undefined],
] as const) {
  const counts: Record<string, number> = {};
  const times: number[] = [];
  for (const scenario of scenarios) {
    const started = performance.now();
    const fixtures = scenario.fixtures.map((fixture) => ({ ...fixture, hidden }));
    const { verdict, reason, message } = await app.heal({ ...scenario, fixtures }, { seed: 1 });
    times.push(Math.round(performance.now() - started));
    counts[reason ?? verdict] = (counts[reason ?? verdict] ?? 0) + 1;
    if (verdict === 'ERROR') console.log(`${scenario.name}: ${message}`);
  }
  times.sort((a, b) => a - b);
  console.log(
    label,
    counts,
    `of ${scenarios.length}; median ${times[times.length >> 1]} ms, slowest ${times.at(-1)} ms`,
  );
}
await app.stop();
