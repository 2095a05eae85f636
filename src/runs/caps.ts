import { modelName, type Model } from '#core/agent/model.ts';
import { Refusal } from '#core/errors.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { databaseOf } from '#db/client.ts';
import { configurationOf } from '#db/settings.ts';
import { readCapUse, unitOf, type Amount, type Cap, type CapName, type CapUse } from '#db/spending.ts';

const NOTHING: Amount = { usd: 0, tokens: 0 };
const RAISE = 'An admin can raise it under Admin, Limits';
const WORDS: Record<Cap['name'], { title: string; remedy: string }> = {
  dailyUsd: { title: 'The daily cap', remedy: `${RAISE}; or wait until midnight UTC` },
  dailyTokens: { title: 'The daily cap', remedy: `${RAISE}; or wait until midnight UTC` },
  monthlyUsd: { title: 'The monthly cap', remedy: `${RAISE}; or wait until next month` },
  suite: { title: "The suite's cap", remedy: "Retry the suite's ERROR runs with a higher cap to go on" },
};

export const isFree = ({ price }: Model): boolean =>
  price !== null && Object.values(price).every((rate) => rate === 0);

/** The server's caps that apply to a model. Those in dollars do not hold back one that is known to be free. */
export async function capsOn(env: Env, model: Model): Promise<Cap[]> {
  const caps = Object.entries((await configurationOf(env)).caps) as [CapName, number | null][];
  return caps.flatMap(([name, most]) =>
    most === null || (isFree(model) && unitOf(name) === 'usd') ? [] : [{ name, most }],
  );
}

/** Why these caps cannot hold a model, if one is in dollars and the model has no price. */
function priceRequired(model: Model, caps: Cap[]): string | null {
  if (model.price !== null || !caps.some(({ name }) => unitOf(name) === 'usd')) return null;
  return `The price of ${modelName(model)} is unknown, so a spending cap in dollars cannot hold. An admin can give it a price under Admin, Limits: 0 if it is free.`;
}

/** Refuses a model that the server's caps could not count. */
export async function requirePrice(env: Env, model: Model): Promise<void> {
  const problem = priceRequired(model, await capsOn(env, model));
  if (problem) throw new Refusal(problem);
}

function explain({ name, most }: Cap, { spent, unknown }: CapUse, wanted: number): string {
  const show = (amount: number): string =>
    unitOf(name) === 'usd'
      ? `$${amount.toLocaleString('en', { maximumSignificantDigits: 4 })}`
      : `${amount.toLocaleString('en')} tokens`;
  const facts = [
    `${WORDS[name].title} is ${show(most)}, with ${show(spent)} used`,
    unknown > 0 && ` and up to ${show(unknown)} more by requests that reported no usage`,
    spent + unknown < most && `, and the next request could take ${show(wanted)}`,
  ];
  return `${facts.filter(Boolean).join('')}. ${WORDS[name].remedy}.`;
}

/** The first of `caps` that has no room for `wanted`, even if requests under way turn out to cost nothing. */
export async function fullCap(
  env: Env,
  model: Model,
  caps: Cap[],
  wanted = NOTHING,
): Promise<{ cap: Cap | null; halt: Halt } | null> {
  const unpriced = priceRequired(model, caps);
  if (unpriced) return { cap: null, halt: new Halt('spending_cap', unpriced) };
  for (const cap of caps) {
    const use = await readCapUse(databaseOf(env), cap);
    const [used, next] = [use.spent + use.unknown, wanted[unitOf(cap.name)]];
    if (used >= cap.most || used + next > cap.most)
      return { cap, halt: new Halt('spending_cap', explain(cap, use, next)) };
  }
  return null;
}

/** The ending for a run of `model` if one of the server's caps is used up, or has no room for `wanted`. */
export async function capReached(env: Env, model: Model | null, wanted?: Amount): Promise<Halt | null> {
  return (model && (await fullCap(env, model, await capsOn(env, model), wanted))?.halt) ?? null;
}
