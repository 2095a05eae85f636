import assert from 'node:assert/strict';
import { request, type Connection } from '#client/http.ts';
import type { RunResult } from '#core/code-result.ts';
import type { HealReceipt } from '#core/receipt.ts';
import type { RunRequest } from '#core/run-request.ts';
import { atOnce } from './timing.ts';

// Runs over HTTP, each with its answer checked. The code runs work on Lab too.

export function assertHealed({ verdict, message }: Pick<HealReceipt, 'verdict' | 'message'>): void {
  assert.equal(verdict, 'HEALED', `The run ended ${verdict}: ${message}`);
}

export const runHeal = (server: Connection, run: RunRequest): Promise<HealReceipt> =>
  request(server, 'POST', '/api/runs?wait=1', run);

export async function heal(server: Connection, run: RunRequest): Promise<HealReceipt> {
  const receipt = await runHeal(server, run);
  assertHealed(receipt);
  return receipt;
}

export function assertResult(reply: unknown, expected: unknown): void {
  const { ok, result } = reply as RunResult & { result?: unknown };
  assert.ok(ok, JSON.stringify(reply));
  assert.deepEqual(result, expected);
}

let counter = Date.now() * 1_000;

/** A number that no earlier body has held, even in another process, so that no server can reuse an isolate. */
export const unseen = (): number => counter++;

export async function runBody(server: Connection): Promise<void> {
  const n = unseen();
  const body = `return [1, 2, 3].map((item) => item + ${n});`;
  assertResult(await request(server, 'POST', '/run', { body }), [n + 1, n + 2, n + 3]);
}

export const WIDTH = 50;

export const runBodies = (server: Connection, count: number): Promise<void> =>
  atOnce(count, WIDTH, () => runBody(server));
