import * as z from 'zod';
import { PROVIDERS, type Api, type Effort, type Model, type Provider } from '#core/agent/model.ts';
import { messageOf, Refusal } from '#core/errors.ts';
import { providersIn, type SettingName } from '#core/settings/settings.ts';
import { cataloguedModels, describeModel, effortsOf } from './catalogue.ts';
import { SERVICE_TABLE } from './services.ts';
import { fetchModelList, nameUpstream, quoteUpstream, upstreamOf, type Inference } from './upstreams.ts';

export type { Inference };

const LIST_TIMEOUT_MS = 10_000;
const MOST_MODELS_NAMED = 30;

// Ollama answers `data: null` when it has no models.
const modelListSchema = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

function unsetNeeds(inference: Inference, provider: Provider): SettingName[] {
  return upstreamOf(inference, provider).needs.filter((name) => !inference.settings[name]);
}

export function configuredProviders(inference: Inference): Provider[] {
  return providersIn(inference.settings).filter((provider) => unsetNeeds(inference, provider).length === 0);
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

export interface ModelNeeds {
  effort?: Effort;
  /** For an agent that speaks only this protocol. */
  api?: Api;
}

const API_NAMES: Record<Api, string> = {
  'openai-completions': 'chat completions',
  'openai-responses': 'Responses',
  'anthropic-messages': 'Messages',
};

/** Why a provider cannot be asked in this protocol, or null when it can. */
export function apiProblem(inference: Inference, provider: Provider, api: Api): string | null {
  const { apis } = SERVICE_TABLE[upstreamOf(inference, provider).service];
  return apis.includes(api)
    ? null
    : `The agent speaks the ${API_NAMES[api]} protocol, and the provider ${provider} serves only ${apis.map((name) => API_NAMES[name]).join(' and ')}. Choose a model of another provider.`;
}

/** `requested` is `provider/id`, a provider alone, or an id of the default provider. */
export async function chooseModel(
  inference: Inference,
  requested?: string,
  { effort, api }: ModelNeeds = {},
): Promise<Model | null> {
  const { settings } = inference;
  const [head, ...rest] = (requested ?? '').split('/');
  const named = providersIn(settings).find((provider) => provider === head);
  const fallback = defaultProvider(inference);
  const provider = named ?? fallback;
  if (!provider) {
    if (!requested) return null;
    throw new Refusal(
      `The model "${requested}" names no provider, and CODEMODE_PROVIDER is not set. Write it as provider/id, with one of ${providersIn(settings).join(', ')}.`,
    );
  }
  requireConfigured(inference, provider);
  const problem = api && apiProblem(inference, provider, api);
  if (problem) throw new Refusal(problem);

  const { service } = upstreamOf(inference, provider);
  const id =
    (named ? rest.join('/') : requested) ||
    defaultModelOf(inference, provider) ||
    (await onlyModel(inference, provider));
  const efforts = effortsOf(service, id);
  if (effort && !efforts.includes(effort))
    throw new Refusal(`${id} cannot take the effort ${effort}. It takes ${efforts.join(', ')}.`);
  return {
    ...describeModel(service, id, settings.MOLT_MAX_OUTPUT_TOKENS, effort),
    provider,
    ...(api && { api }),
  };
}

/** Null when only the server's own list can say. */
export function defaultModelOf(inference: Inference, provider: Provider): string | null {
  const chosen = provider === defaultProvider(inference) && inference.settings.CODEMODE_MODEL;
  return chosen || upstreamOf(inference, provider).defaultModel;
}

async function onlyModel(inference: Inference, provider: Provider): Promise<string> {
  const [first, ...others] = await listModels(inference, provider);
  const server = nameUpstream(inference.settings, upstreamOf(inference, provider));
  if (first === undefined) throw new Refusal(`${server} lists no models. Load one, or set CODEMODE_MODEL.`);
  if (others.length === 0) return first;
  const lines = [first, ...others].slice(0, MOST_MODELS_NAMED).map((id) => `  ${id}`);
  if (others.length >= lines.length) lines.push(`  and ${others.length + 1 - lines.length} more`);
  throw new Refusal(
    `${server} has several models. Pick one with CODEMODE_MODEL or --model ${provider}/ID:\n${lines.join('\n')}`,
  );
}

/** A service with an address of its own has its models in the catalogue. Any other is asked. */
export async function listModels(inference: Inference, provider: Provider): Promise<string[]> {
  const { settings } = inference;
  const upstream = upstreamOf(inference, provider);
  const { service, keySetting, urlSetting } = upstream;
  if (SERVICE_TABLE[service].url) return cataloguedModels(service);
  requireConfigured(inference, provider);
  const refuse = (problem: string): Refusal =>
    new Refusal(`${nameUpstream(settings, upstream)} ${problem}`, 502);

  const response = await fetchModelList(settings, upstream, AbortSignal.timeout(LIST_TIMEOUT_MS)).catch(
    (error) => {
      const cause = quoteUpstream(settings, upstream, messageOf(error));
      throw refuse(`could not be reached (${cause}). Start it, or correct ${urlSetting}.`);
    },
  );
  const list = modelListSchema.safeParse(await response.json().catch(() => null));
  if (response.ok && list.success) return (list.data.data ?? []).map(({ id }) => id);
  throw refuse(
    [401, 403].includes(response.status)
      ? `refused to list its models (HTTP ${response.status}). Check ${keySetting}.`
      : `gave no list of models (HTTP ${response.status}). Check ${urlSetting}, which usually ends in /v1, or set CODEMODE_MODEL.`,
  );
}

/** Model settings that do not do what their owner probably expects, each with its fix. */
export function settingNotices(inference: Inference): string[] {
  const { settings } = inference;
  const chosen = defaultProvider(inference);
  const notices = [...new Set([...providersIn(settings), ...(chosen ? [chosen] : [])])].map((provider) => {
    // Nobody names a provider by accident, so one that is not the default needs no notice for that.
    if (provider === chosen || !PROVIDERS.some((name) => name === provider))
      return missingSettings(inference, provider);
    const { keySetting, needs } = upstreamOf(inference, provider);
    const lacking = unsetNeeds(inference, provider);
    const set = [...new Set([...needs, keySetting])].filter((name) => settings[name]);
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
      `CODEMODE_MODEL is set but unused, as no provider is chosen. Set CODEMODE_PROVIDER to one of ${providersIn(settings).join(', ')}.`,
    );
  }
  return notices.filter((notice) => notice !== null);
}
