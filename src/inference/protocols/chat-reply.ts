import { randomId } from '#core/random.ts';
import { fieldsOf, listOf, textOf } from '#core/value/untyped-json.ts';
import { isFields } from '#core/value/value.ts';
import type { JsonObject } from '../json.ts';
import { totalTokens, type ReportedUsage } from '../usage.ts';
import { ToolCalls } from './chat-calls.ts';
import { ChatReasoning } from './chat-reasoning.ts';
import { frame, type Reply, type StopReason } from './protocol.ts';
import { readStop } from './stops.ts';
import { readOpenAiUsage } from './usage-fields.ts';

function contentOf(content: unknown): string {
  return Array.isArray(content)
    ? listOf(content)
        .map(({ text }) => textOf(text))
        .join('')
    : textOf(content);
}

/** Workers AI's own shape, in which text that reads as JSON arrives parsed. */
function nativeDelta({ response = null, tool_calls = null }: JsonObject): JsonObject {
  return {
    content: typeof response === 'string' || response === null ? response : JSON.stringify(response),
    tool_calls,
  };
}

/** OpenRouter reports some of Gemini's failures as `stop`, with the truth beside it. */
function reasonOf({ finish_reason, native_finish_reason }: JsonObject): string {
  const native = textOf(native_finish_reason);
  return /^malformed/i.test(native) ? native : textOf(finish_reason);
}

const promptOf = ({ tokens }: ReportedUsage): number => totalTokens(tokens) - tokens.output;

/**
 * Makes a strict chat completion stream from what servers really send. Text flows at once;
 * tool calls are held until the end, when it is known where each one stops.
 */
export class ChatReply implements Reply {
  stop: StopReason | null = null;
  readonly #head: object;
  readonly #calls = new ToolCalls();
  readonly #reasoning = new ChatReasoning();
  readonly #reports: ReportedUsage[] = [];
  #text = '';
  /** Usage came on an event of its own, as a total does. */
  #totalled = false;

  constructor(model: string) {
    const created = Math.floor(Date.now() / 1000);
    this.#head = { id: `chatcmpl-${randomId()}`, object: 'chat.completion.chunk', created, model };
  }

  push(received: JsonObject): { frames: string[]; output: boolean } {
    const event = isFields(received.result) ? received.result : received;
    const [choice] = listOf(event.choices);
    const delta = choice ? fieldsOf(choice.delta ?? choice.message) : nativeDelta(event);

    const calls = listOf(isFields(delta.function_call) ? [delta.function_call] : delta.tool_calls);
    for (const call of calls) this.#calls.add(call, choice !== undefined && !choice.delta);
    const content = contentOf(delta.content) || textOf(delta.refusal);
    this.#text += content;
    const written = { ...this.#reasoning.add(delta), ...(content && { content }) };
    const frames = Object.keys(written).length > 0 ? [this.#chunk(written)] : [];
    const output = frames.length > 0 || calls.length > 0;

    const report = readOpenAiUsage(fieldsOf(event.usage ?? choice?.usage ?? fieldsOf(event.x_groq).usage));
    if (report) {
      this.#reports.push(report);
      this.#totalled = !choice && !output && report.tokens.output > 0 && promptOf(report) > 0;
    } else if (output) this.#totalled = false;

    const reason = reasonOf(choice ?? {});
    if (reason) this.stop = readStop(reason);
    return { frames, output };
  }

  looksWhole(done: boolean): boolean {
    return done || this.#totalled || this.#calls.allWhole;
  }

  finish(): string[] {
    const { calls, extras } = this.#calls.finish();
    const details = this.#reasoning.packed(extras);
    const delta = {
      ...(details.length > 0 && { reasoning_details: details }),
      ...(calls.length > 0 && { tool_calls: calls.map((call, index) => ({ index, ...call })) }),
    };
    const usage = this.#usage();
    return [
      this.#chunk(delta, this.#finishReason()),
      ...(usage ? [frame({ ...this.#head, choices: [], usage })] : []),
      'data: [DONE]\n\n',
    ];
  }

  whole(): JsonObject {
    const { calls, extras } = this.#calls.finish();
    const message = {
      role: 'assistant',
      content: this.#text || (calls.length > 0 ? null : ''),
      ...this.#reasoning.whole(extras),
      ...(calls.length > 0 && { tool_calls: calls }),
    };
    const choices = [{ index: 0, message, finish_reason: this.#finishReason() }];
    return { ...this.#head, object: 'chat.completion', choices, usage: this.#usage() };
  }

  report(): ReportedUsage | null {
    const report = this.#reports.findLast((each) => promptOf(each) > 0);
    if (!report) return null;
    const counts = this.#reports.map(({ tokens }) => tokens.output).filter(Boolean);
    const last = counts.at(-1) ?? 0;
    // Without a total, the usage on deltas is either a running count or each delta's share.
    const running = this.#totalled || last >= counts.length;
    const output = running ? last : counts.reduce((sum, count) => sum + count, 0);
    return { ...report, tokens: { ...report.tokens, output } };
  }

  #finishReason(): string {
    if (this.stop === 'length') return 'length';
    if (this.stop === 'refused') return 'content_filter';
    return this.#calls.count > 0 ? 'tool_calls' : 'stop';
  }

  #usage(): object | undefined {
    const report = this.report();
    if (!report) return undefined;
    return {
      prompt_tokens: promptOf(report),
      completion_tokens: report.tokens.output,
      total_tokens: totalTokens(report.tokens),
      prompt_tokens_details: { cached_tokens: report.tokens.cacheRead },
    };
  }

  #chunk(delta: object, finish_reason: string | null = null): string {
    return frame({
      ...this.#head,
      choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason }],
    });
  }
}
