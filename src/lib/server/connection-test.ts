import { env } from 'cloudflare:workers';
import type { Model, Provider } from '#core/agent/model.ts';
import { messageOf, Refusal } from '#core/errors.ts';
import { chooseModel, listModels } from '#inference/providers.ts';
import { nameUpstream, quoteUpstream, UPSTREAMS, type Inference } from '#inference/upstreams.ts';
import { inferenceOf } from '#runs/platform.ts';

const TIMEOUT_MS = 60_000;
/** The least that OpenAI's models accept. */
const REPLY_TOKENS = 16;

/** The model that a run would get, or the first of several that a server offers. */
async function modelToTry(inference: Inference, provider: Provider): Promise<Model> {
  const { CODEMODE_PROVIDER, CODEMODE_MODEL } = inference.settings;
  const settled = UPSTREAMS[provider].defaultModel ?? (CODEMODE_PROVIDER === provider && CODEMODE_MODEL);
  const [id = ''] = settled ? [] : await listModels(inference, provider);
  return (await chooseModel(inference, `${provider}/${id}`)) as Model;
}

async function ask(inference: Inference, provider: Provider): Promise<string> {
  const { settings } = inference;
  const { send, keySetting, urlSetting } = UPSTREAMS[provider];
  const { id, api } = await modelToTry(inference, provider);
  const server = nameUpstream(settings, provider);
  const body = { model: id, max_tokens: REPLY_TOKENS, messages: [{ role: 'user', content: 'Say OK.' }] };
  const { status, text } = await send(inference, body, AbortSignal.timeout(TIMEOUT_MS), api)
    .then(async (response) => ({ status: response.status, text: await response.text() }))
    .catch((error) => {
      const cause = quoteUpstream(settings, messageOf(error));
      throw new Refusal(`${server} could not be reached (${cause}). Check ${urlSetting}.`);
    });
  if (status === 200 && /"(?:choices|content|response)"/.test(text))
    return `${server} answered, with the model ${id}.`;
  const suspect = [401, 403].includes(status) ? keySetting : `${urlSetting} and the model ${id}`;
  throw new Refusal(
    `${server} gave no reply (HTTP ${status}: ${quoteUpstream(settings, text)}). Check ${suspect}.`,
  );
}

/** Asks a provider for a few tokens, which proves its address, its key and a model together. */
export async function testConnection(provider: Provider): Promise<{ ok: boolean; message: string }> {
  try {
    return { ok: true, message: await ask(await inferenceOf(env), provider) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ok: false, message: error.message };
  }
}
