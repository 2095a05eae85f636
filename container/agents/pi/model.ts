import type { StreamFn } from '@earendil-works/pi-agent-core';
import type {
  Api,
  AssistantMessage,
  Model,
  SimpleStreamOptions,
  TranscriptContext,
} from '@earendil-works/pi-ai';
import { APIS } from '#core/agent/model.ts';
import type { ProxiedModel } from '#core/protocol/agent.ts';
import { apiAskedFor, ASK_AGAIN, MOST_RETRIES } from '#inference/retry.ts';
import type { RefereeClient } from '../../referee-link.ts';

/** Anthropic's brings its SDK, so it is loaded only when it is used. */
const CLIENTS: Record<ProxiedModel['api'], () => Promise<{ stream: unknown }>> = {
  'openai-completions': () => import('@earendil-works/pi-ai/api/openai-completions'),
  'openai-responses': () => import('@earendil-works/pi-ai/api/openai-responses'),
  'anthropic-messages': () => import('@earendil-works/pi-ai/api/anthropic-messages'),
};

export async function preloadModelClient(): Promise<void> {
  await CLIENTS['openai-completions']();
}

/** The proxy as a pi model. It is told of no price, reasoning or quirk, as the proxy sees to those for every agent. */
export function piModel({
  id,
  api,
  baseUrl,
  contextWindow,
  maxOutputTokens,
  images,
}: ProxiedModel): Model<Api> {
  return {
    id,
    name: id,
    api,
    provider: 'molt',
    // Anthropic's SDK adds the /v1 itself.
    baseUrl: api === 'anthropic-messages' ? baseUrl.replace(/\/v1$/, '') : baseUrl,
    reasoning: false,
    input: images === false ? ['text'] : ['text', 'image'],
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    contextWindow,
    maxTokens: maxOutputTokens,
  };
}

/**
 * Gets one whole reply, reporting its text as it comes. Only the proxy can ask for a retry. A reply
 * that a limit cut off has the stop reason `length`, and the run's ledger names the limit.
 */
export async function askModel(
  model: ProxiedModel,
  context: TranscriptContext,
  { signal, identity }: SimpleStreamOptions,
  referee: RefereeClient,
): Promise<AssistantMessage> {
  // A conversation stays in the protocol that the proxy has turned it to.
  const answered = context.messages.findLast((message) => message.role === 'assistant');
  let api = APIS.find((name) => name === answered?.api) ?? model.api;
  const options = { apiKey: model.token, maxRetries: 0, signal, identity };
  for (let retries = 0; ; retries++) {
    const stream = (await CLIENTS[api]()).stream as StreamFn;
    const events = await stream(piModel({ ...model, api }), context, options);
    for await (const event of events) {
      if (event.type === 'text_delta') referee.report({ type: 'text', text: event.delta });
      if (event.type === 'thinking_delta') referee.report({ type: 'thinking', text: event.delta });
    }
    const reply = await events.result();
    const error = reply.errorMessage ?? '';
    const other = apiAskedFor(error);
    if (!(other || error.includes(ASK_AGAIN)) || retries >= MOST_RETRIES) return reply;
    if (other) api = other;
    else referee.report({ type: 'text', text: '\n[The reply broke off, so it is asked for again.]\n' });
  }
}
