import type { Api, Model, ServiceName } from '#core/agent/model.ts';
import type { CatalogueEntry } from '../catalogue.ts';
import type { JsonObject } from '../json.ts';
import type { ReportedUsage } from '../usage.ts';

/** A client's request, cut down to what may be forwarded. */
export interface ModelRequest {
  model: string;
  maxTokens: number | null;
  /** False for a client that wants one JSON document. The provider is asked for a stream either way. */
  stream: boolean;
  /** Everything else. */
  body: JsonObject;
}

/** Whom a request is for. */
export interface Target {
  model: Model;
  service: ServiceName;
  entry: CatalogueEntry | undefined;
  /** The most that the reply may hold. */
  outputTokens: number;
  session: string;
}

/** Why the model stopped: it had finished, ran out of tokens, or would not answer. */
export type StopReason = 'finished' | 'length' | 'refused';

/** Turns one upstream reply into strict frames of server-sent events. */
export interface Reply {
  /** `output` says that the event holds something that the model wrote. Throws a Trouble that it reports. */
  push(event: JsonObject): { frames: string[]; output: boolean };
  /** Null until the provider has said. */
  readonly stop: StopReason | null;
  /** Whether a stream that closed without saying so is whole anyway. `done` says that its end marker came. */
  looksWhole(done: boolean): boolean;
  /** The closing frames, which are sent only once the ledger has the usage. */
  finish(): string[];
  /** The reply as one document. */
  whole(): JsonObject;
  /** Null when the provider reported no usage. */
  report(): ReportedUsage | null;
}

export interface Protocol {
  api: Api;
  /** Throws a Refusal for a request that may not be forwarded. */
  parse(body: unknown): ModelRequest;
  /** Adds the output limit, the run's effort and what caching needs, as this model takes them. */
  fit(body: JsonObject, target: Target): JsonObject;
  reply(model: Model): Reply;
}

export function frame(data: object, event?: string): string {
  return `${event ? `event: ${event}\n` : ''}data: ${JSON.stringify(data)}\n\n`;
}
