import { chunksOf } from '#core/chunks.ts';
import { canonicalJson, sha256 } from '#core/receipt/signing.ts';
import type { TakenScenario, PrivatePlan } from './plan.ts';
import type { SuiteEvent, SuitePlan, SuiteScenario, SuiteStatus, Trial } from './types.ts';

export interface SuiteState {
  id: string;
  ownerId: string | null;
  createdAt: number;
  plan: SuitePlan;
  status: SuiteStatus;
  /** Why no more runs are started, from then until a retry. */
  stopped: 'cancelled' | 'spending_cap' | null;
  history: SuiteEvent[];
}

/** One suite's storage in its Durable Object. A scenario is stored in parts that each fit a row. */
export class SuiteStore {
  readonly #storage: DurableObjectStorage;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
  }

  create(state: SuiteState, privatePlan: PrivatePlan): void {
    this.#storage.sql.exec(`
      CREATE TABLE scenarios (position INTEGER PRIMARY KEY, name TEXT UNIQUE NOT NULL, version INTEGER, digest TEXT NOT NULL);
      CREATE TABLE entries (position INTEGER, part INTEGER, json TEXT NOT NULL, PRIMARY KEY (position, part));
      CREATE TABLE trials (position INTEGER PRIMARY KEY, json TEXT NOT NULL);
    `);
    this.saveState(state);
    this.#storage.kv.put('privatePlan', privatePlan);
  }

  privatePlan(): PrivatePlan | undefined {
    return this.#storage.kv.get<PrivatePlan>('privatePlan');
  }

  state(): SuiteState | null {
    return this.#storage.kv.get<SuiteState>('state') ?? null;
  }

  saveState(state: SuiteState): void {
    this.#storage.kv.put('state', state);
  }

  scenarios(): SuiteScenario[] {
    return this.#storage.sql
      .exec<Pick<SuiteScenario, keyof SuiteScenario>>(
        'SELECT name, version, digest FROM scenarios ORDER BY position',
      )
      .toArray();
  }

  addEntry(position: number, entry: TakenScenario): void {
    const { sql } = this.#storage;
    const { salt, ...scenario } = entry.scenario;
    const digest = sha256(canonicalJson(scenario)).slice(0, 16);
    sql.exec('INSERT INTO scenarios VALUES (?, ?, ?, ?)', position, scenario.name, entry.version, digest);
    chunksOf(JSON.stringify(entry)).forEach((json, part) =>
      sql.exec('INSERT INTO entries VALUES (?, ?, ?)', position, part, json),
    );
  }

  entry(position: number): TakenScenario {
    return JSON.parse(
      this.#texts('SELECT json FROM entries WHERE position = ? ORDER BY part', position).join(''),
    );
  }

  trials(): Trial[] {
    return this.#texts('SELECT json FROM trials ORDER BY position').map((json) => JSON.parse(json));
  }

  saveTrial(position: number, trial: Trial): void {
    this.#storage.sql.exec('REPLACE INTO trials VALUES (?, ?)', position, JSON.stringify(trial));
  }

  #texts(query: string, ...bindings: number[]): string[] {
    return Array.from(this.#storage.sql.exec<{ json: string }>(query, ...bindings), ({ json }) => json);
  }
}
