import { env } from 'cloudflare:workers';
import { DEMO_OWNER } from '#auth/access.ts';
import { returnTurn, takeTurn } from '#auth/rate-limit.ts';
import { DAY_MS } from '#core/days.ts';
import { Refusal } from '#core/errors.ts';
import { logError } from '#core/log.ts';
import type { Demo } from '#core/api/preferences.ts';
import { databaseOf } from '#db/client.ts';
import { readDemo } from '#db/settings.ts';
import { planHeal } from '#heal/plan.ts';
import type { HealSpec } from '#heal/state.ts';
import { inferenceOf } from '#runs/platform.ts';
import { startRun } from '#runs/start.ts';
import { resolveScenario } from './scenarios.ts';

export async function planDemo({ scenario: name, agent, model }: Demo): Promise<HealSpec> {
  const { scenario, version } = await resolveScenario(name);
  return planHeal(await inferenceOf(env), scenario, { agent, model }, version);
}

export async function openDemo(): Promise<Demo> {
  const demo = await readDemo(databaseOf(env));
  if (!demo.enabled) throw new Refusal('This server has no public demo.', 404);
  return demo;
}

/** Other refusals name private scenarios and settings, so visitors get only this. */
function outOfOrder(error: unknown): Refusal {
  logError('The demo could not start', error);
  return new Refusal('The demo cannot run just now. Try again later.', 503);
}

/** Starts the run that an admin has chosen. Nothing about it comes from the visitor. */
export async function startDemo(): Promise<string> {
  const db = databaseOf(env);
  const demo = await openDemo();
  const untilMidnight = DAY_MS - (Date.now() % DAY_MS);
  const limits = [
    {
      key: 'demo:day',
      most: demo.perDay,
      windowMs: untilMidnight,
      message: 'The demo has had all its runs for today.',
    },
    { key: 'demo:minute', most: demo.perMinute, windowMs: 60_000, message: 'The demo is busy.' },
  ];
  await takeTurn(db, limits);
  try {
    return await startRun(env, await planDemo(demo), { ownerId: DEMO_OWNER });
  } catch (error) {
    await returnTurn(db, limits.slice(0, 1));
    throw outOfOrder(error);
  }
}
