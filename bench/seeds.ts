import { serve } from '../tests/support/molt.ts';

// node bench/seeds.ts NAME COUNT: the baseline agent on a bundled scenario, once for each seed from 1 to COUNT.

const [name = 'wordcount', count = '300'] = process.argv.slice(2);
const app = await serve();
const counts: Record<string, number> = {};
for (let seed = 1; seed <= Number(count); seed++) {
  const { verdict, reason, message, overfit } = await app.heal(name, { seed });
  const ending = reason ?? `${verdict} (${overfit?.status})`;
  counts[ending] = (counts[ending] ?? 0) + 1;
  if (reason) console.log(`seed ${seed}: ${message}`);
}
await app.stop();
console.log(counts);
