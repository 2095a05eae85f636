import { fingerprint, markBuilt } from './freshness.ts';
import { TARGETS } from './targets.ts';

// `node scripts/build.ts [target…]` builds into dist/. With no target it builds them all.

process.env.WRANGLER_SEND_METRICS = 'false';
const wanted = process.argv.slice(2);
const inputs = fingerprint();
for (const [name, build] of Object.entries(TARGETS))
  if (wanted.length === 0 || wanted.includes(name)) await build();
if (wanted.length === 0) markBuilt(inputs);
