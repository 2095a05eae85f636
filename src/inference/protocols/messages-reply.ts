import { countOf, fieldsOf, listOf, textOf } from '#core/value/untyped-json.ts';
import type { Fields } from '#core/value/value.ts';
import { totalTokens, type Tokens } from '../usage.ts';
import { frame, type Reply } from './protocol.ts';

/** The events that would have streamed a message that came whole. */
function eventsOf({ content, stop_reason = null, usage = {}, ...message }: Fields): Fields[] {
  const blocks = listOf(content).flatMap((block, index): Fields[] => {
    const [content_block, delta]: [Fields, Fields | null] =
      block.type === 'tool_use'
        ? [
            { ...block, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(block.input ?? {}) },
          ]
        : block.type === 'text'
          ? [
              { ...block, text: '' },
              { type: 'text_delta', text: textOf(block.text) },
            ]
          : [block, null];
    return [
      { type: 'content_block_start', index, content_block },
      ...(delta ? [{ type: 'content_block_delta', index, delta }] : []),
      { type: 'content_block_stop', index },
    ];
  });
  return [
    { type: 'message_start', message: { ...message, content: [], usage } },
    ...blocks,
    { type: 'message_delta', delta: { stop_reason: stop_reason ?? 'end_turn' }, usage },
  ];
}

/** Passes a Messages stream through, reading its usage on the way. */
export class MessagesReply implements Reply {
  /** The opening waits for the first output, so that a failure before then can be retried unseen. */
  readonly #held: string[] = [];
  readonly #usage: Fields = {};
  ended = false;

  push(received: Fields): { frames: string[]; output: boolean } {
    let output = false;
    for (const event of received.type === 'message' ? eventsOf(received) : [received]) {
      const type = textOf(event.type);
      if (!/^(message_start|message_delta|content_block_\w+)$/.test(type)) continue;
      const usage = fieldsOf(event.usage ?? fieldsOf(event.message).usage);
      for (const [name, count] of Object.entries(usage)) if (count !== null) this.#usage[name] = count;
      this.ended ||= Boolean(fieldsOf(event.delta).stop_reason);
      output ||= type.startsWith('content_block');
      this.#held.push(frame(event, type));
    }
    return { frames: output ? this.#held.splice(0) : [], output };
  }

  looksWhole(): boolean {
    return false;
  }

  finish(): string[] {
    return [...this.#held, frame({ type: 'message_stop' }, 'message_stop')];
  }

  tokens(): Tokens | null {
    const usage = this.#usage;
    const cacheWriteLong = countOf(fieldsOf(usage.cache_creation).ephemeral_1h_input_tokens);
    const tokens = {
      input: countOf(usage.input_tokens),
      output: countOf(usage.output_tokens),
      cacheRead: countOf(usage.cache_read_input_tokens),
      cacheWrite: Math.max(0, countOf(usage.cache_creation_input_tokens) - cacheWriteLong),
      cacheWriteLong,
    };
    return totalTokens(tokens) > 0 ? tokens : null;
  }
}
