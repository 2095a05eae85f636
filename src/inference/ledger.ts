import type { Model } from '#core/agent/model.ts';
import { addUsd, sumUsage, type Usage } from '#core/agent/usage.ts';
import { showCount } from '#core/text/figures.ts';
import { Conduct } from './conduct.ts';
import type {
  Adaptations,
  LedgerPort,
  ModelFailure,
  ReserveRequest,
  ReserveResult,
  Settlement,
} from './ledger-port.ts';
import {
  addTokens,
  budgetedTokens,
  costOf,
  costOfRequest,
  NO_TOKENS,
  totalTokens,
  type ReportedUsage,
  type Tokens,
} from './usage.ts';
import { WaitClock } from './wait-clock.ts';

export type * from './ledger-port.ts';

export interface LedgerState {
  /** What the provider has reported, and what that cost. */
  spent: Tokens;
  costUsd: number | null;
  reasoningTokens: number;
  unreported?: Usage['unreported'];
  /** What the budget is charged for requests that reported no usage. */
  guessedTokens: number;
  /** The most that each request under way can use. */
  open: Record<string, Tokens>;
  requests: number;
  answered: boolean;
  adaptations: Adaptations;
  waitedMs: number;
  closed: boolean;
}

export interface LedgerOptions {
  model: Model;
  tokenBudget: number;
  /** An older version stored fewer fields. */
  stored?: Partial<LedgerState>;
  save(state: LedgerState): void;
  onUsage(usage: Usage): void;
  /** Hears of each change that the proxy makes to suit the provider. */
  onNote?(text: string): void;
}

/** The answer to `reserve` for a run that has ended, or has no ledger. */
export const RUN_CLOSED: ReserveResult = { ok: false, reason: 'closed', message: 'This run has ended.' };

/** A reply with less room than this is not worth paying for its prompt. */
const LEAST_OUTPUT_TOKENS = 256;
const USUAL_PATIENCE_MS = 300_000;

/** One run's account with its model: what it has spent, how long it has waited, and what went wrong. */
export class Ledger implements LedgerPort {
  readonly conduct = new Conduct();
  readonly #options: LedgerOptions;
  readonly #state: LedgerState;
  readonly #clock: WaitClock;
  #failure: ModelFailure | null = null;
  #retries = 0;

