import type { Activity } from '#core/protocol/activity.ts';
import { fieldsOf, listOf } from '#core/value/untyped-json.ts';
import { eventOf, toolCall, toolResult, words } from '../events.ts';
import { modelOf, withoutVersion, type Launcher } from '../launch.ts';

/** Claude names a tool only in its call, so a reader remembers them. */
function reader(): (line: string) => Activity[] {
  const names = new Map<unknown, unknown>();
  return (line) => {
    const { type, message } = eventOf(line);
    return listOf(fieldsOf(message).content).flatMap((block) => {
      if (block.type === 'tool_result')
        return toolResult(names.get(block.tool_use_id), !block.is_error, block.content);
      if (block.type !== 'tool_use') return type === 'assistant' ? words(block) : [];
      names.set(block.id, block.name);
      return toolCall(block.name, block.input);
    });
  };
}

export const launch: Launcher = async (setup) => {
  const { id, baseUrl, token, maxOutputTokens } = modelOf(setup);
  return {
    args: [
      ...['--print', '--output-format', 'stream-json', '--verbose', '--dangerously-skip-permissions'],
      ...(setup.systemPrompt ? [`--append-system-prompt=${setup.systemPrompt}`] : []),
      ...['--model', id, '--disallowedTools', 'WebSearch,WebFetch'],
    ],
    env: {
      ANTHROPIC_BASE_URL: withoutVersion(baseUrl),
      ANTHROPIC_API_KEY: token,
      // The run's token is good for one model, so that one does the small jobs too.
      ...Object.fromEntries(
        ['HAIKU', 'SONNET', 'OPUS'].map((size) => [`ANTHROPIC_DEFAULT_${size}_MODEL`, id]),
      ),
      CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(maxOutputTokens),
      CLAUDE_CODE_MAX_RETRIES: '2',
      CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: '1',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    },
    read: reader(),
  };
};
