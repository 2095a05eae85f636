import type { Api, Provider, ServiceName } from '#core/agent/model.ts';
import { providerSetting } from '#core/settings/named-providers.ts';
import type { SettingName, Settings } from '#core/settings/settings.ts';
import { clip } from '#core/text/describe.ts';
import type { JsonObject } from './json.ts';
import { recogniseService, SERVICE_TABLE } from './services.ts';
import { runOnBinding } from './workers-ai.ts';

export interface Inference {
  settings: Settings;
  /** The Workers AI binding. */
  ai?: Ai;
}

/** How one provider is reached. Keys and addresses are read in this file and nowhere else. */
export interface Upstream {
  service: ServiceName;
  defaultModel: string | null;
  keySetting: SettingName;
  urlSetting: SettingName;
  /** The settings without which it cannot be used. */
  needs: SettingName[];
}

/** A request as it goes to a provider. */
export interface Outgoing {
  api: Api;
  body: JsonObject;
  /** Anthropic's beta features. */
  betas: string[];
  /** The same for all of a run's requests, so that they meet their cache. */
  session: string;
}

export const PATHS: Record<Api, string> = {
  'openai-completions': '/chat/completions',
  'openai-responses': '/responses',
  'anthropic-messages': '/messages',
};

export function upstreamOf({ settings, ai }: Inference, provider: Provider): Upstream {
  if (provider === 'cloudflare-workers-ai') {
    return {
      service: provider,
      defaultModel: '@cf/zai-org/glm-5.3',
      keySetting: 'CLOUDFLARE_API_KEY',
      urlSetting: 'CLOUDFLARE_BASE_URL',
      needs: ai ? [] : ['CLOUDFLARE_ACCOUNT_ID', 'CLOUDFLARE_API_KEY'],
    };
  }
  if (provider === 'anthropic') {
    return {
      service: provider,
      defaultModel: 'claude-sonnet-5-6',
      keySetting: 'ANTHROPIC_API_KEY',
      urlSetting: 'ANTHROPIC_BASE_URL',
      needs: ['ANTHROPIC_API_KEY'],
    };
  }
  if (provider === 'openai-compatible') {
    return {
      service: recogniseService(provider, settings.OPENAI_BASE_URL),
      defaultModel: null,
      keySetting: 'OPENAI_API_KEY',
      urlSetting: 'OPENAI_BASE_URL',
      needs: ['OPENAI_BASE_URL'],
    };
  }
  const [keySetting, urlSetting] = [providerSetting(provider, 'KEY'), providerSetting(provider, 'URL')];
  const stated = settings[providerSetting(provider, 'SERVICE')] as ServiceName | undefined;
  const service = stated ?? recogniseService(provider, settings[urlSetting]);
  return {
    service,
    defaultModel: settings[providerSetting(provider, 'MODEL')] ?? null,
    keySetting,
    urlSetting,
    needs: SERVICE_TABLE[service].url && !settings[urlSetting] ? [keySetting] : [urlSetting],
  };
}

/** The address keeps its query, such as Azure's `api-version`. */
function endpoint(settings: Settings, { service, urlSetting }: Upstream, path: string): URL {
  const url = new URL(String(settings[urlSetting] ?? SERVICE_TABLE[service].url));
  let base = url.pathname.replace(/\/$/, '');
  if (service === 'cloudflare-workers-ai') base += `/accounts/${settings.CLOUDFLARE_ACCOUNT_ID}/ai/v1`;
  if (service === 'anthropic') base = `${base.replace(/\/v1$/, '')}/v1`;
  // Azure's portal shows a resource's address without the API's path.
  if (service === 'azure' && ['', '/openai'].includes(base)) base = '/openai/v1';
  url.pathname = base + path;
  return url;
}

async function call(
  settings: Settings,
  upstream: Upstream,
  path: string,
  init: RequestInit,
): Promise<Response> {
  const key = settings[upstream.keySetting];
  const { keyHeader } = SERVICE_TABLE[upstream.service];
  const headers = new Headers(init.headers);
  if (key) headers.set(keyHeader ?? 'authorization', keyHeader ? String(key) : `Bearer ${key}`);
  return fetch(endpoint(settings, upstream, path), {
    ...init,
    headers,
    // A redirect would carry the key to an address that nobody configured.
    redirect: 'manual',
  });
}

export function sendUpstream(
  { settings, ai }: Inference,
  upstream: Upstream,
  { api, body, betas, session }: Outgoing,
  signal: AbortSignal,
): Promise<Response> {
  const { sessionHeader } = SERVICE_TABLE[upstream.service];
  const affinity = sessionHeader ? { [sessionHeader]: session } : {};
  if (ai && upstream.service === 'cloudflare-workers-ai') return runOnBinding(ai, body, affinity, signal);
  const headers = {
    'content-type': 'application/json',
    ...affinity,
    ...(api === 'anthropic-messages' && { 'anthropic-version': '2023-06-01' }),
    ...(betas.length > 0 && { 'anthropic-beta': betas.join(',') }),
  };
  return call(settings, upstream, PATHS[api], {
    method: 'POST',
    headers,
    body: JSON.stringify(body),
    signal,
  });
}

export function fetchModelList(
  settings: Settings,
  upstream: Upstream,
  signal: AbortSignal,
): Promise<Response> {
  return call(settings, upstream, '/models', { signal });
}

/** The provider as a message's subject, with its address when that is a setting. */
export function nameUpstream(settings: Settings, { service, urlSetting }: Upstream): string {
  const { label } = SERVICE_TABLE[service];
  const address = settings[urlSetting];
  return address ? `${label} at ${new URL(String(address)).host}` : label;
}

/** A provider's words, made fit to show: some echo the key that they were sent. */
export function quoteUpstream(settings: Settings, { keySetting }: Upstream, text: string): string {
  const key = settings[keySetting];
  return clip(
    (key ? text.replaceAll(String(key), '[key]') : text)
      .replace(/\/\/[^/\s@]+@/g, '//')
      .replace(/\s+/g, ' ')
      .trim(),
    400,
  );
}
