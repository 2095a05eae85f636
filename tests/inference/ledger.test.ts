import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { describeModel } from '#inference/catalogue.ts';
import { Ledger, type LedgerState, type Reservation } from '#inference/ledger.ts';
import { NO_TOKENS } from '#inference/usage.ts';

const model = describeModel('anthropic', 'claude-haiku-4-5', 1000);
const ANSWERED = { end: 'answered', tokens: { ...NO_TOKENS, input: 10, output: 5 }, failure: null } as const;
const OUTAGE = { reason: 'model_unavailable', message: 'down' } as const;

function open(tokenBudget = 100_000, stored?: LedgerState) {
  const save = vi.fn();
  const ledger = new Ledger({ model, tokenBudget, stored, save, onUsage() {} });
  const reserve = async () => (await ledger.reserve({ inputTokens: 100, outputTokens: null })) as Reservation;
  return { ledger, reserve, saved: () => JSON.parse(JSON.stringify(save.mock.lastCall![0])) };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('requests in flight together cannot overdraw the budget', async () => {
  const { ledger, reserve } = open(1600);
  expect(await reserve()).toMatchObject({ outputTokens: 1000 });
  expect(await reserve()).toMatchObject({ outputTokens: 400 });
  expect(await reserve()).toMatchObject({ ok: false, reason: 'budget' });
  expect(ledger.takeFailure()).toEqual({
    reason: 'budget',
    message: expect.stringContaining('MOLT_TOKEN_BUDGET'),
  });
  expect(ledger.takeFailure()).toBeNull();
});

test('usage survives a restart, and an open reservation is then kept as spent', async () => {
  const { ledger, reserve, saved } = open();
  await ledger.settle((await reserve()).id, ANSWERED);
  const { id } = await reserve();
  const restarted = open(100_000, saved());
  await restarted.ledger.settle(id, ANSWERED);
  expect(restarted.ledger.usage()).toEqual({ inputTokens: 110, outputTokens: 1005, costUsd: 0.005135 });
  expect(await restarted.reserve()).toMatchObject({ first: false });
});

test('a closed run stays closed after a restart', async () => {
  const { ledger, saved } = open();
  ledger.close();
  expect(await open(100_000, saved()).reserve()).toMatchObject({ ok: false, reason: 'closed' });
});

test('queueing and stalls count as waiting, and a flowing reply does not', async () => {
  const { ledger, reserve } = open();
  const { id } = await reserve();
  vi.advanceTimersByTime(7000);
  expect(ledger.waitedMs()).toBe(7000);
  for (let beat = 0; beat < 10; beat++) {
    vi.advanceTimersByTime(beat && 600);
    await ledger.firstOutput(id);
  }
  expect(ledger.waitedMs()).toBe(7000);
  vi.advanceTimersByTime(31_000);
  await ledger.settle(id, ANSWERED);
  vi.advanceTimersByTime(5000);
  expect(ledger.waitedMs()).toBe(37_000);
});

test('all of a retried stream counts as waiting', async () => {
  const { ledger, reserve } = open();
  const { id } = await reserve();
  await ledger.firstOutput(id);
  vi.advanceTimersByTime(900);
  await ledger.settle(id, { end: 'retry', tokens: null, failure: OUTAGE });
  expect(ledger.waitedMs()).toBe(900);
});

test("a request that is never settled does not stop the agent's clock for good", async () => {
  const { ledger, reserve } = open();
  await reserve();
  await ledger.settle((await reserve()).id, ANSWERED);
  vi.advanceTimersByTime(5000);
  expect(ledger.waitedMs()).toBe(0);
});

test('an outage is forgotten once the model speaks again, even if that reply is then abandoned', async () => {
  const { ledger, reserve } = open();
  await ledger.settle((await reserve()).id, { end: 'retry', tokens: null, failure: OUTAGE });
  const { id } = await reserve();
  await ledger.firstOutput(id);
  await ledger.settle(id, { end: 'abandoned', tokens: null, failure: null });
  expect(ledger.takeFailure()).toBeNull();
});

test('a budget lost to retries is blamed on the outage', async () => {
  const { ledger, reserve } = open(1200);
  await ledger.settle((await reserve()).id, { end: 'retry', tokens: null, failure: OUTAGE });
  expect(await reserve()).toMatchObject({ ok: false });
  expect(ledger.takeFailure()).toEqual(OUTAGE);
});

test('a request that fails after its successor was answered is not an outage', async () => {
  const { ledger, reserve } = open();
  const { id } = await reserve();
  await ledger.settle((await reserve()).id, ANSWERED);
  await ledger.settle(id, { end: 'failed', tokens: null, failure: OUTAGE });
  expect(ledger.takeFailure()).toBeNull();
});
