import { modelName, type Model } from '#core/agent/model.ts';
import { dayOf } from '#core/days.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { databaseOf } from '#db/client.ts';
import { configurationOf } from '#db/settings.ts';
import {
  keepHolds,
  recordRefusal,
  releaseHold,
  tryHold,
  type Amount,
  type Cap,
  type Hold,
  type RequestSize,
} from '#db/spending.ts';
import { findSuite } from '#db/suites.ts';
import type { LedgerPort, Settlement } from '#inference/ledger.ts';
import { costOfRequest, NO_TOKENS, totalTokens } from '#inference/usage.ts';
import { capsOn, fullCap, isFree } from './caps.ts';

/** The run whose requests are held. A code run, which lasts only as long as its request, names none. */
export interface Payer {
  id: string;
  suiteId?: string;
  /** Until then it waits for the room that other requests hold. */
  isOver(): boolean;
}

/** How long a code run waits for the room that other requests hold. */
const CODE_RUN_WAIT_MS = 60_000;
const ROOM_POLL_MS = 250;
/** A hold that nothing settles, as after a crash during a code run, counts as unknown usage after this long. */
const HOLD_LIFE_MS = 15 * 60_000;

/** The model at the price that an admin has given it, if one has. */
export async function priced(env: Env, model: Model): Promise<Model> {
  return { ...model, price: (await configurationOf(env)).prices.get(modelName(model)) ?? model.price };
}

/** The most that a request can take. Its input may be billed at any rate, writing to a cache included. */
export function mostOf(model: Model, { inputTokens: input, outputTokens: output }: RequestSize): Amount {
  const costs = Object.keys(NO_TOKENS)
    .filter((rate) => rate !== 'output')
    .map((rate) => costOfRequest(model, { tokens: { ...NO_TOKENS, [rate]: input, output } }) ?? 0);
  return { usd: Math.max(...costs), tokens: input + output };
}

async function suiteCap(env: Env, model: Model, suiteId?: string): Promise<Cap[]> {
  if (!suiteId || isFree(model)) return [];
  const most = (await findSuite(databaseOf(env), suiteId))?.maxCostUsd;
  return most ? [{ name: 'suite', suiteId, most }] : [];
}

/** Sets aside the most that a request can take under every cap, or gives the ending if one has no room for it. */
async function hold(env: Env, model: Model, size: RequestSize, run?: Payer): Promise<Hold | Halt> {
  const wanted = mostOf(model, size);
  const db = databaseOf(env);
  const ofSuite = await suiteCap(env, model, run?.suiteId);
  const payer = { model: modelName(model), runId: run?.id ?? null, suiteId: run?.suiteId ?? null };
  for (const since = Date.now(); ; await scheduler.wait(ROOM_POLL_MS)) {
    const caps = [...(await capsOn(env, model)), ...ofSuite];
    const full = await fullCap(env, model, caps, wanted);
    if (full?.cap?.name === 'suite') await env.SUITE.getByName(full.cap.suiteId).stopAtCap();
    else if (full?.cap) await recordRefusal(db, { day: dayOf(Date.now()), model, ...size });
    if (full) return full.halt;

    const times = { day: dayOf(Date.now()), openUntil: Date.now() + HOLD_LIFE_MS };
    const held = await tryHold(db, { ...payer, ...wanted, ...times }, caps);
    if (held) return held;
    if (run ? run.isOver() : Date.now() - since > CODE_RUN_WAIT_MS)
      return new Halt('spending_cap', 'Requests under way hold all that a spending cap has left. Try again.');
  }
}

function settleHold(env: Env, model: Model, held: Hold, { tokens, billedUsd }: Settlement): Promise<void> {
  const db = databaseOf(env);
  if (!tokens) return keepHolds(db, held);
  return releaseHold(db, held, {
    usd: costOfRequest(model, { tokens, billedUsd }),
    tokens: totalTokens(tokens),
  });
}

/** `ledger` under the spending caps: each request is held before it is sent, and recorded after. */
export function cappedLedger(
  env: Env,
  ledger: LedgerPort,
  onCap: (halt: Halt) => void,
  run?: Payer,
): LedgerPort {
  const open = new Map<number, { model: Model; held: Hold }>();
  return {
    async reserve(request) {
      const reservation = await ledger.reserve(request);
      if (!reservation.ok) return reservation;
      const { id, model, outputTokens } = reservation;
      const held = await hold(env, model, { inputTokens: request.inputTokens, outputTokens }, run);
      if (held instanceof Halt) {
        await ledger.settle(id, { end: 'abandoned', tokens: NO_TOKENS, failure: null });
        onCap(held);
        return { ok: false, reason: 'budget', message: held.message };
      }
      open.set(id, { model, held });
      return reservation;
    },
    firstOutput: (id) => ledger.firstOutput(id),
    async settle(id, settlement) {
      const request = open.get(id);
      open.delete(id);
      await ledger.settle(id, settlement);
      if (request) await settleHold(env, request.model, request.held, settlement);
    },
  };
}
