import {
  clampThinkingBudgetToAnswerRoom,
  thinkingBudgetForLevel,
} from '@earendil-works/pi-ai/api/simple-options';
import type { Effort } from '#core/agent/model.ts';
import { countOf, fieldsOf, listOf } from '#core/value/untyped-json.ts';
import { without, type JsonObject } from '../json.ts';
import { effortWord, wantsCacheMarkers, withCacheMarker, withCacheMarkers } from './fitting.ts';
import type { Target } from './protocol.ts';

const LEAST_THINKING_BUDGET = 1_024;
/** Without a summary, a model that thinks for minutes looks like a provider that has gone silent. */
const ADAPTIVE = { type: 'adaptive', display: 'summarized' };

/** Puts the run's effort in place of any that the agent set, for the request or for one message. */
function withEffort(body: JsonObject, { entry }: Target, effort: Effort): JsonObject {
  const config = without(fieldsOf(body.output_config), 'effort');
  const messages = listOf(body.messages)
    .map((message) => without(message, 'output_config'))
    .filter(({ role, content }) => role !== 'system' || (content as string | unknown[]).length > 0);
  const rest = {
    ...without(body, 'output_config'),
    ...(Object.keys(config).length > 0 && { output_config: config }),
    messages,
  };
  if (effort === 'off') return { ...without(rest, 'context_management'), thinking: { type: 'disabled' } };
  if (entry && !entry.compat?.forceAdaptiveThinking)
    return { ...rest, thinking: { type: 'enabled', budget_tokens: thinkingBudgetForLevel(effort) } };
  return {
    ...rest,
    thinking: { ...ADAPTIVE, ...without(fieldsOf(body.thinking), 'type', 'budget_tokens') },
    output_config: { ...config, effort: effortWord(entry, effort === 'minimal' ? 'low' : effort) },
  };
}

/** A thinking budget must leave room for the answer, and cannot go with a forced tool call. */
function withBudgetThatFits(body: JsonObject, outputTokens: number): JsonObject {
  const thinking = fieldsOf(body.thinking);
  if (thinking.type !== 'enabled') return body;
  const budget_tokens = clampThinkingBudgetToAnswerRoom(countOf(thinking.budget_tokens), outputTokens);
  const forced = ['any', 'tool'].includes(String(fieldsOf(body.tool_choice).type));
  return budget_tokens < LEAST_THINKING_BUDGET || forced
    ? without(body, 'thinking', 'context_management')
    : { ...body, thinking: { ...thinking, budget_tokens } };
}

export function fitMessages(given: JsonObject, target: Target): JsonObject {
  const { model, entry, outputTokens } = target;
  const alwaysThinks = entry?.compat?.forceAdaptiveThinking && entry.thinkingLevelMap?.off === null;
  const reasoned = model.effort
    ? withEffort(given, target, model.effort)
    : { ...(alwaysThinks && { thinking: ADAPTIVE }), ...given };
  const body = withBudgetThatFits(reasoned, outputTokens);
  return {
    ...body,
    ...(wantsCacheMarkers(body) && {
      system: body.system && withCacheMarker(body.system),
      messages: withCacheMarkers(listOf(body.messages)),
    }),
    max_tokens: outputTokens,
  };
}
