import type { Effort } from '#core/agent/model.ts';
import { listOf } from '#core/value/untyped-json.ts';
import { without, type JsonObject } from '../json.ts';
import { effortWord, wantsCacheMarkers, withCacheMarkers } from './fitting.ts';
import type { Target } from './protocol.ts';

/** An effort, in the form that the catalogue gives for this model. */
function effortFields({ entry, service }: Target, effort: Effort): JsonObject {
  if (entry?.reasoning === false) return {};
  const word = effortWord(entry, effort);
  if (service === 'openrouter') return { reasoning: { effort: word } };
  if (entry?.compat?.thinkingFormat !== 'deepseek') return { reasoning_effort: word };
  return effort === 'off'
    ? { thinking: { type: 'disabled' } }
    : { thinking: { type: 'enabled' }, reasoning_effort: word };
}

export function fitChat(body: JsonObject, target: Target): JsonObject {
  const { model, service, entry, outputTokens, session } = target;
  const openAi = service === 'openai' || service === 'azure';
  // OpenAI's reasoning models refuse the older name, which is the only one that some servers know.
  const limit = openAi || entry?.provider === 'openai' ? 'max_completion_tokens' : 'max_tokens';
  const needsMarkers = /claude/i.test(model.id) || (service === 'openrouter' && model.id.startsWith('qwen/'));
  const messages = listOf(body.messages).map((message) =>
    message.role === 'assistant' && entry?.compat?.requiresReasoningContentOnAssistantMessages
      ? { ...message, reasoning_content: message.reasoning_content ?? '' }
      : message,
  );
  return {
    ...(model.effort ? without(body, 'reasoning_effort', 'reasoning') : body),
    ...(model.effort && effortFields(target, model.effort)),
    messages: needsMarkers && wantsCacheMarkers(body) ? withCacheMarkers(messages) : messages,
    [limit]: outputTokens,
    stream_options: { include_usage: true },
    ...(service === 'openai' && { prompt_cache_key: session }),
  };
}
