import { env } from 'cloudflare:workers';
import { agentInfo } from '#core/agent.ts';
import { Refusal } from '#core/errors.ts';
import type { ServerStatus } from '#core/run-request.ts';
import { chooseModel, configuredProviders, listModels, settingNotices } from '#inference/providers.ts';
import { inferenceOf } from '#runs/platform.ts';

/** The agent that a run gets when it names none, and what is amiss in the settings. */
export async function defaultAgent(): Promise<Pick<ServerStatus, 'agent' | 'notices'>> {
  const inference = await inferenceOf(env);
  const notices = settingNotices(inference);
  try {
    const model = await chooseModel(inference);
    return { agent: agentInfo(model ? 'pi' : 'baseline', model), notices };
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
