import { DurableObject } from 'cloudflare:workers';
import { NO_USAGE } from '#core/agent/usage.ts';
import { clip } from '#core/text/describe.ts';
import { messageOf } from '#core/errors.ts';
import type { EventBody, RunEvent } from '#core/receipt/events.ts';
import { LIMITS } from '#core/limits.ts';
import { logError, logInfo, rootCause } from '#core/log.ts';
import type { Settings } from '#core/settings/settings.ts';
import { Halt, type Ending } from '#core/receipt/verdict.ts';
import { databaseOf } from '#db/client.ts';
import { deleteRun } from '#db/runs.ts';
import { forgetConfiguration } from '#db/settings.ts';
import { keepHolds } from '#db/spending.ts';
import {
  Ledger,
  RUN_CLOSED,
  type LedgerPort,
  type ReserveRequest,
  type ReserveResult,
  type Settlement,
} from '#inference/ledger.ts';
import { NO_TOKENS } from '#inference/usage.ts';
import { capReached } from '#runs/caps.ts';
import { KINDS } from './kinds.ts';
import { settingsOf } from '#runs/platform.ts';
import { cappedLedger } from '#runs/spending.ts';
import type { RunOrder } from '#runs/start.ts';
import { queueOf } from './queue.ts';
import { budgetOf, RunDrive } from './run-drive.ts';
import { listRun, storeReceipt } from './run-record.ts';
import { RunStore, type RunProgress } from './run-store.ts';
import { RunViewers } from './run-viewers.ts';

/** While a run is under way an alarm is always due, and picks it up again after any interruption. */
const HEARTBEAT_MS = 2_000;
/** A waiting run is woken by the queue. Its own alarm covers a wake-up that was lost. */
const QUEUED_HEARTBEAT_MS = 30_000;

/** One run: it drives the run to a verdict, keeps its event log, and fans that out to viewers. */
export class RunObject extends DurableObject<Env> implements LedgerPort {
  readonly #store = new RunStore(this.ctx.storage);
  readonly #ended = Promise.withResolvers<undefined>();
  readonly #viewers = new RunViewers();
  #working: Promise<void> | null = null;
  #drive: RunDrive | null = null;
  #ledger: Ledger | null = null;
  #port: LedgerPort | null = null;
  #starting = false;
  #lastError = 'The server stopped.';

