import * as z from 'zod';
import { PROVIDERS, type Model, type Provider } from '#core/agent/model.ts';
import { messageOf, Refusal } from '#core/errors.ts';
import type { SettingName } from '#core/settings/settings.ts';
import { cataloguedModels, describeModel } from './catalogue.ts';
import { fetchModelList, nameUpstream, quoteUpstream, UPSTREAMS, type Inference } from './upstreams.ts';

export type { Inference };

const LIST_TIMEOUT_MS = 10_000;
const MOST_MODELS_NAMED = 30;

// Ollama answers `data: null` when it has no models.
const modelListSchema = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

function unsetNeeds(inference: Inference, provider: Provider): SettingName[] {
  return UPSTREAMS[provider].needs(inference).filter((name) => !inference.settings[name]);
}

export function configuredProviders(inference: Inference): Provider[] {
  return PROVIDERS.filter((provider) => unsetNeeds(inference, provider).length === 0);
}

/** Only Workers AI is ever picked unasked: the other providers' keys are often set for other programs. */
function defaultProvider(inference: Inference): Provider | undefined {
  return (
    inference.settings.CODEMODE_PROVIDER ??
    configuredProviders(inference).find((provider) => provider === 'cloudflare-workers-ai')
  );
}

/** Says what a provider still needs, or null when it is ready. */
export function missingSettings(inference: Inference, provider: Provider): string | null {
  const missing = unsetNeeds(inference, provider);
  return missing.length > 0
    ? `The provider ${provider} needs ${missing.join(' and ')}. Set ${missing.length > 1 ? 'them' : 'it'} under Admin, Providers, or in the environment or .env and restart Molt.`
    : null;
}

function requireConfigured(inference: Inference, provider: Provider): void {
  const problem = missingSettings(inference, provider);
  if (problem) throw new Refusal(problem);
}

/** `requested` is `provider/id`, a provider alone, or an id of the default provider. */
export async function chooseModel(inference: Inference, requested?: string): Promise<Model | null> {
  const { settings } = inference;
  const [head, ...rest] = (requested ?? '').split('/');
  const named = PROVIDERS.find((provider) => provider === head);
  const fallback = defaultProvider(inference);
  const provider = named ?? fallback;
  if (!provider) {
    if (!requested) return null;
    throw new Refusal(
      `The model "${requested}" names no provider, and CODEMODE_PROVIDER is not set. Write it as provider/id, with one of ${PROVIDERS.join(', ')}.`,
    );
  }
  requireConfigured(inference, provider);
  const id =
    (named ? rest.join('/') : requested) ||
    (provider === fallback && settings.CODEMODE_MODEL) ||
    UPSTREAMS[provider].defaultModel ||
    (await onlyModel(inference, provider));
  return describeModel(provider, id, settings.MOLT_MAX_OUTPUT_TOKENS);
}

async function onlyModel(inference: Inference, provider: Provider): Promise<string> {
  const [first, ...others] = await listModels(inference, provider);
  const server = nameUpstream(inference.settings, provider);
  if (first === undefined) throw new Refusal(`${server} lists no models. Load one, or set CODEMODE_MODEL.`);
  if (others.length === 0) return first;
  const lines = [first, ...others].slice(0, MOST_MODELS_NAMED).map((id) => `  ${id}`);
  if (others.length >= lines.length) lines.push(`  and ${others.length + 1 - lines.length} more`);
  throw new Refusal(
    `${server} has several models. Pick one with CODEMODE_MODEL or --model ${provider}/ID:\n${lines.join('\n')}`,
  );
}

export async function listModels(inference: Inference, provider: Provider): Promise<string[]> {
  if (provider !== 'openai-compatible') return cataloguedModels(provider);
  requireConfigured(inference, provider);
  const { settings } = inference;
  const refuse = (problem: string): Refusal =>
    new Refusal(`${nameUpstream(settings, provider)} ${problem}`, 502);

  const response = await fetchModelList(settings, AbortSignal.timeout(LIST_TIMEOUT_MS)).catch((error) => {
    const cause = quoteUpstream(settings, messageOf(error));
    throw refuse(`could not be reached (${cause}). Start it, or correct OPENAI_BASE_URL.`);
  });
  const list = modelListSchema.safeParse(await response.json().catch(() => null));
  if (response.ok && list.success) return (list.data.data ?? []).map(({ id }) => id);
  throw refuse(
    [401, 403].includes(response.status)
      ? `refused to list its models (HTTP ${response.status}). Check OPENAI_API_KEY.`
      : `gave no list of models (HTTP ${response.status}). Check OPENAI_BASE_URL, which usually ends in /v1, or set CODEMODE_MODEL.`,
  );
}

/** Model settings that do not do what their owner probably expects, each with its fix. */
export function settingNotices(inference: Inference): string[] {
  const { settings } = inference;
  const chosen = defaultProvider(inference);
  const notices = PROVIDERS.map((provider) => {
    if (provider === chosen) return missingSettings(inference, provider);
    const { keySetting, needs } = UPSTREAMS[provider];
    const lacking = unsetNeeds(inference, provider);
    const set = [...new Set([...needs(inference), keySetting])].filter((name) => settings[name]);
    if (set.length === 0) return null;
    const subject = `${set.join(' and ')} ${set.length > 1 ? 'are' : 'is'} set but unused`;
    const choose = `set CODEMODE_PROVIDER=${provider}, or pass --model ${provider}/ID for one run`;
    if (lacking.length === 0)
      return `${subject}. To use that provider, make it the default under Admin, Providers; or ${choose}.`;
    const automatic = provider === 'cloudflare-workers-ai' && !chosen;
    return `${subject}. To use ${provider}, also set ${lacking.join(' and ')}${automatic ? '' : `, then ${choose}`}.`;
  });
  if (settings.CODEMODE_MODEL && !chosen) {
    notices.push(
      `CODEMODE_MODEL is set but unused, as no provider is chosen. Set CODEMODE_PROVIDER to one of ${PROVIDERS.join(', ')}.`,
    );
  }
  return notices.filter((notice) => notice !== null);
}
