import { env } from 'cloudflare:workers';
import { agentInfo, settleContender } from '#agents/contenders.ts';
import { Refusal } from '#core/errors.ts';
import type { ServerStatus } from '#core/api/status.ts';
import { pickSettings } from '#core/settings/settings.ts';
import { configurationOf } from '#db/settings.ts';
import { configuredProviders, listModels, settingNotices } from '#inference/providers.ts';
import { inferenceOf } from '#runs/platform.ts';

/** Stored settings that could surprise someone who knows only the environment. */
async function storedNotices(): Promise<string[]> {
  const { stored, stale } = await configurationOf(env);
  const environment = pickSettings(env);
  const overridden = (['CODEMODE_PROVIDER', 'CODEMODE_MODEL'] as const).filter(
    (name) => stored[name] && environment[name] && stored[name] !== environment[name],
  );
  return [
    ...overridden.map(
      (name) => `${name} is set but unused: ${stored[name]}, from Admin, Providers, takes its place.`,
    ),
    ...stale.map(
      (name) =>
        `The stored ${name} is unused, as its address or MOLT_SIGNING_KEY has changed. Enter it again under Admin.`,
    ),
  ];
}

/** The agent that a run gets when it names none, and what is amiss in the settings. */
export async function defaultAgent(): Promise<Pick<ServerStatus, 'agent' | 'notices'>> {
  const inference = await inferenceOf(env);
  const notices = [...settingNotices(inference), ...(await storedNotices())];
  try {
    return { agent: agentInfo(await settleContender(inference, {})), notices };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { agent: null, notices: [...new Set([error.message, ...notices])] };
  }
}

/** Every model that a run could name, as `provider/id`. A server that is down adds none. */
export async function availableModels(): Promise<string[]> {
  const inference = await inferenceOf(env);
  const lists = await Promise.all(
    configuredProviders(inference).map(async (provider) => {
      const ids = await listModels(inference, provider).catch((error) => {
        if (error instanceof Refusal) return [];
        throw error;
      });
      return ids.map((id) => `${provider}/${id}`);
    }),
  );
  return lists.flat();
}
