import { fieldsOf, listOf, textOf } from '#core/value/untyped-json.ts';
import type { JsonObject } from '../json.ts';
import type { ReportedUsage } from '../usage.ts';
import { frame, type Reply, type StopReason } from './protocol.ts';
import { readStop } from './stops.ts';
import { readOpenAiUsage } from './usage-fields.ts';

const OPENINGS = ['response.created', 'response.queued', 'response.in_progress'];
const ENDINGS = ['response.completed', 'response.incomplete'];

/** The events that would have streamed a response that came whole. */
function eventsOf(response: JsonObject): JsonObject[] {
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
  stop: StopReason | null = null;
  /** The opening waits for the first output, and the ending for the ledger. */
  readonly #held: string[] = [];
  readonly #items: unknown[] = [];
  #response: JsonObject = {};

  push(received: JsonObject): { frames: string[]; output: boolean } {
    const frames: string[] = [];
    for (const event of received.object === 'response' ? eventsOf(received) : [received]) {
      const type = textOf(event.type);
      if (!/^response\.[\w.]+$/.test(type)) continue;
      this.#held.push(frame(event, type));
      if (type === 'response.output_item.done') this.#items.push(event.item);
      if (ENDINGS.includes(type)) {
        this.#response = fieldsOf(event.response);
        const { status, incomplete_details } = this.#response;
        this.stop = readStop(
          textOf(fieldsOf(incomplete_details).reason ?? status) || type.slice('response.'.length),
        );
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

  /** Some servers do not repeat the output in their last event. */
  whole(): JsonObject {
    const output = listOf(this.#response.output);
    return { object: 'response', ...this.#response, output: output.length > 0 ? output : this.#items };
  }

  report(): ReportedUsage | null {
    return readOpenAiUsage(fieldsOf(this.#response.usage));
  }
}
