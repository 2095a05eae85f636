import { listOf, textOf } from '#core/value/untyped-json.ts';
import { isFields } from '#core/value/value.ts';
import type { JsonObject } from '../json.ts';
import { packReplay, type Replay } from './chat-replay.ts';

const TEXT_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_text'];

/** Gathers a chat reply's reasoning, in whichever form it comes, so that it can go back in that form. */
export class ChatReasoning {
  /** The field that held it, which is the one that the server expects back. */
  readonly #text: Record<string, string> = {};
  readonly #details: JsonObject[] = [];
  readonly #blocks: JsonObject[] = [];
  readonly #extra: JsonObject = {};
  #parts = '';

  /** Returns the fields of the delta to pass on. */
  add(delta: JsonObject): JsonObject {
    const passed: JsonObject = {};
    const field = TEXT_FIELDS.find((name) => textOf(delta[name]));
    if (field) {
      passed[field] = delta[field];
      this.#text[field] = (this.#text[field] ?? '') + textOf(delta[field]);
    }
    const thought = listOf(delta.content)
      .filter(({ type }) => type === 'thinking')
      .flatMap(({ thinking }) =>
        Array.isArray(thinking) ? listOf(thinking).map(({ text }) => text) : thinking,
      )
      .map(textOf)
      .join('');
    this.#parts += thought;
    if (thought) passed.reasoning ??= thought;

    const details = listOf(delta.reasoning_details);
    if (details.length > 0) passed.reasoning_details = details;
    for (const detail of details) this.#addDetail(detail);
    for (const block of listOf(delta.thinking_blocks)) this.#addBlock(block);
    if (isFields(delta.extra_content)) this.#extra.extra_content = delta.extra_content;
    return passed;
  }

  /** The detail that carries what a client would drop, if there is any such thing. */
  packed(calls: Replay['calls']): JsonObject[] {
    const message = { ...this.#extra, ...(this.#blocks.length > 0 && { thinking_blocks: this.#blocks }) };
    const parts = this.#parts ? [{ type: 'thinking', thinking: [{ type: 'text', text: this.#parts }] }] : [];
    if (Object.keys({ ...message, ...calls }).length + parts.length === 0) return [];
    // A client that returns details leaves out the plain text.
    return [packReplay({ message: { ...this.#text, ...message }, parts, calls })];
  }

  /** The fields of a whole message. */
  whole(calls: Replay['calls']): JsonObject {
    const details = [...this.#details, ...this.packed(calls)];
    return { ...this.#text, ...(details.length > 0 && { reasoning_details: details }) };
  }

  #addDetail(detail: JsonObject): void {
    const last = this.#details.at(-1);
    const field = { 'reasoning.text': 'text', 'reasoning.summary': 'summary' }[textOf(detail.type)];
    if (!field || !last || last.type !== detail.type || last.index !== detail.index) {
      this.#details.push({ ...detail });
      return;
    }
    last[field] = textOf(last[field]) + textOf(detail[field]);
    if (detail.signature) last.signature = detail.signature;
  }

  /** A block streams in pieces, and its signature ends it. */
  #addBlock(block: JsonObject): void {
    const last = this.#blocks.at(-1);
    if (block.type !== 'thinking' || last?.type !== 'thinking' || last.signature) {
      this.#blocks.push({ ...block });
      return;
    }
    last.thinking = textOf(last.thinking) + textOf(block.thinking);
    last.signature = block.signature;
  }
}
