// Checks one large scenario, in a process whose heap the test has capped.
import { scenarioSchema } from '#core/scenario/scenario.ts';
import { GuestPool } from '#local/guests/pool.ts';
import type { GuestJob } from '#sandbox/types.ts';
import { checkScenario } from '#subjects/function/check/index.ts';

const range = (length: number) => Array.from({ length }, (_, at) => at);
const count = 'export const f = (all) => Object.keys(all).filter((key) => key.length >= 0).length';
const counted = (all: object) => ({ args: [all], expect: Object.keys(all).length });

const SCENARIOS: Record<string, () => object> = {
  fixture: () => ({ reference: count, fixtures: [counted(range(440_000)), counted([1, 2])] }),
  keys: () => ({
    reference: count,
    fixtures: [counted(Object.fromEntries(range(30_000).map((at) => [`k${at}`, 1]))), counted({ a: 1 })],
  }),
  reference: () => ({
    reference: `const TABLE = [${range(16_000)}];\nexport const f = (at) => TABLE[at] + 1`,
    fixtures: [{ args: [1], expect: 2 }],
  }),
};

const pool = new GuestPool();
let heaviestJob = 0;
function run(job: GuestJob) {
  heaviestJob = Math.max(heaviestJob, job.sources.length * JSON.stringify(job.calls).length);
  return pool.run(job);
}
const scenario = scenarioSchema.parse({ name: 'f', prompt: '-', ...SCENARIOS[process.argv[2]!]!() });
const { ok, mutants } = await checkScenario({ run }, scenario);
await pool.close();
console.log(JSON.stringify({ ok, scored: mutants.total, heaviestJob }));
