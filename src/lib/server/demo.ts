import { env } from 'cloudflare:workers';
import { returnTurn, takeTurn } from '#auth/rate-limit.ts';
import { DAY_MS } from '#core/days.ts';
import { Refusal } from '#core/errors.ts';
import { logError } from '#core/log.ts';
import { DEMO_OWNER } from '#core/api/accounts.ts';
import type { Demo } from '#core/api/preferences.ts';
import { databaseOf } from '#db/client.ts';
import { showInDemo } from '#db/demo.ts';
import { readDemo } from '#db/settings.ts';
import { planRun } from '#heal/plan.ts';
import type { HealSpec } from '#heal/state.ts';
import { inferenceOf } from '#runs/platform.ts';
import { startRun } from '#runs/start.ts';
import { bundledScenarios, resolveScenario } from './scenarios.ts';

/** What a member saves later, even under a bundled scenario's name, is never what the demo runs. */
async function scenarioOf({ scenario: name, version }: Demo): ReturnType<typeof resolveScenario> {
  if (version !== null) return resolveScenario(version ? `${name}@${version}` : name);
  const scenario = bundledScenarios().find((bundled) => bundled.name === name);
  if (!scenario) throw new Refusal(`No bundled scenario is named ${name}. Give a saved one's version.`, 404);
  return { scenario, version };
}

async function planDemo(demo: Demo): Promise<HealSpec> {
  const { scenario, version } = await scenarioOf(demo);
  return planRun(await inferenceOf(env), scenario, { agent: demo.agent, model: demo.model }, version);
}

/** Fixes the version that visitors will see. A demo that cannot run is refused here, to someone who can fix it. */
export async function pinDemo(demo: Demo): Promise<Demo> {
  const { scenario, version } = await scenarioOf(demo);
  const pinned = { ...demo, scenario: scenario.name, version };
  await planDemo(pinned);
  return pinned;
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
    const id = await startRun(env, await planDemo(demo), { ownerId: DEMO_OWNER });
    await showInDemo(db, id, demo);
    return id;
  } catch (error) {
    await returnTurn(db, limits.slice(0, 1));
    throw outOfOrder(error);
  }
}
