import { DurableObject } from 'cloudflare:workers';
import { Refusal } from '#core/errors.ts';
import { refuseProblems } from '#core/validate.ts';
import { inferenceOf } from '#runs/platform.ts';
import { checkCap, checkSize, planTrial, type TakenScenario, type PrivatePlan } from './plan.ts';
import { SuiteStore, type SuiteState } from './store.ts';
import { SuiteDrive } from './suite-drive.ts';
import type { Progress } from './types.ts';

/** While a suite is under way an alarm is always due, and picks it up again after any interruption. */
const HEARTBEAT_MS = 2_000;
const DRAFT_LIFE_MS = 24 * 60 * 60 * 1_000;
const PROGRESS_WAIT_MS = 1_000;

/** A Refusal does not cross RPC, so it is returned as data. Null is success. */
export type RefusalData = { message: string; status: number } | null;

/** One suite. Documents come and go as JSON, which is how they are stored. */
export class SuiteObject extends DurableObject<Env> {
  readonly #store = new SuiteStore(this.ctx.storage);
  #drive = this.#load();

  /** A draft that is never started removes itself. */
  async create(
    identity: Pick<SuiteState, 'id' | 'ownerId' | 'plan'>,
    privatePlan: PrivatePlan,
  ): Promise<void> {
    this.#store.create(
      { ...identity, createdAt: Date.now(), status: 'draft', stopped: null, history: [] },
      privatePlan,
    );
    this.#drive = this.#load();
    await this.ctx.storage.setAlarm(Date.now() + DRAFT_LIFE_MS);
  }

  /** Takes all of the scenarios, or none if any contender could not run one of them. */
  add(json: string): Promise<RefusalData> {
    return this.#attempt(async ({ state }) => {
      const entries = JSON.parse(json) as TakenScenario[];
      const inference = await inferenceOf(this.env);
      const privatePlan = this.#store.privatePlan();
      const problems = new Map<string, string>();
      for (const entry of entries) {
        for (const contender of state.plan.contenders.keys()) {
          await planTrial(inference, state.plan, privatePlan, entry, { contender, seed: 0 }).catch(
            (error) => {
              if (!(error instanceof Refusal)) throw error;
              problems.set(entry.scenario.name, error.message);
            },
          );
        }
      }
      if (state.status !== 'draft')
        throw new Refusal('This suite has started, so it takes no more scenarios.', 409);
      const names = new Set(this.#store.scenarios().map(({ name }) => name));
      const first = names.size;
      checkSize(first + entries.length, state.plan.contenders.length, state.plan.repeat);
      for (const { scenario } of entries) {
        if (names.has(scenario.name))
          problems.set(scenario.name, 'Two scenarios have this name. Rename one.');
        names.add(scenario.name);
      }
      if (problems.size > 0)
        throw refuseProblems(
          'The suite',
          Array.from(problems, ([field, message]) => ({ field, message })),
        );
      entries.forEach((entry, index) => this.#store.addEntry(first + index, entry));
    });
  }

  /** Starting a suite again changes nothing. */
  start(): Promise<RefusalData> {
    return this.#attempt(async (drive) => {
      if (drive.state.status !== 'draft') return;
      if (this.#store.scenarios().length === 0) throw new Refusal('A suite needs at least one scenario.');
      drive.begin();
      await this.alarm();
    });
  }

  /** Resolves once every run has ended. */
  cancel(): Promise<RefusalData> {
    return this.#attempt((drive) => drive.cancel());
  }

  /** Called by a run whose next request does not fit under the suite's cap. */
  async stopAtCap(): Promise<void> {
    this.#drive?.stopAtCap();
  }

  /** A `maxCostUsd` of null removes the cap. */
  retry(maxCostUsd?: number | null): Promise<RefusalData> {
    return this.#attempt(async (drive) => {
      const { plan, stopped } = drive.state;
      const cap = maxCostUsd === undefined ? plan.maxCostUsd : maxCostUsd;
      const { status, errors, costUsd } = drive.progress();
      if (status !== 'ended') throw new Refusal('This suite has not ended. Wait for it, or cancel it.', 409);
      if (errors === 0) throw new Refusal('This suite has no ERROR run to retry.', 409);
      checkCap({ ...plan, maxCostUsd: cap });
      const tooLow = stopped === 'spending_cap' ? plan.maxCostUsd : costUsd;
      if (cap !== null && cap <= (tooLow ?? 0))
        throw new Refusal(
          'This suite has used all that its cap allows. Retry it with a higher cap, or none.',
          409,
        );
      drive.retry(cap);
      await this.alarm();
    });
  }

  /** Ends the suite if need be, and forgets it. Its runs stay. */
  async erase(): Promise<void> {
    await this.#drive?.erase();
    this.#drive = null;
    await this.ctx.storage.deleteAlarm();
    await this.ctx.storage.deleteAll();
  }

  async forget(runId: string): Promise<void> {
    this.#drive?.forget(runId);
  }

  /** Answers when the suite ends, or after a second. */
  async progress(): Promise<Progress | null> {
    await Promise.race([this.#drive?.ended(), scheduler.wait(PROGRESS_WAIT_MS)]);
    return this.#drive?.progress() ?? null;
  }

  /** Writes the suite's row in the list again. */
  async list(): Promise<void> {
    await this.#drive?.list();
  }

  async record(): Promise<string | null> {
    return this.#drive && JSON.stringify(this.#drive.record());
  }

  override async alarm(): Promise<void> {
    const status = this.#drive?.state.status;
    if (status === 'draft') return this.erase();
    if (status !== 'running') return;
    await this.ctx.storage.setAlarm(Date.now() + HEARTBEAT_MS);
    await this.#drive?.resume();
  }

  #load(): SuiteDrive | null {
    const state = this.#store.state();
    return state && new SuiteDrive(this.env, this.#store, state);
  }

  async #attempt(work: (drive: SuiteDrive) => Promise<void>): Promise<RefusalData> {
    try {
      if (!this.#drive) throw new Refusal('There is no such suite.', 404);
      await work(this.#drive);
      return null;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { message: error.message, status: error.status };
    }
  }
}
