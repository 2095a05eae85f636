import { sumUsage } from '#core/agent/usage.ts';
import { logError } from '#core/log.ts';
import { randomId } from '#core/random.ts';
import { databaseOf } from '#db/client.ts';
import { deleteSuite, recordSuite } from '#db/suites.ts';
import type { SuiteState, SuiteStore } from './store.ts';
import { countsOf, endedOf, standingsOf, usageOf } from './tally.ts';
import { resultOf, startTrial, trialsOf, unrun } from './trial.ts';
import type { Progress, Result, SuiteEvent, SuiteRecord, Trial } from './types.ts';

const STOPS = {
  cancelled: { event: 'cancelled', message: 'The suite was cancelled. Retry its ERROR runs to go on.' },
  spending_cap: {
    event: 'capped',
    message: 'The suite reached its spending cap. Retry its ERROR runs with a higher cap to go on.',
  },
} as const;

/**
 * Drives a suite's trials to their results. A run's id is stored before the run is started, and
 * starting an id again changes nothing, so a restart repeats no run.
 */
export class SuiteDrive {
  readonly state: SuiteState;
  readonly #env: Env;
  readonly #store: SuiteStore;
  #trials: Trial[];
  /** The positions of the trials being followed. */
  readonly #following = new Set<number>();
  /** No trial before this one waits to be started. */
  #next = 0;
  /** Since when this object has been driving, and the runs that have ended in that time. */
  #pace = { since: Date.now(), ended: 0 };
  #ended = Promise.withResolvers<undefined>();
  /** Writes to the list of suites, in order. */
  #listing: Promise<void> = Promise.resolve();

  constructor(env: Env, store: SuiteStore, state: SuiteState) {
    this.state = state;
    this.#env = env;
    this.#store = store;
    this.#trials = store.trials();
  }

  begin(): void {
    this.#trials = trialsOf(this.state.plan, this.#store.scenarios());
    this.#trials.forEach((trial, position) => this.#store.saveTrial(position, trial));
    this.#open('started', this.#trials.length);
  }

