import type { Model } from '#core/agent/model.ts';
import type { Fields } from '#core/value/value.ts';
import type { Tokens } from '../usage.ts';

/** A client's request, cut down to what may be forwarded. */
export interface ModelRequest {
  model: string;
  maxTokens: number | null;
  /** Everything but the model and the output limit, which the ledger decides. */
  body: Record<string, unknown>;
}

/** Turns one upstream reply into strict frames of server-sent events. */
export interface Reply {
  /** `output` says that the event holds something that the model wrote. */
  push(event: Fields): { frames: string[]; output: boolean };
  /** The provider has said why the model stopped. */
  readonly ended: boolean;
  /** Whether a stream that closed without saying so is whole anyway. `done` says that its end marker came. */
  looksWhole(done: boolean): boolean;
  /** The closing frames, which are sent only once the ledger has the usage. */
  finish(): string[];
  /** Null when the provider reported none. */
  tokens(): Tokens | null;
}

export type Api = Model['api'] | 'openai-responses';

export interface Protocol {
  api: Api;
  /** Throws a Refusal for a request that may not be forwarded. */
  parse(body: unknown): ModelRequest;
  reply(model: Model): Reply;
}

export function frame(data: object, event?: string): string {
  return `${event ? `event: ${event}\n` : ''}data: ${JSON.stringify(data)}\n\n`;
}
