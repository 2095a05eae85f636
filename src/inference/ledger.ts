import type { Model } from '#core/agent/model.ts';
import type { Usage } from '#core/agent/usage.ts';
import { showCount } from '#core/text/figures.ts';
import { addTokens, costOf, NO_TOKENS, totalTokens, type Tokens } from './usage.ts';
import { WaitClock } from './wait-clock.ts';

export interface ModelFailure {
  reason: 'model_unavailable' | 'budget';
  message: string;
}

export interface ReserveRequest {
  /** An estimate. */
  inputTokens: number;
  /** The most that the client wants, or null for as many as it may have. */
  outputTokens: number | null;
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
}

export type ReserveResult = Reservation | { ok: false; reason: 'closed' | 'budget'; message: string };

export interface Settlement {
  /** `retry` and `queued` are both tried again, but only `retry` uses up a try. */
  end: 'answered' | 'retry' | 'queued' | 'failed' | 'abandoned';
  /** Null keeps the reservation as spent. */
  tokens: Tokens | null;
  failure: ModelFailure | null;
}

/** What the proxy may ask of a run's ledger. Arguments and results are plain data, to cross RPC. */
export interface LedgerPort {
  reserve(request: ReserveRequest): Promise<ReserveResult>;
  /** Sent on a reply's first output, and again while it flows, so that a stall counts as waiting. */
  firstOutput(id: number): Promise<void>;
  settle(id: number, settlement: Settlement): Promise<void>;
}

export interface LedgerState {
  spent: Tokens;
  open: Record<string, Tokens>;
  requests: number;
  answered: boolean;
  waitedMs: number;
  closed: boolean;
}

export interface LedgerOptions {
  model: Model;
  tokenBudget: number;
  stored?: LedgerState;
  save(state: LedgerState): void;
  onUsage(usage: Usage): void;
}

/** The answer to `reserve` for a run that has ended, or has no ledger. */
export const RUN_CLOSED: ReserveResult = { ok: false, reason: 'closed', message: 'This run has ended.' };

/** A reply with less room than this is not worth paying for its prompt. */
const LEAST_OUTPUT_TOKENS = 256;

/** One run's account with its model: what it has spent, how long it has waited, and what went wrong. */
export class Ledger implements LedgerPort {
  readonly #options: LedgerOptions;
  readonly #state: LedgerState;
  readonly #clock: WaitClock;
  #failure: ModelFailure | null = null;
  #retries = 0;

  constructor(options: LedgerOptions) {
    this.#options = options;
    this.#state = structuredClone(
      options.stored ?? {
        spent: NO_TOKENS,
        open: {},
        requests: 0,
        answered: false,
        waitedMs: 0,
        closed: false,
      },
    );
    this.#clock = new WaitClock(this.#state.waitedMs);
    this.#keepReservations();
  }

  async reserve({ inputTokens, outputTokens }: ReserveRequest): Promise<ReserveResult> {
    const state = this.#state;
    if (state.closed) return RUN_CLOSED;
    const { model, tokenBudget } = this.#options;
    const id = ++state.requests;
    const used = totalTokens(this.#committed());
    const wanted = Math.min(outputTokens ?? Infinity, model.maxOutputTokens);
    const granted = Math.min(wanted, tokenBudget - used - inputTokens);
    if (granted < Math.min(wanted, LEAST_OUTPUT_TOKENS)) return this.#refuseForBudget(used, inputTokens);

    state.open[id] = { ...NO_TOKENS, input: inputTokens, output: granted };
    this.#clock.start(id);
    this.#save();
    return { ok: true, id, model, outputTokens: granted, first: !state.answered, retries: this.#retries };
  }

  async firstOutput(id: number): Promise<void> {
    if (!this.#state.open[id] || !this.#isNewest(id)) return;
    this.#clock.heard(id);
    this.#failure = null;
  }

  async settle(id: number, { end, tokens, failure }: Settlement): Promise<void> {
    const { open, spent } = this.#state;
    const { [id]: reserved, ...others } = open;
    if (!reserved) return;
    const charged = tokens ?? reserved;
    this.#state.open = others;
    this.#state.spent = addTokens(spent, charged);
    this.#state.answered ||= end === 'answered';
    this.#clock.stop(id, end === 'retry');
    if (this.#isNewest(id)) {
      if (end !== 'abandoned') this.#failure = failure;
      if (end !== 'queued') this.#retries = end === 'retry' ? this.#retries + 1 : 0;
    }
    this.#save();
    if (totalTokens(charged) > 0) this.#options.onUsage(this.usage());
  }

  /** Cached tokens count as input. A request that is still open is not in it until `close`. */
  usage(): Usage {
    const { spent } = this.#state;
    return {
      inputTokens: totalTokens(spent) - spent.output,
      outputTokens: spent.output,
      costUsd: costOf(spent, this.#options.model.price),
    };
  }

  /** Time spent before first output, in retry waits, in stalls and on replies that had to be retried. */
  waitedMs(): number {
    return this.#clock.read();
  }

  /** False when the runner has never reached the proxy, which no model can bring about. */
  reached(): boolean {
    return this.#state.requests > 0;
  }

  /** What the proxy last saw go wrong, unless the model has answered since. */
  takeFailure(): ModelFailure | null {
    const failure = this.#failure;
    this.#failure = null;
    return failure;
  }

  /** Ends the run's token. */
  close(): void {
    this.#state.closed = true;
    this.#clock.pause();
    this.#keepReservations();
    this.#save();
  }

  #refuseForBudget(used: number, inputTokens: number): ReserveResult {
    const [spent, budget, needed] = [used, this.#options.tokenBudget, inputTokens + LEAST_OUTPUT_TOKENS].map(
      showCount,
    );
    const message = `The run has used ${spent} of its ${budget} tokens, and the next request needs about ${needed}. MOLT_TOKEN_BUDGET sets the budget.`;
    // A budget that ran out on retries was lost to the outage, which stays the cause.
    if (this.#retries === 0 || !this.#failure) this.#failure = { reason: 'budget', message };
    return { ok: false, reason: 'budget', message };
  }

  /** The proxy learns late that a client has left, so an old request can end after its successor. */
  #isNewest(id: number): boolean {
    return id === this.#state.requests;
  }

  #committed(): Tokens {
    return Object.values(this.#state.open).reduce(addTokens, this.#state.spent);
  }

  #keepReservations(): void {
    this.#state.spent = this.#committed();
    this.#state.open = {};
  }

  #save(): void {
    this.#options.save(structuredClone({ ...this.#state, waitedMs: this.waitedMs() }));
  }
}