  retry(maxCostUsd: number | null): void {
    const { errors } = countsOf(this.#trials);
    this.#trials.forEach(({ result, runId, retried }, position) => {
      if (result?.verdict !== 'ERROR') return;
      const replaced = runId ? [{ ...result, runId }] : [];
      this.#update(position, { runId: null, result: null, retried: [...retried, ...replaced] });
    });
    this.state.plan.maxCostUsd = maxCostUsd;
    this.#open('retried', errors);
  }

  /** Lists the suite as it stands, and takes up whatever was interrupted. Runs read their cap from the list. */
  async resume(): Promise<void> {
    await this.list();
    this.#trials.forEach(({ runId, result }, position) => {
      if (runId && !result && !this.#following.has(position)) this.#follow(position);
    });
    this.#advance();
  }

  /** Starts no more runs. Those under way go on for as long as the cap has room for their requests. */
  stopAtCap(): void {
    if (this.state.status === 'running' && !this.state.stopped) this.#stop('spending_cap');
  }

  async cancel(): Promise<void> {
    if (this.state.status !== 'running') return;
    if (this.state.stopped !== 'cancelled') this.#stop('cancelled');
    for (const { runId, result } of this.#trials)
      if (runId && !result) this.#env.RUN.getByName(runId).cancel().catch(this.#interrupted);
    await this.resume();
    await this.ended();
  }

  /** Takes the suite off the list. After this nothing more is written. */
  async erase(): Promise<void> {
    await this.cancel();
    await this.#listing;
    await deleteSuite(databaseOf(this.#env), this.state.id);
  }

  /** A deleted run's message may quote its fixtures and code. Its figures stay in the totals. */
  forget(runId: string): void {
    const message = 'The run was deleted.';
    this.#trials.forEach((trial, position) => {
      if (![trial, ...trial.retried].some((run) => run.runId === runId)) return;
      this.#update(position, {
        result: trial.result && trial.runId === runId ? { ...trial.result, message } : trial.result,
        retried: trial.retried.map((result) => (result.runId === runId ? { ...result, message } : result)),
      });
    });
  }

  async ended(): Promise<void> {
    if (this.state.status === 'running') await this.#ended.promise;
  }

  progress(): Progress {
    const { status } = this.state;
    const counts = countsOf(this.#trials);
    const { since, ended } = this.#pace;
    const { costUsd, unreported } = sumUsage(
      standingsOf(this.state.plan.contenders, this.#trials).map(({ usage }) => usage),
    );
    const left = counts.total - endedOf(counts);
    return {
      status,
      ...counts,
      running: this.#following.size,
      costUsd,
      unreportedRequests: unreported?.requests ?? 0,
      remainingMs: left === 0 ? 0 : ended === 0 ? null : Math.round((left * (Date.now() - since)) / ended),
    };
  }

  list(): Promise<void> {
    const write = this.#listing.then(() => {
      const progress = this.progress();
      const { maxCostUsd } = this.state.plan;
      const status = endedOf(progress) === progress.total ? 'ended' : 'running';
      const scores = standingsOf(this.state.plan.contenders, this.#trials).map(
        ({ healed, failed, usage }) => ({
          healed,
          failed,
          unreportedRequests: usage.unreported?.requests ?? 0,
        }),
      );
      return recordSuite(databaseOf(this.#env), this.state.id, { ...progress, status, maxCostUsd, scores });
    });
    this.#listing = write.catch(() => {});
    return write;
  }

  record(): SuiteRecord {
    const { id, createdAt, plan, history } = this.state;
    return {
      id,
      createdAt: new Date(createdAt).toISOString(),
      ...plan,
      progress: this.progress(),
      history,
      scenarios: this.#store.scenarios(),
      trials: this.#trials,
    };
  }

  #open(type: 'started' | 'retried', runs: number): void {
    this.#next = 0;
    this.#pace = { since: Date.now(), ended: 0 };
    this.#ended = Promise.withResolvers();
    this.#note(type, runs, { status: 'running', stopped: null });
  }

  #advance(): void {
    if (this.state.status !== 'running') return;
    for (; this.#next < this.#trials.length; this.#next++) {
      const { runId, result } = this.#trials[this.#next] as Trial;
      if (runId || result) continue;
      if (!this.#hasRoom()) return;
      this.#update(this.#next, { runId: randomId() });
      this.#follow(this.#next);
    }
    if (this.#following.size === 0 && this.#trials.every(({ result }) => result)) void this.#finish();
  }

  /** Near the cap fewer runs go at once, so that the money left finishes some and is not spread over many. */
  #hasRoom(): boolean {
    const { concurrency, maxCostUsd } = this.state.plan;
    const running = this.#following.size;
    if (running >= concurrency) return false;
    if (maxCostUsd === null || running === 0) return true;
    const spent = usageOf(this.#trials).costUsd ?? 0;
    const paid = this.#trials.filter(({ result }) => result?.usage.costUsd).length;
    return spent + (running + 1) * (spent / Math.max(1, paid)) <= maxCostUsd;
  }

  #stop(stopped: keyof typeof STOPS): void {
    const unfinished = [...this.#trials.entries()].filter(([, { result }]) => !result);
    if (unfinished.length === 0) return;
    this.#note(STOPS[stopped].event, unfinished.length, { stopped });
    for (const [position, { runId }] of unfinished)
      if (!runId) this.#update(position, { result: unrun(stopped, STOPS[stopped].message) });
  }

  /** A trial that is interrupted is taken up again at the next heartbeat. */
  #follow(position: number): void {
    this.#following.add(position);
    this.#run(this.#trials[position] as Trial)
      .finally(() => this.#following.delete(position))
      .then((result) => {
        this.#update(position, { result });
        this.#pace.ended++;
        this.#advance();
      })
      .catch(this.#interrupted);
  }

  async #run(trial: Trial): Promise<Result> {
    const runId = trial.runId as string;
    const refused = await startTrial(this.#env, this.state, this.#store, trial);
    if (refused) return refused;
    // A cancellation that came while the run was being started found nothing to cancel.
    if (this.state.stopped === 'cancelled') await this.#env.RUN.getByName(runId).cancel();
    const result = await resultOf(this.#env, runId);
    return this.state.stopped === 'cancelled' && result.reason === 'cancelled'
      ? { ...result, message: STOPS.cancelled.message }
      : result;
  }

  /** The suite counts as ended only once the list says so, so a failure here is made good by a heartbeat. */
  async #finish(): Promise<void> {
    const ended = this.#ended;
    try {
      await this.list();
      if (this.state.status !== 'running' || ended !== this.#ended) return;
      this.#note('ended', countsOf(this.#trials).errors, { status: 'ended' });
      ended.resolve(undefined);
    } catch (error) {
      this.#interrupted(error);
    }
  }

  #update(position: number, change: Partial<Trial>): void {
    this.#store.saveTrial(position, Object.assign(this.#trials[position] as Trial, change));
  }

  #note(type: SuiteEvent['type'], runs: number, change: Partial<SuiteState>): void {
    this.state.history.push({ type, runs, at: new Date().toISOString() });
    this.#store.saveState(Object.assign(this.state, change));
  }

  readonly #interrupted = (error: unknown): void =>
    logError('A suite was interrupted', error, { path: `/suites/${this.state.id}` });
}
