import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { readSettings } from '#core/settings/settings.ts';
import { describeModel } from '#inference/catalogue.ts';
import { ModelChat } from '#inference/model-chat.ts';
import { Ledger } from '#inference/ledger.ts';
import { Pace } from '#inference/pace.ts';
import { Patience } from '#inference/patience.ts';
import { chunk, sse } from '../support/model-server.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Runs at once, of several requests each, on a binding that takes `perMinute` and never says how long to wait. */
async function share(perMinute: number, runs: number, requests: number) {
  const served: number[] = [];
  let refused = 0;
  async function run() {
    if (served.filter((at) => at > Date.now() - 60_000).length >= perMinute) {
      refused++;
      throw new Error('3021: rate limiting: inference request per min rate reached');
    }
    served.push(Date.now());
    return new Response(sse(chunk({ content: 'Hi' }, 'stop')));
  }
  const inference = { settings: readSettings({}), ai: { run } as unknown as Ai };
  const model = describeModel('cloudflare-workers-ai', `limited-to-${perMinute}`);
  const ledgers = Array.from(
    { length: runs },
    () => new Ledger({ model, tokenBudget: 1e6, save() {}, onUsage() {} }),
  );
  let over = false;
  const all = Promise.allSettled(
    ledgers.map(async (ledger) => {
      for (let sent = 0; sent < requests; sent++) await new ModelChat({ inference, model, ledger }).ask('Hi');
    }),
  ).then(() => (over = true));
  while (!over) await vi.advanceTimersByTimeAsync(1000);
  await all;
  return {
    served: served.length,
    refused,
    failures: ledgers.flatMap((ledger) => ledger.takeFailure() ?? []),
  };
}

test('runs share a rate limit, and all get through with few refusals', async () => {
  const { served, refused, failures } = await share(20, 16, 10);
  expect([served, failures]).toEqual([160, []]);
  expect(refused).toBeLessThan(served);
});

test("a limit that never lifts is an outage, in the provider's words", async () => {
  const { failures } = await share(0, 2, 1);
  const outage = { reason: 'model_unavailable', message: expect.stringMatching(/3021.*MOLT_MODEL_WAIT_MS/) };
  expect(failures).toEqual([outage, outage]);
});

test('requests that have left the queue hold up no other run', async () => {
  const pace = new Pace();
  pace.refused(null);
  const leaving = new AbortController();
  const flood = Array.from({ length: 2000 }, () => pace.takeTurn(new Patience(300_000, leaving.signal)));
  leaving.abort();
  await Promise.allSettled(flood);
  const turn = vi.fn();
  void pace.takeTurn(new Patience(300_000, new AbortController().signal)).then(turn);
  await vi.advanceTimersByTimeAsync(5000);
  expect(turn).toHaveBeenCalled();
});
