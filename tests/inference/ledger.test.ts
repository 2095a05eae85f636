import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { describeModel } from '#inference/catalogue.ts';
import { Ledger, type LedgerState, type Reservation } from '#inference/ledger.ts';
import { NO_TOKENS } from '#inference/usage.ts';
import { HEARTBEAT_MS } from '#inference/wait-clock.ts';

const model = describeModel('anthropic', 'claude-haiku-4-5', 1000);
const ANSWERED = { end: 'answered', tokens: { ...NO_TOKENS, input: 10, output: 5 }, failure: null } as const;
const OUTAGE = { reason: 'model_unavailable', message: 'down' } as const;

function open(tokenBudget = 100_000, stored?: Partial<LedgerState>) {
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

test('usage survives a restart, and a request that was open is then unknown, not spent', async () => {
  const { ledger, reserve, saved } = open();
  await ledger.settle((await reserve()).id, ANSWERED);
  const { id } = await reserve();
  const restarted = open(100_000, saved());
  await restarted.ledger.settle(id, ANSWERED);
  expect(restarted.ledger.usage()).toEqual({
    inputTokens: 10,
    outputTokens: 5,
    costUsd: 0.000035,
    unreported: { requests: 1, mostUsd: 0.0051 },
  });
  expect(await restarted.reserve()).toMatchObject({ first: false });
});

test('a ledger that the first release stored goes on with its usage', async () => {
  const spent = { input: 1000, output: 100, cacheRead: 0, cacheWrite: 0, cacheWriteLong: 0 };
  const { ledger, reserve } = open(100_000, {
    spent,
    open: {},
    requests: 3,
    answered: true,
    waitedMs: 7,
    closed: false,
  });
  await ledger.settle((await reserve()).id, ANSWERED);
  expect(ledger.usage()).toEqual({ inputTokens: 1010, outputTokens: 105, costUsd: 0.001535 });
});

test('cached reads use up the budget by the share that they cost', async () => {
  const { ledger, reserve } = open(10_700);
  await ledger.settle((await reserve()).id, { ...ANSWERED, tokens: { ...NO_TOKENS, cacheRead: 100_000 } });
  expect((await reserve()).outputTokens).toBeCloseTo(600, -1);
});

test('a closed run stays closed after a restart', async () => {
  const { ledger, saved } = open();
  ledger.close();
  expect(await open(100_000, saved()).reserve()).toMatchObject({ ok: false, reason: 'closed' });
});

test('all the time that any request is open counts as waiting, once', async () => {
  const { ledger, reserve } = open();
  const { id } = await reserve();
  for (let beat = 0; beat < 100; beat++) {
    vi.advanceTimersByTime(10_000);
    await ledger.firstOutput(id);
  }
  const beside = await reserve();
  vi.advanceTimersByTime(3000);
  await ledger.settle(beside.id, ANSWERED);
  vi.advanceTimersByTime(4000);
  await ledger.settle(id, ANSWERED);
  vi.advanceTimersByTime(5000);
  expect(ledger.waitedMs()).toBe(1_007_000);
});

test("a request that is never settled does not stop the agent's clock for good", async () => {
  const { ledger } = open();
  await ledger.reserve({ inputTokens: 100, outputTokens: null, patienceMs: 5000 });
  vi.advanceTimersByTime(3_600_000);
  expect(ledger.waitedMs()).toBe(5000 + HEARTBEAT_MS);
});

test('an outage is forgotten once the model speaks again, even if that reply is then abandoned', async () => {
  const { ledger, reserve } = open();
  await ledger.settle((await reserve()).id, { end: 'retry', tokens: null, failure: OUTAGE });
  const { id } = await reserve();
  await ledger.firstOutput(id);
  await ledger.settle(id, { end: 'abandoned', tokens: null, failure: null });
  expect(ledger.takeFailure()).toBeNull();
});

test('an outage uses none of the budget unless it is billed, and then stays the cause', async () => {
  const { ledger, reserve } = open(1200);
  await ledger.settle((await reserve()).id, { end: 'retry', tokens: null, failure: OUTAGE });
  const { id, outputTokens } = await reserve();
  expect(outputTokens).toBe(1000);
  await ledger.settle(id, { end: 'retry', tokens: { ...NO_TOKENS, input: 1100 }, failure: OUTAGE });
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
