import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The global set-up of both Vitest and Playwright. */
export default function setup() {
  const root = (process.env.MOLT_TEST_TMP = mkdtempSync(join(tmpdir(), 'mt-')));
  return () => rmSync(root, { recursive: true, force: true, maxRetries: 3 });
}