  /** False when the queue is full. The order comes as JSON, which is how it is stored. */
  async start(json: string): Promise<boolean> {
    const order = JSON.parse(json) as RunOrder;
    if (this.#store.exists()) {
      // A restart may have come before the first call had listed the run.
      if (!this.#store.isOver()) await listRun(this.env, order, 'queued');
      return true;
    }
    const kind = KINDS[order.spec.kind];
    this.#store.create();
    this.#store.write('order', order);
    this.#store.write('progress', { state: kind.initialState(), phases: [], starts: 0, ending: null });
    this.#emit({ type: 'started', kind: order.spec.kind, ...kind.heading(order.spec) });
    void this.ctx.storage.setAlarm(Date.now() + HEARTBEAT_MS);

    this.#starting = true;
    try {
      const place = await queueOf(this.env).enter(order.id);
      if (place === 'full') return await this.ctx.storage.deleteAll().then(() => false);
      await listRun(this.env, order, place);
      logInfo('A run was accepted', { run: order.id });
      if (place === 'running') this.#work(order, true);
      else this.#emit({ type: 'note', text: 'Waiting for other runs to end (MOLT_CONCURRENCY).' });
      return true;
    } catch (error) {
      // The caller is told that the run was not accepted. Should undoing it fail too, its alarm sees it to a verdict.
      await deleteRun(databaseOf(this.env), order.id);
      await this.#forget(order.id);
      throw error;
    } finally {
      this.#starting = false;
    }
  }

  /** Called by the queue when this run's turn has come. */
  async wake(): Promise<void> {
    await this.ctx.storage.setAlarm(Date.now());
  }

  override async alarm(): Promise<void> {
    const order = this.#store.exists() ? this.#store.read('order') : undefined;
    if (!order) return;
    if (this.#store.isOver()) return queueOf(this.env).leave(order.id);
    await this.ctx.storage.setAlarm(Date.now() + HEARTBEAT_MS);
    if (!this.#starting) this.#work(order, false);
  }

  /** Resolves once the receipt can be read, or after `mostMs`. */
  async ended(mostMs?: number): Promise<void> {
    if (!this.#store.exists() || this.#store.isOver()) return;
    const { promise: late, resolve } = Promise.withResolvers();
    const timer = mostMs === undefined ? undefined : setTimeout(resolve, mostMs);
    await Promise.race([this.#ended.promise, late]);
    clearTimeout(timer);
  }

  async cancel(): Promise<void> {
    if (!this.#store.exists() || this.#store.isOver()) return;
    const halt = new Halt('cancelled', 'Someone cancelled this run. Run it again for a verdict.');
    if (this.#drive) this.#drive.stop(halt);
    else this.#settle(this.#progress(), halt.ending);
    await this.#working;
    if (!this.#store.exists()) return;
    // A drive that was already interrupted did not hear of it.
    this.#settle(this.#progress(), halt.ending);
    await this.alarm();
    await this.#working;
  }

  /** Called by the queue when the spending caps have changed. */
  async applyCaps(): Promise<void> {
    forgetConfiguration();
    const halt = await capReached(this.env, this.#drive?.spec.model ?? null);
    if (halt) this.#drive?.stop(halt);
  }

  /** Ends the run if need be, and forgets it. */
  async erase(): Promise<void> {
    await this.cancel();
    const order = this.#store.exists() && this.#store.read('order');
    if (order) await this.#forget(order.id);
  }

  /** A viewer's socket. It gets every event after `after`, exactly once, and is closed after the verdict. */
  override async fetch(request: Request): Promise<Response> {
    const after = Number(new URL(request.url).searchParams.get('after'));
    const response = this.#viewers.admit(this.#store.eventsAfter(after));
    if (this.#store.isOver()) this.#viewers.close();
    return response;
  }

  async reserve(request: ReserveRequest): Promise<ReserveResult> {
    const result = (await this.#port?.reserve(request)) ?? RUN_CLOSED;
    if (!result.ok || this.#drive) return result;
    // The run ended while this request waited for room under a cap.
    await this.settle(result.id, { end: 'abandoned', tokens: NO_TOKENS, failure: null });
    return RUN_CLOSED;
  }

  async firstOutput(id: number): Promise<void> {
    await this.#port?.firstOutput(id);
  }

  async settle(id: number, settlement: Settlement): Promise<void> {
    await this.#port?.settle(id, settlement);
  }

  /** The place goes first: once the storage has, nothing would ever free it. */
  async #forget(id: string): Promise<void> {
    await queueOf(this.env).leave(id);
    await this.ctx.storage.deleteAll();
  }

  #work(order: RunOrder, admitted: boolean): void {
    this.#working ??= this.#advance(order, admitted)
      .catch((error) => {
        this.#lastError = messageOf(rootCause(error));
        logError('A run was interrupted', error, { run: order.id });
      })
      .finally(() => (this.#working = null));
  }

  async #advance(order: RunOrder, admitted: boolean): Promise<void> {
    if (!admitted && !this.#progress().ending) {
      if ((await queueOf(this.env).enter(order.id)) !== 'running') {
        // A wake-up that came meanwhile has set an earlier alarm, which must stand.
        if (((await this.ctx.storage.getAlarm()) ?? 0) > Date.now())
          await this.ctx.storage.setAlarm(Date.now() + QUEUED_HEARTBEAT_MS);
        return;
      }
      await listRun(this.env, order, 'running');
    }
    const settings = await settingsOf(this.env);
    // No usage will be reported for the requests that an interruption left open.
    if (this.#progress().starts > 0) await keepHolds(databaseOf(this.env), { runId: order.id });
    const capped = await capReached(this.env, order.spec.model);
    const progress = this.#progress();
    this.#ledger = this.#openLedger(order, settings);
    const payer = { id: order.id, suiteId: order.suiteId, isOver: () => !this.#drive };
    this.#port =
      this.#ledger && cappedLedger(this.env, this.#ledger, (halt) => this.#drive?.stop(halt), payer);
    if (!progress.ending)
      this.#settle(progress, capped?.ending ?? (await this.#driveOn(order, progress, settings)));
    await this.#publish(order, progress, settings);
  }

  async #driveOn(order: RunOrder, progress: RunProgress, settings: Settings): Promise<Ending> {
    if (progress.starts > LIMITS.interruptions) {
      const message = `The run was interrupted ${progress.starts} times (${clip(this.#lastError, 300)}). See the server's log, then run it again.`;
      return new Halt('runner_lost', message).ending;
    }
    if (progress.starts++ > 0)
      this.#emit({
        type: 'note',
        text: 'Interrupted. Going on from the last finished step, with a new runner.',
      });
    const save = (saved: RunProgress): void => this.#store.write('progress', saved);
    save(progress);
    const emit = (event: EventBody): void => this.#emit(event);
    this.#drive = new RunDrive({
      env: this.env,
      order,
      progress,
      settings,
      ledger: this.#ledger,
      port: this.#port,
      emit,
      save,
    });
    try {
      return await this.#drive.toEnding(KINDS[order.spec.kind]);
    } finally {
      this.#drive = null;
    }
  }

  /** Fixes the verdict. The first one stands. */
  #settle(progress: RunProgress, ending: Ending): void {
    progress.ending ??= { ...ending, at: Date.now() };
    this.#store.write('progress', progress);
  }

  async #publish(order: RunOrder, progress: RunProgress, settings: Settings): Promise<void> {
    this.#ledger?.close();
    const usage = this.#ledger?.usage() ?? NO_USAGE;
    const events = this.#store.eventsAfter(0).map((json) => JSON.parse(json) as RunEvent);
    const verdict = await storeReceipt(this.env, order, { progress, events, usage, settings });

    logInfo('A run ended', { run: order.id, verdict: verdict.verdict, reason: verdict.reason });
    this.#emit({ type: 'verdict', ...verdict });
    this.#viewers.close();
    this.#ended.resolve(undefined);
    await queueOf(this.env).leave(order.id);
    await this.ctx.storage.deleteAlarm();
  }

  #openLedger({ spec }: RunOrder, settings: Settings): Ledger | null {
    const { model } = spec;
    return (
      model &&
      new Ledger({
        model,
        tokenBudget: budgetOf(settings, spec),
        stored: this.#store.read('ledger'),
        save: (state) => this.#store.write('ledger', state),
        onUsage: (usage) => this.#emit({ type: 'usage', usage }),
        onNote: (text) => this.#emit({ type: 'note', text }),
      })
    );
  }

  #progress(): RunProgress {
    return this.#store.read('progress') as RunProgress;
  }

  #emit(body: EventBody): void {
    this.#viewers.send(this.#store.append(body));
  }
}
