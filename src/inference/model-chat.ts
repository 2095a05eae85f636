import type { Api, Model } from '#core/agent/model.ts';
import { messageOf } from '#core/errors.ts';
import { randomId } from '#core/random.ts';
import { fieldsOf, listOf, textOf } from '#core/value/untyped-json.ts';
import { exchange } from './exchange.ts';
import type { JsonObject } from './json.ts';
import type { LedgerPort } from './ledger-port.ts';
import { chat } from './protocols/chat.ts';
import { messages } from './protocols/messages.ts';
import type { Protocol } from './protocols/protocol.ts';
import { responses } from './protocols/responses.ts';
import { apiAskedFor } from './retry.ts';
import type { Inference } from './upstreams.ts';

export interface Setup {
  inference: Inference;
  model: Model;
  ledger: LedgerPort;
  system?: string;
  tools?: { name: string; description: string; parameters: object }[];
  /** By default, as many as the model may write. */
  maxTokens?: number;
  signal?: AbortSignal;
}

export interface ModelAnswer {
  text: string;
  /** The tool calls that it made. */
  callIds: string[];
  /** A limit cut it off. */
  cut: boolean;
}

interface Wording {
  protocol: Protocol;
  request(setup: Setup, history: JsonObject[]): JsonObject;
  /** `items` go back with the next request. */
  read(reply: JsonObject): { items: JsonObject[]; text: string; ids: unknown[] };
  results(ids: string[], text: string): JsonObject[];
}

const ofType = (items: unknown, wanted: string): JsonObject[] =>
  listOf(items).filter(({ type }) => type === wanted);
const joined = (parts: JsonObject[]): string => parts.map(({ text }) => textOf(text)).join('');

const WORDINGS: Record<Api, Wording> = {
  'openai-completions': {
    protocol: chat,
    request: ({ system, tools, maxTokens }, history) => ({
      messages: [...(system ? [{ role: 'system', content: system }] : []), ...history],
      tools: tools?.map((tool) => ({ type: 'function', function: tool })),
      max_tokens: maxTokens,
    }),
    read(reply) {
      const message = fieldsOf(listOf(reply.choices)[0]?.message);
      return {
        items: [message],
        text: textOf(message.content),
        ids: listOf(message.tool_calls).map(({ id }) => id),
      };
    },
    results: (ids, content) => ids.map((tool_call_id) => ({ role: 'tool', tool_call_id, content })),
  },
  'openai-responses': {
    protocol: responses,
    request: ({ system, tools, maxTokens }, input) => ({
      instructions: system,
      input,
      tools: tools?.map((tool) => ({ type: 'function', ...tool })),
      max_output_tokens: maxTokens,
    }),
    read: ({ output }) => ({
      items: listOf(output),
      text: joined(ofType(output, 'message').flatMap(({ content }) => listOf(content))),
      ids: ofType(output, 'function_call').map(({ call_id }) => call_id),
    }),
    results: (ids, output) => ids.map((call_id) => ({ type: 'function_call_output', call_id, output })),
  },
  'anthropic-messages': {
    protocol: messages,
    request: ({ system, tools, maxTokens, model }, history) => ({
      system,
      messages: history,
      tools: tools?.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
      max_tokens: maxTokens ?? model.maxOutputTokens,
    }),
    read: ({ content }) => ({
      items: [{ role: 'assistant', content }],
      text: joined(ofType(content, 'text')),
      ids: ofType(content, 'tool_use').map(({ id }) => id),
    }),
    results: (ids, content) => [
      { role: 'user', content: ids.map((tool_use_id) => ({ type: 'tool_result', tool_use_id, content })) },
    ],
  },
};

export const protocolOf = (api: Api): Protocol => WORDINGS[api].protocol;

/** The Worker's own talk with a model, by the path that a runner's requests take. Throws a Refusal when it fails. */
export class ModelChat {
  readonly #setup: Setup;
  readonly #history: JsonObject[] = [];
  readonly #session = randomId();
  #api: Api;

  constructor(setup: Setup) {
    this.#setup = setup;
    this.#api = setup.model.api;
  }

  async ask(prompt: string): Promise<ModelAnswer> {
    this.#history.push({ role: 'user', content: prompt });
    try {
      return await this.#send();
    } catch (error) {
      const other = apiAskedFor(messageOf(error));
      if (!other) throw error;
      this.#api = other;
      return this.#send();
    }
  }

  /** Gives each of these calls the same result. */
  answer(callIds: string[], result: string): Promise<ModelAnswer> {
    this.#history.push(...WORDINGS[this.#api].results(callIds, result));
    return this.#send();
  }

  async #send(): Promise<ModelAnswer> {
    const { inference, model, ledger, signal = new AbortController().signal } = this.#setup;
    const { protocol, request, read } = WORDINGS[this.#api];
    const reply = await exchange({
      inference,
      ledger,
      protocol,
      request: protocol.parse({ model: model.id, ...request(this.#setup, this.#history) }),
      betas: [],
      session: this.#session,
      allowedModel: model.id,
      signal,
      send() {},
    });
    const { items, text, ids } = read(reply.whole());
    this.#history.push(...items);
    return { text, callIds: ids.map(textOf), cut: reply.stop === 'length' };
  }
}
