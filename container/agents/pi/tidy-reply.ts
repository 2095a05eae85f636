import type { AssistantMessage, ToolCall } from '@earendil-works/pi-ai';
import { clip } from '#core/text/describe.ts';
import { LIMITS } from '#core/limits.ts';
import { extractCalls } from '#core/agent/text-calls.ts';

const ERROR_CHARS = 1_000;

function nestsPast(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => nestsPast(item, levels - 1));
}

/** A call is replayed in every later request, so it must be one that no provider refuses. */
function replayable(call: ToolCall): ToolCall {
  const name =
    call.name
      .replace(/^functions\.|<\|.*/g, '')
      .trim()
      .replace(/[^\w-]/g, '_')
      .slice(0, 64) || 'unnamed';
  const problem = nestsPast(call.arguments, LIMITS.valueDepth)
    ? `They nest more than ${LIMITS.valueDepth} levels deep.`
    : call.argumentsError;
  return problem
    ? { ...call, name, arguments: {}, argumentsError: clip(problem, ERROR_CHARS) }
    : { ...call, name };
}

/** The reply as the agent loop should see it: with its calls made real and safe, and at most `callsLeft` of them. */
export function tidyReply(reply: AssistantMessage, toolNames: string[], callsLeft: number): AssistantMessage {
  if (reply.stopReason === 'error' || reply.stopReason === 'aborted') return reply;
  const native = reply.content.some(({ type }) => type === 'toolCall');
  const blocks = reply.content.flatMap((block): AssistantMessage['content'] => {
    if (native || block.type !== 'text') return [block];
    const { text, calls } = extractCalls(block.text, toolNames);
    return [{ ...block, text }, ...calls];
  });
  let calls = 0;
  const content = blocks
    .filter(({ type }) => type !== 'toolCall' || ++calls <= callsLeft)
    .map((block) => (block.type === 'toolCall' ? replayable(block) : block));
  return {
    ...reply,
    content,
    stopReason: calls > 0 && reply.stopReason === 'stop' ? 'toolUse' : reply.stopReason,
  };
}
