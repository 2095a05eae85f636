import { countOf, fieldsOf, listOf, textOf } from '#core/value/untyped-json.ts';
import type { Fields } from '#core/value/value.ts';
import { Trouble, troubleIn } from '../trouble.ts';
import { NO_TOKENS, totalTokens, type Tokens } from '../usage.ts';
import { frame, type Reply } from './protocol.ts';

const OPENINGS = ['response.created', 'response.queued', 'response.in_progress'];
const ENDINGS = ['response.completed', 'response.incomplete'];

/** The events that would have streamed a response that came whole. */
function eventsOf(response: Fields): Fields[] {
  return [
    { type: 'response.created', response: { ...response, output: [] } },
    ...listOf(response.output).flatMap((item, output_index) =>
      ['added', 'done'].map((stage) => ({ type: `response.output_item.${stage}`, output_index, item })),
    ),
    { type: response.status === 'incomplete' ? 'response.incomplete' : 'response.completed', response },
  ];
}

/** Passes a Responses stream through, reading its usage on the way. */
export class ResponsesReply implements Reply {
  /** The opening waits for the first output, and the ending for the ledger. */
  readonly #held: string[] = [];
  #usage: Fields = {};
  ended = false;

  push(received: Fields): { frames: string[]; output: boolean } {
    const frames: string[] = [];
    for (const event of received.object === 'response' ? eventsOf(received) : [received]) {
      const type = textOf(event.type);
      if (type === 'error' || type === 'response.failed')
        throw troubleIn({ error: fieldsOf(event.response).error ?? event }, false) ?? new Trouble('failing');
      if (!/^response\.[\w.]+$/.test(type)) continue;
      this.#held.push(frame(event, type));
      if (ENDINGS.includes(type)) {
        this.ended = true;
        this.#usage = fieldsOf(fieldsOf(event.response).usage);
      } else if (!OPENINGS.includes(type)) frames.push(...this.#held.splice(0));
    }
    return { frames, output: frames.length > 0 };
  }

  looksWhole(): boolean {
    return false;
  }

  finish(): string[] {
    return this.#held;
  }

  tokens(): Tokens | null {
    const { input_tokens, input_tokens_details, output_tokens } = this.#usage;
    const cacheRead = countOf(fieldsOf(input_tokens_details).cached_tokens);
    const input = Math.max(0, countOf(input_tokens) - cacheRead);
    const tokens = { ...NO_TOKENS, input, cacheRead, output: countOf(output_tokens) };
    return totalTokens(tokens) > 0 ? tokens : null;
  }
}
