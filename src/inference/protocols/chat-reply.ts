import { countOf, fieldsOf, listOf, textOf } from '#core/value/untyped-json.ts';
import { randomId } from '#core/random.ts';
import { isFields, type Fields } from '#core/value/value.ts';
import { Trouble } from '../trouble.ts';
import { NO_TOKENS, totalTokens, type Tokens } from '../usage.ts';
import { ToolCalls } from './chat-calls.ts';
import { frame, type Reply } from './protocol.ts';

function contentOf(content: unknown): string {
  return Array.isArray(content)
    ? listOf(content)
        .map(({ text }) => textOf(text))
        .join('')
    : textOf(content);
}

/** Workers AI's own shape, in which text that reads as JSON arrives parsed. */
function nativeDelta({ response = null, tool_calls = null }: Fields): Fields {
  return {
    content: typeof response === 'string' || response === null ? response : JSON.stringify(response),
    tool_calls,
  };
}

function readUsage(usage: Fields): Tokens {
  const details = fieldsOf(usage.prompt_tokens_details);
  const cacheRead = countOf(details.cached_tokens ?? usage.prompt_cache_hit_tokens);
  const cacheWrite = countOf(details.cache_write_tokens);
  const input = Math.max(0, countOf(usage.prompt_tokens) - cacheRead - cacheWrite);
  return { ...NO_TOKENS, input, output: countOf(usage.completion_tokens), cacheRead, cacheWrite };
}

/**
 * Makes a strict chat completion stream from what servers really send. Text flows at once;
 * tool calls are held until the end, when it is known where each one stops.
 */
export class ChatReply implements Reply {
  readonly #head: object;
  readonly #calls = new ToolCalls();
  readonly #usages: Tokens[] = [];
  #finishReason = '';
  /** Usage came on an event of its own, as a total does. */
  #totalled = false;

  constructor(model: string) {
    const created = Math.floor(Date.now() / 1000);
    this.#head = { id: `chatcmpl-${randomId()}`, object: 'chat.completion.chunk', created, model };
  }

  push(received: Fields): { frames: string[]; output: boolean } {
    const event = isFields(received.result) ? received.result : received;
    const [choice] = listOf(event.choices);
    const delta = choice ? fieldsOf(choice.delta ?? choice.message) : nativeDelta(event);
    this.#finishReason = textOf(choice?.finish_reason) || this.#finishReason;
    if (this.#finishReason === 'error') throw new Trouble('cut', 'it ended with an error');

    const calls = listOf(isFields(delta.function_call) ? [delta.function_call] : delta.tool_calls);
    for (const call of calls) this.#calls.add(call, choice !== undefined && !choice.delta);

    // Reasoning keeps its field's name, which is the one that the server expects back.
    const reasoning = textOf(delta.reasoning_content) ? 'reasoning_content' : 'reasoning';
    const written = Object.entries({
      [reasoning]: textOf(delta[reasoning]),
      reasoning_details: listOf(delta.reasoning_details),
      content: contentOf(delta.content) || textOf(delta.refusal),
    }).filter(([, value]) => value.length > 0);
    const output = written.length > 0 || calls.length > 0;

    const usage = readUsage(fieldsOf(event.usage ?? choice?.usage));
    if (totalTokens(usage) > 0) {
      this.#usages.push(usage);
      this.#totalled = !choice && !output && usage.output > 0 && usage.input + usage.cacheRead > 0;
    } else if (output) this.#totalled = false;
    return { frames: written.length > 0 ? [this.#chunk(Object.fromEntries(written))] : [], output };
  }

  get ended(): boolean {
    return this.#finishReason !== '' && this.#finishReason !== 'error';
  }

  looksWhole(done: boolean): boolean {
    return done || this.#totalled || this.#calls.allWhole;
  }

  finish(): string[] {
    const called = this.#calls.count > 0;
    const reason = this.#finishReason === 'length' ? 'length' : called ? 'tool_calls' : 'stop';
    const frames = [this.#chunk(called ? { tool_calls: this.#calls.deltas() } : {}, reason)];
    const tokens = this.tokens();
    if (tokens) {
      const usage = {
        prompt_tokens: totalTokens(tokens) - tokens.output,
        completion_tokens: tokens.output,
        total_tokens: totalTokens(tokens),
        prompt_tokens_details: { cached_tokens: tokens.cacheRead },
      };
      frames.push(frame({ ...this.#head, choices: [], usage }));
    }
    return [...frames, 'data: [DONE]\n\n'];
  }

  tokens(): Tokens | null {
    const prompt = this.#usages.findLast((usage) => totalTokens(usage) > usage.output);
    if (!prompt) return null;
    const counts = this.#usages.map(({ output }) => output).filter(Boolean);
    const last = counts.at(-1) ?? 0;
    // Without a total, the usage on deltas is either a running count or each delta's share.
    const running = this.#totalled || last >= counts.length;
    return { ...prompt, output: running ? last : counts.reduce((sum, count) => sum + count, 0) };
  }

  #chunk(delta: object, finish_reason: string | null = null): string {
    return frame({
      ...this.#head,
      choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason }],
    });
  }
}
