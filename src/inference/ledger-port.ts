import type { Api, Model } from '#core/agent/model.ts';
import type { ModelRequest } from './protocols/protocol.ts';
import type { ReportedUsage, Tokens } from './usage.ts';

export interface ModelFailure {
  reason: 'model_unavailable' | 'budget';
  message: string;
}

/** What a provider's refusals have taught, kept for the rest of the run. */
export interface Adaptations {
  /** Names in `ADAPTATIONS`. */
  applied: string[];
  /** The longest reply that it takes a request for. */
  outputLimit?: number;
  /** The protocol that it serves this model in. */
  api?: Api;
}

export interface ReserveRequest {
  /** An estimate. */
  inputTokens: number;
  /** The most that the client wants, or null for as many as it may have. */
  outputTokens: number | null;
  /** The longest silence that the proxy will sit through. */
  patienceMs?: number;
  /** Refuses the request if the run has this many open. */
  mostOpen?: number;
}

export interface Reservation {
  ok: true;
  id: number;
  model: Model;
  /** The most that this reply may hold. */
  outputTokens: number;
  /** True until a request has been answered, so nothing that the model wrote can be in this one. */
  first: boolean;
  /** Tries that failed just before this one. The count is kept here so that retries cannot multiply. */
  retries: number;
  adaptations: Adaptations;
}

export type ReserveResult =
  Reservation | { ok: false; reason: 'closed' | 'budget' | 'flood'; message: string };

/** What tells whether an agent provoked a request's failure. */
export interface RequestFacts {
  api: Api;
  /** A digest of the tools that it offered, if any. */
  tools: string | null;
  askedAt: number;
  /** The provider's words, in brackets. */
  quote?: string;
  /** It met what too many requests bring about: a rate limit, or silence. */
  crowded?: boolean;
  /** The request itself, when the provider called it invalid. */
  invalid?: { request: ModelRequest; betas: string[] };
}

export interface Settlement extends Omit<ReportedUsage, 'tokens'> {
  /** `retry` and `queued` are both tried again, but only `retry` uses up a try. */
  end: 'answered' | 'retry' | 'queued' | 'failed' | 'abandoned';
  /** Null when the provider may have billed an amount that it did not report in full. */
  tokens: Tokens | null;
  /** With null `tokens`: what it had reported when the reply broke off. */
  partial?: Tokens;
  /** With null `tokens`: an estimate of a whole reply, for the budget alone. */
  writtenTokens?: number;
  failure: ModelFailure | null;
  /** What this refusal has taught, and how to tell the run's viewers. */
  lesson?: Partial<Adaptations> & { note: string };
  /** Adaptations that were made for this request, and did not get it answered. */
  unproven?: string[];
  request?: RequestFacts;
}

/** What the proxy may ask of a run's ledger. Arguments and results are plain data, to cross RPC. */
export interface LedgerPort {
  reserve(request: ReserveRequest): Promise<ReserveResult>;
  /** Sent on a reply's first output, and again now and then while it flows. */
  firstOutput(id: number): Promise<void>;
  settle(id: number, settlement: Settlement): Promise<void>;
}
