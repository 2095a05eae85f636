import assert from 'node:assert/strict';
import { request, type Connection } from '#client/http.ts';
import type { RunResult } from '#core/code/result.ts';
import type { HealReceipt } from '#core/receipt/receipt.ts';
import type { RunRequest } from '#core/api/runs.ts';
import type { ScenarioCheck } from '#core/scenario/check.ts';
import { followSuite, startSuite } from '#suite/client.ts';
import type { Counts, SuiteReport } from '#suite/types.ts';
import type { Task } from './tasks.ts';
import { atOnce } from './timing.ts';

// Work over HTTP, each with its answer checked. The code runs work on Lab too.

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

export function assertAllHealed({ healed, failed, errors }: Counts, count: number): void {
  assert.deepEqual({ healed, failed, errors }, { healed: count, failed: 0, errors: 0 });
}

export async function runSuite(server: Connection, scenarios: Task[], seed: number): Promise<SuiteReport> {
  const id = await startSuite(server, { scenarios, seed });
  await followSuite(server, id, () => {});
  const report = await request<SuiteReport>(server, 'GET', `/api/suites/${id}`);
  assertAllHealed(report, scenarios.length);
  return report;
}

export function assertScored({ ok, problems, mutants }: ScenarioCheck): void {
  assert.ok(ok, JSON.stringify(problems));
  assert.ok(mutants.caught > 0 && mutants.caught <= mutants.total, `${mutants.caught} mutants were caught.`);
}

/** Resolves to the whole reply, which must hold `text`. */
export async function readPage({ baseUrl, token }: Connection, path: string, text: string): Promise<string> {
  const response = await fetch(baseUrl + path, { headers: { authorization: `Bearer ${token}` } });
  const page = await response.text();
  assert.ok(response.ok, `${path} answered ${response.status}.`);
  assert.ok(page.includes(text), `${path} does not say "${text}".`);
  return page;
}
