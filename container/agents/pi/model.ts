import type { StreamFn } from '@earendil-works/pi-agent-core';
import type {
  Api,
  AssistantMessage,
  Model,
  SimpleStreamOptions,
  TranscriptContext,
} from '@earendil-works/pi-ai';
import type { RunnerSetup } from '#core/protocol/runner.ts';
import { ASK_AGAIN, MOST_RETRIES } from '#inference/retry.ts';
import type { Referee } from '../../agent.ts';

export type RunModel = NonNullable<RunnerSetup['model']>;

/** Anthropic's brings its SDK, so it is loaded only when it is used. */
const CLIENTS: Record<RunModel['api'], () => Promise<{ stream: unknown }>> = {
  'openai-completions': () => import('@earendil-works/pi-ai/api/openai-completions'),
  'anthropic-messages': () => import('@earendil-works/pi-ai/api/anthropic-messages'),
};

export async function preloadModelClient(): Promise<void> {
  await CLIENTS['openai-completions']();
}

/** The proxy as a pi model. Prices are the ledger's business, and the model reasons as its provider's default has it. */
export function piModel({ id, api, baseUrl, contextWindow, maxOutputTokens }: RunModel): Model<Api> {
  return {
    id,
    name: id,
    api,
    provider: 'molt',
    // Anthropic's SDK adds the /v1 itself.
    baseUrl: api === 'anthropic-messages' ? baseUrl.replace(/\/v1$/, '') : baseUrl,
    reasoning: false,
    input: ['text', 'image'],
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    contextWindow,
    maxTokens: maxOutputTokens,
  };
}

/** Gets one whole reply, reporting its text as it comes. Only the proxy can ask for a retry. */
export async function askModel(
  model: RunModel,
  context: TranscriptContext,
  { signal, identity }: SimpleStreamOptions,
  referee: Referee,
): Promise<AssistantMessage> {
  const stream = (await CLIENTS[model.api]()).stream as StreamFn;
  const options = { apiKey: model.token, maxRetries: 0, signal, identity };
  for (let retries = 0; ; retries++) {
    const events = await stream(piModel(model), context, options);
    for await (const event of events) {
      if (event.type === 'text_delta') referee.report({ type: 'text', text: event.delta });
      if (event.type === 'thinking_delta') referee.report({ type: 'thinking', text: event.delta });
    }
    const reply = await events.result();
    const cut = reply.stopReason === 'error' && reply.errorMessage?.includes(ASK_AGAIN);
    if (!cut || retries >= MOST_RETRIES) return reply;
    referee.report({ type: 'text', text: '\n[The reply broke off, so it is asked for again.]\n' });
  }
}
