import type { Provider } from '#core/agent/model.ts';
import { clip } from '#core/text/describe.ts';
import { messageOf } from '#core/errors.ts';
import type { SettingName, Settings } from '#core/settings/settings.ts';
import type { Api } from './protocols/protocol.ts';

export interface Inference {
  settings: Settings;
  /** The Workers AI binding. */
  ai?: Ai;
}

type UpstreamBody = { model: string; max_tokens: number } & Record<string, unknown>;

/** How one provider is reached. Keys and addresses are read here and nowhere else. */
export interface Upstream {
  label: string;
  defaultModel: string | null;
  keySetting: SettingName;
  urlSetting: SettingName;
  /** The settings without which it cannot be used. */
  needs(inference: Inference): SettingName[];
  send(inference: Inference, body: UpstreamBody, signal: AbortSignal, api?: Api): Promise<Response>;
}

const ANTHROPIC_VERSION = { 'anthropic-version': '2023-06-01' };

const bearer = (key: string | undefined): Record<string, string> =>
  key ? { authorization: `Bearer ${key}` } : {};

function post(url: string, headers: object, body: object, signal: AbortSignal): Promise<Response> {
  return fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
    // A redirect would carry the key to an address that nobody configured.
    redirect: 'manual',
    signal,
  });
}

async function runOnBinding(
  ai: Ai,
  { model, ...inputs }: UpstreamBody,
  signal: AbortSignal,
): Promise<Response> {
  try {
    // The binding's types list fewer models than Workers AI serves.
    return await ai.run(model as keyof AiModels, inputs as never, { returnRawResponse: true, signal });
  } catch (error) {
    signal.throwIfAborted();
    return new Response(messageOf(error), { status: 502 });
  }
}

export const UPSTREAMS: Record<Provider, Upstream> = {
  'cloudflare-workers-ai': {
    label: 'Workers AI',
    defaultModel: '@cf/zai-org/glm-5.3',
    keySetting: 'CLOUDFLARE_API_KEY',
    urlSetting: 'CLOUDFLARE_BASE_URL',
    needs: ({ ai }) => (ai ? [] : ['CLOUDFLARE_ACCOUNT_ID', 'CLOUDFLARE_API_KEY']),
    send({ settings, ai }, body, signal) {
      if (ai) return runOnBinding(ai, body, signal);
      const base = settings.CLOUDFLARE_BASE_URL ?? 'https://api.cloudflare.com/client/v4';
      const url = `${base}/accounts/${settings.CLOUDFLARE_ACCOUNT_ID}/ai/v1/chat/completions`;
      return post(url, bearer(settings.CLOUDFLARE_API_KEY), body, signal);
    },
  },
  anthropic: {
    label: 'Anthropic',
    defaultModel: 'claude-sonnet-5-6',
    keySetting: 'ANTHROPIC_API_KEY',
    urlSetting: 'ANTHROPIC_BASE_URL',
    needs: () => ['ANTHROPIC_API_KEY'],
    send({ settings }, body, signal) {
      const base = (settings.ANTHROPIC_BASE_URL ?? 'https://api.anthropic.com').replace(/\/v1$/, '');
      const headers = { 'x-api-key': settings.ANTHROPIC_API_KEY, ...ANTHROPIC_VERSION };
      return post(`${base}/v1/messages`, headers, body, signal);
    },
  },
  'openai-compatible': {
    label: 'The model server',
    defaultModel: null,
    keySetting: 'OPENAI_API_KEY',
    urlSetting: 'OPENAI_BASE_URL',
    needs: () => ['OPENAI_BASE_URL'],
    send({ settings }, { max_tokens, ...body }, signal, api) {
      const [base, key] = [settings.OPENAI_BASE_URL, bearer(settings.OPENAI_API_KEY)];
      if (api === 'openai-responses')
        return post(`${base}/responses`, key, { ...body, max_output_tokens: max_tokens }, signal);
      if (api === 'anthropic-messages')
        return post(`${base}/messages`, { ...key, ...ANTHROPIC_VERSION }, { ...body, max_tokens }, signal);
      const url = `${base}/chat/completions`;
      // OpenAI's reasoning models refuse the older name, which is the only one that some servers know.
      const limit = new URL(url).hostname === 'api.openai.com' ? 'max_completion_tokens' : 'max_tokens';
      return post(url, key, { ...body, [limit]: max_tokens }, signal);
    },
  },
};

export function fetchModelList(settings: Settings, signal: AbortSignal): Promise<Response> {
  return fetch(`${settings.OPENAI_BASE_URL}/models`, {
    headers: bearer(settings.OPENAI_API_KEY),
    redirect: 'manual',
    signal,
  });
}

/** The provider as a message's subject, with its address when that is a setting. */
export function nameUpstream(settings: Settings, provider: Provider): string {
  const { label, urlSetting } = UPSTREAMS[provider];
  const address = settings[urlSetting];
  return address ? `${label} at ${new URL(String(address)).host}` : label;
}

/** A provider's words, made fit to show: some echo the key that they were sent. */
export function quoteUpstream(settings: Settings, text: string): string {
  const keys = Object.values(UPSTREAMS).flatMap(({ keySetting }) => settings[keySetting] ?? []);
  const redacted = keys.reduce<string>((rest, key) => rest.replaceAll(String(key), '[key]'), text);
  return clip(
    redacted
      .replace(/\/\/[^/\s@]+@/g, '//')
      .replace(/\s+/g, ' ')
      .trim(),
    300,
  );
}
