import { env } from 'cloudflare:workers';
import * as z from 'zod';
import { capsSchema } from '#core/api/preferences.ts';
import { dayOf } from '#core/days.ts';
import { databaseOf } from '#db/client.ts';
import { liveRuns, liveRunsSchema } from '#db/dashboard.ts';
import { configurationOf } from '#db/settings.ts';
import { lastRefusal, readCapUse } from '#db/spending.ts';
import { chooseModel } from '#inference/providers.ts';
import { capReached } from '#runs/caps.ts';
import { inferenceOf } from '#runs/platform.ts';
import { mostOf, priced } from '#runs/spending.ts';

const byCapSchema = z.record(capsSchema.keyof(), z.number());
type ByCap = z.infer<typeof byCapSchema>;

export const capsInUseSchema = z.object({
  caps: capsSchema,
  spent: byCapSchema.describe('The usage that providers have reported'),
  held: byCapSchema.describe(
    'The most that requests with no reported usage can have taken. Caps count it too',
  ),
});

/** The spending caps, the usage that each has counted, and the holds kept for requests that reported none. */
export async function capsInUse(): Promise<z.infer<typeof capsInUseSchema>> {
  const { caps } = await configurationOf(env);
  const [spent, held] = [{}, {}] as [ByCap, ByCap];
  for (const name of capsSchema.keyof().options) {
    const use = await readCapUse(databaseOf(env), { name, most: Infinity });
    [spent[name], held[name]] = [use.spent, use.unknown];
  }
  return { caps, spent, held };
}

/** Why a cap would stop a run now: one of the default model, or one like the last that a cap stopped today. */
export async function capNotice(): Promise<string | null> {
  const { caps } = await configurationOf(env);
  if (Object.values(caps).every((most) => most === null)) return null;
  // Settings that name no usable model have a notice of their own.
  const chosen = await chooseModel(await inferenceOf(env)).catch(() => null);
  const refused = await lastRefusal(databaseOf(env));
  const requests = [
    ...(chosen ? [{ model: chosen, inputTokens: 0, outputTokens: chosen.maxOutputTokens }] : []),
    ...(refused?.day === dayOf(Date.now()) ? [refused] : []),
  ];
  for (const request of requests) {
    const model = await priced(env, request.model);
    const halt = await capReached(env, model, mostOf(model, request));
    if (halt) return halt.message;
  }
  return null;
}

export const queueStateSchema = z.object({
  concurrency: z.int(),
  running: liveRunsSchema,
  queued: liveRunsSchema,
});

export async function queueState(): Promise<z.infer<typeof queueStateSchema>> {
  const db = databaseOf(env);
  const [{ settings }, running, queued] = await Promise.all([
    configurationOf(env),
    liveRuns(db, 'running'),
    liveRuns(db, 'queued'),
  ]);
  return { concurrency: settings.MOLT_CONCURRENCY, running, queued };
}
