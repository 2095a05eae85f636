import type { Effort } from '#core/agent/model.ts';
import { listOf } from '#core/value/untyped-json.ts';
import type { CatalogueEntry } from '../catalogue.ts';
import type { JsonObject } from '../json.ts';

// What the three protocols share in fitting a request to its model.

/** The provider's own word for an effort. */
export function effortWord(entry: CatalogueEntry | undefined, effort: Effort): string {
  return entry?.thinkingLevelMap?.[effort] ?? (effort === 'off' ? 'none' : effort);
}

const MARKER = { cache_control: { type: 'ephemeral' } };

/** Claude caches only up to a marker, and charges for it. So a conversation gets markers, and a lone question none. */
export function wantsCacheMarkers(body: JsonObject): boolean {
  const goesOn =
    listOf(body.tools).length > 0 || listOf(body.messages).some(({ role }) => role === 'assistant');
  return goesOn && !JSON.stringify(body).includes('"cache_control":{');
}

export function withCacheMarker(content: unknown): unknown {
  if (content === '') return content;
  const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : listOf(content);
  return parts.map((part, at) => (at === parts.length - 1 ? { ...part, ...MARKER } : part));
}

/** Marks the system prompt, which all runs share, and the end of the conversation so far. */
export function withCacheMarkers(messages: JsonObject[]): JsonObject[] {
  const last = messages.findLastIndex(({ role }) => role === 'user' || role === 'tool');
  return messages.map((message, at) =>
    at === last || (at === 0 && message.role === 'system')
      ? { ...message, content: withCacheMarker(message.content) }
      : message,
  );
}
