import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const SCRIPT = fileURLToPath(new URL('check-large.ts', import.meta.url));

// The heap's cap is one bound, and Vitest's time limit the other.
test.each(['fixture', 'keys', 'reference'])('a check of a large %s fits in a small heap', async (kind) => {
  const { stdout } = await promisify(execFile)(process.execPath, ['--max-old-space-size=160', SCRIPT, kind]);
  const { ok, scored, heaviestJob } = JSON.parse(stdout);
  expect(ok).toBe(true);
  expect(scored).toBeGreaterThan(0);
  expect(heaviestJob).toBeLessThan(8_000_000);
});
