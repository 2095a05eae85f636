import { APIS, SERVICES, type Api, type Provider, type ServiceName } from '#core/agent/model.ts';

/** What Molt knows of a service beyond its models. */
export interface Service {
  label: string;
  /** Its own address, where it has just one. */
  url?: string;
  /** The hosts that it is recognised by. */
  hosts?: RegExp;
  /** The protocols that it may serve. The first is for a model that the catalogue lacks. */
  apis: readonly [Api, ...Api[]];
  /** The header that carries the key, if that is not a bearer token. */
  keyHeader?: string;
  /** The header that sends a conversation back to the machine that has cached it. */
  sessionHeader?: string;
}

const CHAT = 'openai-completions';

export const SERVICE_TABLE: Record<ServiceName, Service> = {
  'cloudflare-workers-ai': {
    label: 'Workers AI',
    url: 'https://api.cloudflare.com/client/v4',
    apis: [CHAT],
    sessionHeader: 'x-session-affinity',
  },
  anthropic: {
    label: 'Anthropic',
    url: 'https://api.anthropic.com',
    hosts: /^api\.anthropic\.com$/,
    apis: ['anthropic-messages'],
    keyHeader: 'x-api-key',
  },
  'openai-compatible': { label: 'The model server', apis: APIS },
  openai: {
    label: 'OpenAI',
    url: 'https://api.openai.com/v1',
    hosts: /(^|\.)api\.openai\.com$/,
    apis: ['openai-responses', CHAT],
  },
  azure: {
    label: 'Azure OpenAI',
    hosts: /\.(openai|cognitiveservices|ai)\.azure\.com$/,
    apis: [CHAT, 'openai-responses'],
    keyHeader: 'api-key',
  },
  openrouter: {
    label: 'OpenRouter',
    url: 'https://openrouter.ai/api/v1',
    hosts: /(^|\.)openrouter\.ai$/,
    apis: APIS,
    sessionHeader: 'x-session-id',
  },
  gemini: {
    label: 'Gemini',
    url: 'https://generativelanguage.googleapis.com/v1beta/openai',
    hosts: /^generativelanguage\.googleapis\.com$/,
    apis: [CHAT],
  },
  deepseek: { label: 'DeepSeek', url: 'https://api.deepseek.com', hosts: /^api\.deepseek\.com$/, apis: APIS },
  groq: { label: 'Groq', url: 'https://api.groq.com/openai/v1', hosts: /^api\.groq\.com$/, apis: APIS },
  mistral: { label: 'Mistral', url: 'https://api.mistral.ai/v1', hosts: /^api\.mistral\.ai$/, apis: [CHAT] },
  xai: { label: 'xAI', url: 'https://api.x.ai/v1', hosts: /^api\.x\.ai$/, apis: APIS },
};

/** The service that an address is known for, or else the one that the provider is named after. */
export function recogniseService(provider: Provider, url: string | undefined): ServiceName {
  const host = url ? new URL(url).hostname : '';
  return (
    SERVICES.find((name) => SERVICE_TABLE[name].hosts?.test(host)) ??
    SERVICES.find((name) => name === provider) ??
    'openai-compatible'
  );
}
