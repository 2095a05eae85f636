import { modelName, type Model } from '#core/agent/model.ts';
import { dayOf } from '#core/days.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { databaseOf } from '#db/client.ts';
import { configurationOf } from '#db/settings.ts';
import { CAPS, releaseHold, spentOf, tryHold, type Amount, type CapName, type Hold } from '#db/spending.ts';
import type { LedgerPort } from '#inference/ledger.ts';
import { costOf, NO_TOKENS, totalTokens, type Tokens } from '#inference/usage.ts';

/** How long a request waits for others under way to give back room that they turn out not to need. */
const ROOM_WAIT_MS = 60_000;
const ROOM_POLL_MS = 250;

function amountOf(model: Model, tokens: Tokens): Amount {
  return { usd: costOf(tokens, model.price) ?? 0, tokens: totalTokens(tokens) };
}

/** The model at the price that an admin has given it, if one has. */
export async function priced(env: Env, model: Model): Promise<Model> {
  return { ...model, price: (await configurationOf(env)).prices.get(modelName(model)) ?? model.price };
}

/** Caps in dollars do not hold back a model that is known to be free. */
async function capsOn(env: Env, { price }: Model): Promise<[CapName, number][]> {
  const free = price !== null && Object.values(price).every((rate) => rate === 0);
  const caps = Object.entries((await configurationOf(env)).caps) as [CapName, number | null][];
  return caps.flatMap(([cap, most]) =>
    most === null || (free && CAPS[cap].unit === 'usd') ? [] : [[cap, most]],
  );
}

/** The ending for a run of `model` if a cap is used up, or has no room for `wanted`. */
export async function capReached(
  env: Env,
  model: Model | null,
  { wanted = { usd: 0, tokens: 0 }, withHolds = false } = {},
): Promise<Halt | null> {
  const caps = model ? await capsOn(env, model) : [];
  if (caps.length === 0) return null;
  const spent = await spentOf(databaseOf(env), withHolds);
  for (const [cap, most] of caps) {
    const { unit } = CAPS[cap];
    if (spent[cap] < most && spent[cap] + wanted[unit] <= most) continue;
    const show = (amount: number): string => {
      const number = amount.toLocaleString('en', { maximumFractionDigits: 4 });
      return unit === 'usd' ? `$${number}` : `${number} tokens`;
    };
    const [period, reset] = cap === 'monthlyUsd' ? ['monthly', 'next month'] : ['daily', 'midnight UTC'];
    const next = spent[cap] < most ? `, and the next request could take ${show(wanted[unit])}` : '';
    return new Halt(
      'spending_cap',
      `The ${period} cap is ${show(most)}, with ${show(spent[cap])} used${next}. An admin can raise it under Admin, Limits; or wait until ${reset}.`,
    );
  }
  return null;
}

/** Sets aside the most that a request to a model can cost, or gives the ending if a cap has no room for it. */
async function holdSpending(env: Env, model: Model, most: Tokens): Promise<Hold | Halt> {
  const wanted = amountOf(model, most);
  for (const until = Date.now() + ROOM_WAIT_MS; ; await scheduler.wait(ROOM_POLL_MS)) {
    const halt = await capReached(env, model, { wanted, withHolds: Date.now() > until });
    if (halt) return halt;
    const hold = { day: dayOf(Date.now()), model: modelName(model), ...wanted };
    if (await tryHold(databaseOf(env), hold, await capsOn(env, model))) return hold;
  }
}

/** Records what a request did cost. Null, for a reply that reported no usage, spends the whole hold. */
function recordSpending(env: Env, model: Model, hold: Hold, used: Tokens | null): Promise<void> {
  return releaseHold(databaseOf(env), hold, used ? amountOf(model, used) : hold);
}

/** `ledger` under the spending caps: each request is held before it is sent, and recorded after. */
export function cappedLedger(env: Env, ledger: LedgerPort, onCap: (halt: Halt) => void): LedgerPort {
  const open = new Map<number, { model: Model; hold: Hold }>();
  return {
    async reserve(request) {
      const reservation = await ledger.reserve(request);
      if (!reservation.ok) return reservation;
      const { id, model, outputTokens } = reservation;
      const most = { ...NO_TOKENS, input: request.inputTokens, output: outputTokens };
      const hold = await holdSpending(env, model, most);
      if (hold instanceof Halt) {
        await ledger.settle(id, { end: 'abandoned', tokens: NO_TOKENS, failure: null });
        onCap(hold);
        return { ok: false, reason: 'budget', message: hold.message };
      }
      open.set(id, { model, hold });
      return reservation;
    },
    firstOutput: (id) => ledger.firstOutput(id),
    async settle(id, settlement) {
      const request = open.get(id);
      open.delete(id);
      await ledger.settle(id, settlement);
      if (request) await recordSpending(env, request.model, request.hold, settlement.tokens);
    },
  };
}
