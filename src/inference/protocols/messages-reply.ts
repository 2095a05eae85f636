import { fieldsOf, listOf, parseJson, textOf } from '#core/value/untyped-json.ts';
import type { JsonObject } from '../json.ts';
import type { ReportedUsage } from '../usage.ts';
import { frame, type Reply, type StopReason } from './protocol.ts';
import { readStop } from './stops.ts';
import { readAnthropicUsage } from './usage-fields.ts';

/** The events that would have streamed a message that came whole. */
function eventsOf({ content, stop_reason = null, usage = {}, ...message }: JsonObject): JsonObject[] {
  const blocks = listOf(content).flatMap((block, index): JsonObject[] => {
    const [content_block, delta]: [JsonObject, JsonObject | null] =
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

/** The fields of a block that its deltas add text to. */
const GROWING = ['text', 'thinking', 'signature', 'partial_json'];

/** Passes a Messages stream through, reading its usage on the way. */
export class MessagesReply implements Reply {
  stop: StopReason | null = null;
  /** The opening waits for the first output, so that a failure before then can be retried unseen. */
  readonly #held: string[] = [];
  readonly #usage: JsonObject = {};
  readonly #message: JsonObject = {};
  readonly #blocks = new Map<unknown, JsonObject>();
  #thinking = false;

  push(received: JsonObject): { frames: string[]; output: boolean } {
    let output = false;
    for (const event of received.type === 'message' ? eventsOf(received) : [received]) {
      const type = textOf(event.type);
      // Thinking that is not displayed shows itself only by pings.
      output ||= type === 'ping' && this.#thinking;
      if (!/^(message_start|message_delta|content_block_\w+)$/.test(type)) continue;
      const usage = fieldsOf(event.usage ?? fieldsOf(event.message).usage);
      for (const [name, count] of Object.entries(usage)) if (count !== null) this.#usage[name] = count;
      if (type.startsWith('content_block')) {
        output = true;
        this.#grow(event);
        this.#thinking = type !== 'content_block_stop' && this.#blocks.get(event.index)?.type === 'thinking';
      } else Object.assign(this.#message, fieldsOf(event.message ?? event.delta));
      const reason = textOf(fieldsOf(event.delta).stop_reason);
      if (reason) this.stop = readStop(reason);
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

  whole(): JsonObject {
    const content = Array.from(this.#blocks.values(), ({ partial_json, ...block }) =>
      partial_json ? { ...block, input: fieldsOf(parseJson(textOf(partial_json))) } : block,
    );
    return { type: 'message', role: 'assistant', ...this.#message, content, usage: this.#usage };
  }

  report(): ReportedUsage | null {
    return readAnthropicUsage(this.#usage);
  }

  #grow({ index, content_block, delta }: JsonObject): void {
    const block = this.#blocks.get(index) ?? { ...fieldsOf(content_block) };
    this.#blocks.set(index, block);
    for (const [name, text] of Object.entries(fieldsOf(delta)))
      if (GROWING.includes(name)) block[name] = textOf(block[name]) + textOf(text);
  }
}
