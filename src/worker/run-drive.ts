import { modelName } from '#core/agent/model.ts';
import { isProgram } from '#core/agent/registry.ts';
import type { EventBody } from '#core/receipt/events.ts';
import { LIMITS } from '#core/limits.ts';
import type { Settings } from '#core/settings/settings.ts';
import { tokenBudgetOf } from '#core/settings/token-budget.ts';
import { Halt, type Ending } from '#core/receipt/verdict.ts';
import type { Ledger, LedgerPort } from '#inference/ledger.ts';
import type { Inference } from '#inference/providers.ts';
import { signRunToken } from '#inference/token.ts';
import type { RunSpec } from '#runs/run.ts';
import { runnersOf, sandboxOf } from '#runs/platform.ts';
import type { KindOfRun, Run, Runners } from '#runs/run.ts';
import { startRun, type RunOrder } from '#runs/start.ts';
import type { Sandbox } from '#sandbox/types.ts';
import type { RunProgress } from './run-store.ts';

interface Parts {
  env: Env;
  order: RunOrder;
  progress: RunProgress;
  settings: Settings;
  ledger: Ledger | null;
  port: LedgerPort | null;
  emit(event: EventBody): void;
  save(progress: RunProgress): void;
}

const AGENT_OUTPUT = new Set<EventBody['type']>(['text', 'thinking', 'tool_call', 'tool_result']);

export const budgetOf = (settings: Settings, spec: RunSpec): number =>
  tokenBudgetOf(settings, { shell: spec.kind === 'repo' || isProgram(spec) });

/** One stretch of driving a run, from its stored progress to an ending or an interruption. */
export class RunDrive implements Run<RunSpec, unknown> {
  readonly id: string;
  readonly spec: RunSpec;
  readonly state: unknown;
  readonly settings: Settings;
  readonly inference: Inference;
  readonly sandbox: Sandbox;
  readonly runners: Runners;
  readonly ledger: Ledger | null;
  readonly port: LedgerPort | null;
  readonly #parts: Parts;
  readonly #cleanUps: (() => Promise<void>)[] = [];
  readonly #stopped = Promise.withResolvers<never>();
  readonly #ending = new AbortController();
  #current: { phase: string; since: number } | null = null;

  constructor(parts: Parts) {
    const [sandbox, runners] = [sandboxOf(parts.env), runnersOf(parts.env, this.#ending.signal)];
    this.#parts = parts;
    this.id = parts.order.id;
    this.spec = parts.order.spec;
    this.state = parts.progress.state;
    this.settings = parts.settings;
    this.inference = { settings: parts.settings, ai: parts.env.AI };
    this.ledger = parts.ledger;
    this.port = parts.port;
    // Work that a cancelled run leaves behind ends at its next check.
    this.sandbox = { run: (job) => this.#unlessOver(() => sandbox.run(job)) };
    this.runners = { ...runners, start: (request) => this.#unlessOver(() => runners.start(request)) };
  }

  /** Rejects when interrupted. Either way, everything that the run started has ended. */
  async toEnding(kind: KindOfRun<RunSpec, unknown>): Promise<Ending> {
    try {
      return await Promise.race([kind.drive(this), this.#stopped.promise]);
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
      this.#endPhase('failed');
      return error.ending;
    } finally {
      this.#ending.abort();
      await Promise.allSettled(this.#cleanUps.map((cleanUp) => cleanUp()));
    }
  }

  stop(halt: Halt): void {
    this.#stopped.reject(halt);
  }

  proxyToken(): Promise<string> {
    const { MOLT_PROXY_SECRET } = this.settings;
    const { model } = this.spec;
    if (!MOLT_PROXY_SECRET || !model) throw new Error('A proxy token needs MOLT_PROXY_SECRET and a model.');
    return signRunToken(MOLT_PROXY_SECRET, {
      run: this.#parts.order.id,
      model: modelName(model),
      budget: budgetOf(this.settings, this.spec),
    });
  }

  emit(event: EventBody): void {
    if (this.#over) return;
    if (!AGENT_OUTPUT.has(event.type)) return this.#parts.emit(event);
    const { progress } = this.#parts;
    const before = progress.outputChars ?? 0;
    if (before > LIMITS.transcriptChars) return;
    progress.outputChars = before + JSON.stringify(event).length;
    const full = progress.outputChars > LIMITS.transcriptChars;
    this.#parts.emit(
      full
        ? { type: 'note', text: "The log is full, so the rest of the agent's output is left out." }
        : event,
    );
  }

  save(): void {
    if (!this.#over) this.#parts.save(this.#parts.progress);
  }

  async phase(name: string, work: () => Promise<'skipped' | 'failed' | undefined>): Promise<void> {
    if (this.#parts.progress.phases.some(({ phase }) => phase === name)) return;
    this.#current = { phase: name, since: Date.now() };
    this.emit({ type: 'phase', phase: name, status: 'started' });
    this.#endPhase((await work()) ?? 'passed');
    this.save();
  }

  onEnd(cleanUp: () => Promise<void>): void {
    this.#cleanUps.push(cleanUp);
  }

  async spawn(id: string, spec: RunSpec): Promise<void> {
    const { env, order } = this.#parts;
    await this.#unlessOver(() => startRun(env, spec, { id, ownerId: order.ownerId }));
  }

  get #over(): boolean {
    return this.#ending.signal.aborted;
  }

  #unlessOver<T>(work: () => Promise<T>): Promise<T> {
    return this.#over ? Promise.reject(new Error('The run is over.')) : work();
  }

  #endPhase(status: 'passed' | 'failed' | 'skipped'): void {
    if (!this.#current || this.#over) return;
    const { phase, since } = this.#current;
    const ms = Date.now() - since;
    this.#current = null;
    this.#parts.progress.phases.push({
      phase,
      ok: status !== 'failed',
      ms,
      ...(status === 'skipped' && { skipped: true }),
    });
    this.emit({ type: 'phase', phase, status, ms });
  }
}
