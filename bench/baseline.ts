// Usage: node bench/baseline.ts humanevalpack-js.jsonl
// Runs the baseline agent in this process on each task, with every fixture visible. It measures
// the search alone: there is no runner, no hidden fixture and no overfit check.
import { readFileSync } from 'node:fs';
import { scenarioSchema } from '#core/scenario.ts';
import { givenFault } from '#heal/fault.ts';
import { importHumanEvalPack } from '#heal/import/humanevalpack.ts';
import { Verifier } from '#heal/verifier.ts';
import { GuestPool } from '#local/guests.ts';
import { baselineOn, measured } from '../tests/baseline/in-process.ts';

const [file] = process.argv.slice(2);
if (!file) {
  console.error('Usage: node bench/baseline.ts FILE, where FILE is the JavaScript JSONL of HumanEvalPack');
  process.exit(2);
}

const pool = new GuestPool();
try {
  const { scenarios, skipped } = await importHumanEvalPack(readFileSync(file, 'utf8'), pool);
  for (const { task, reason } of skipped) console.log(`${task} was not imported: ${reason}`);
  const times: number[] = [];
  let passed = 0;
  for (const scenario of scenarios.map((input) => scenarioSchema.parse(input))) {
    const { name, prompt, reference = '', fault } = scenario;
    if (typeof fault === 'string') continue;
    const verifier = new Verifier(pool, scenario, 1);
    const { all } = await measured(pool, scenario);
    const baseline = baselineOn(verifier, all, givenFault(reference, fault).source);
    const start = performance.now();
    const { end, detail } = await baseline.agent.turn(prompt, new AbortController().signal);
    const ms = Math.round(performance.now() - start);
    const ok = end === 'finished' && (await verifier.check(baseline.file ?? '', all)).failed.length === 0;
    times.push(ms);
    passed += Number(ok);
    console.log(`${name.padEnd(18)} ${ok ? 'pass' : 'FAIL'} ${String(ms).padStart(6)} ms  ${detail}`);
  }
  times.sort((a, b) => a - b);
  const at = (share: number): number | undefined => times[Math.ceil(share * times.length) - 1];
  const total = scenarios.length + skipped.length;
  console.log(`\nImported ${scenarios.length} of ${total} tasks.`);
  console.log(`Passed every fixture: ${passed} (${((100 * passed) / total).toFixed(1)}% of all tasks).`);
  console.log(`Search time: median ${at(0.5)} ms, 90th percentile ${at(0.9)} ms, longest ${at(1)} ms.`);
} finally {
  await pool.close();
}