  constructor(options: LedgerOptions) {
    const { stored, model } = options;
    this.#options = options;
    this.#state = structuredClone({
      spent: NO_TOKENS,
      costUsd: costOf(stored?.spent ?? NO_TOKENS, model.price),
      reasoningTokens: 0,
      guessedTokens: 0,
      open: {},
      requests: 0,
      answered: false,
      adaptations: { applied: [] },
      waitedMs: 0,
      closed: false,
      ...stored,
    });
    this.#clock = new WaitClock(this.#state.waitedMs);
    this.#giveUpOnOpenRequests();
  }

  async reserve({ inputTokens, outputTokens, patienceMs, mostOpen }: ReserveRequest): Promise<ReserveResult> {
    const state = this.#state;
    if (state.closed) return RUN_CLOSED;
    const { model, tokenBudget } = this.#options;
    const { adaptations, spent, open } = state;
    if (mostOpen && this.#clock.living >= mostOpen) {
      this.conduct.flooded();
      return { ok: false, reason: 'flood', message: `A run may have ${mostOpen} requests open at once.` };
    }
    const id = ++state.requests;
    const used =
      budgetedTokens(Object.values(open).reduce(addTokens, spent), model.price) + state.guessedTokens;
    const wanted = Math.min(
      outputTokens ?? Infinity,
      adaptations.outputLimit ?? Infinity,
      model.maxOutputTokens,
    );
    const granted = Math.min(wanted, tokenBudget - used - inputTokens);
    if (granted < Math.min(wanted, LEAST_OUTPUT_TOKENS)) return this.#refuseForBudget(used, inputTokens);

    open[id] = { ...NO_TOKENS, input: inputTokens, output: granted };
    this.#clock.start(id, patienceMs ?? USUAL_PATIENCE_MS);
    this.#save();
    const first = !state.answered;
    return { ok: true, id, model, outputTokens: granted, first, retries: this.#retries, adaptations };
  }

  async firstOutput(id: number): Promise<void> {
    this.#clock.heard(id);
    if (this.#state.open[id] && this.#isNewest(id)) this.#failure = null;
  }

  async settle(id: number, settlement: Settlement): Promise<void> {
    const { end, tokens, partial, failure, lesson, unproven } = settlement;
    const state = this.#state;
    const { [id]: held, ...others } = state.open;
    if (!held) return;
    state.open = others;
    state.answered ||= end === 'answered';
    this.#clock.stop(id);
    this.#record({ ...settlement, tokens: tokens ?? partial ?? NO_TOKENS });
    if (!tokens) {
      const unknown = partial ? { ...held, input: 0 } : held;
      this.#recordUnknown(unknown);
      // What an outage wastes is not taken from the agent.
      if (failure?.reason !== 'model_unavailable')
        state.guessedTokens += unknown.input + Math.min(settlement.writtenTokens ?? Infinity, unknown.output);
    }
    if (lesson) this.#learn(lesson);
    const applied = state.adaptations.applied.filter((name) => !unproven?.includes(name));
    state.adaptations = { ...state.adaptations, applied };
    this.conduct.settled(settlement, this.#isNewest(id));
    if (this.#isNewest(id)) {
      if (end !== 'abandoned') this.#failure = failure;
      if (end !== 'queued') this.#retries = end === 'retry' ? this.#retries + 1 : 0;
    }
    this.#save();
    if (!tokens || totalTokens(tokens) > 0) this.#options.onUsage(this.usage());
  }

  /** A request that is still open is not in it until `close`. */
  usage(): Usage {
    const { spent, costUsd, reasoningTokens, unreported } = this.#state;
    return sumUsage([
      {
        inputTokens: totalTokens(spent) - spent.output,
        outputTokens: spent.output,
        costUsd,
        cacheReadTokens: spent.cacheRead,
        cacheWriteTokens: spent.cacheWrite + spent.cacheWriteLong,
        reasoningTokens,
        unreported,
      },
    ]);
  }

  /** All the time during which a request was open: queued, retried, silent or streaming. */
  waitedMs(): number {
    return this.#clock.read();
  }

  /** False when the runner has never reached the proxy, which no model can bring about. */
  reached(): boolean {
    return this.#state.requests > 0;
  }

  /** What the proxy last saw go wrong, or the limit that cut the last reply, unless the model has answered since. */
  takeFailure(): ModelFailure | null {
    const failure = this.#failure;
    this.#failure = null;
    return failure;
  }

  /** Ends the run's token. */
  close(): void {
    this.#state.closed = true;
    const unfinished = Object.keys(this.#state.open).length > 0;
    this.#giveUpOnOpenRequests();
    this.#save();
    if (unfinished) this.#options.onUsage(this.usage());
  }

  #record(report: ReportedUsage): void {
    if (totalTokens(report.tokens) === 0) return;
    const state = this.#state;
    // A model without a price has a cost all the same, if its gateway bills every request.
    const before = totalTokens(state.spent) === 0 ? 0 : state.costUsd;
    state.costUsd = addUsd(before, costOfRequest(this.#options.model, report));
    state.spent = addTokens(state.spent, report.tokens);
    state.reasoningTokens += report.reasoningTokens ?? 0;
  }

  #recordUnknown(most: Tokens): void {
    const { requests, mostUsd } = this.#state.unreported ?? { requests: 0, mostUsd: 0 };
    const cost = costOfRequest(this.#options.model, { tokens: most });
    this.#state.unreported = { requests: requests + 1, mostUsd: addUsd(mostUsd, cost) };
  }

  #learn({ note, applied = [], ...rest }: NonNullable<Settlement['lesson']>): void {
    const known = this.#state.adaptations;
    this.#state.adaptations = { ...known, ...rest, applied: [...new Set([...known.applied, ...applied])] };
    this.#options.onNote?.(note);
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

  /** After a restart or the run's end, nothing will say what they used. */
  #giveUpOnOpenRequests(): void {
    for (const [id, held] of Object.entries(this.#state.open)) {
      this.#clock.stop(Number(id));
      this.#recordUnknown(held);
    }
    this.#state.open = {};
  }

  #save(): void {
    this.#options.save(structuredClone({ ...this.#state, waitedMs: this.waitedMs() }));
  }
}
