import { DurableObject } from 'cloudflare:workers';
import { forgetConfiguration } from '#db/settings.ts';
import { settingsOf } from '#runs/platform.ts';

export function queueOf(env: Env): DurableObjectStub<Queue> {
  return env.QUEUE.getByName('runs');
}

/** Holds runs to MOLT_CONCURRENCY at a time, first come first served. Every call may be repeated. */
export class Queue extends DurableObject<Env> {
  readonly #sql = this.ctx.storage.sql;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    this.#sql.exec(`
      CREATE TABLE IF NOT EXISTS places (seq INTEGER PRIMARY KEY, run TEXT UNIQUE NOT NULL, running INTEGER NOT NULL);
      CREATE INDEX IF NOT EXISTS places_by_state ON places (running, seq);
    `);
  }

  async enter(run: string): Promise<'running' | 'queued' | 'full'> {
    const { MOLT_CONCURRENCY, MOLT_QUEUE_LENGTH } = await settingsOf(this.env);
    const place = (): { running: number } | undefined =>
      this.#sql.exec<{ running: number }>('SELECT running FROM places WHERE run = ?', run).toArray()[0];
    if (!place()) {
      if (this.#count(false) >= MOLT_QUEUE_LENGTH) return 'full';
      this.#sql.exec('INSERT INTO places (run, running) VALUES (?, 0)', run);
    }
    this.#admit(MOLT_CONCURRENCY, run);
    return place()?.running ? 'running' : 'queued';
  }

  async leave(run: string): Promise<void> {
    this.#sql.exec('DELETE FROM places WHERE run = ?', run);
    const { MOLT_CONCURRENCY } = await settingsOf(this.env);
    this.#admit(MOLT_CONCURRENCY, run);
  }

  /** Applies limits that an admin has just changed, to waiting runs and to those under way. */
  async applyLimits(): Promise<void> {
    forgetConfiguration();
    this.#admit((await settingsOf(this.env)).MOLT_CONCURRENCY);
    const running = this.#sql.exec<{ run: string }>('SELECT run FROM places WHERE running = 1').toArray();
    await Promise.allSettled(running.map(({ run }) => this.env.RUN.getByName(run).applyCaps()));
  }

  #count(running: boolean): number {
    return this.#sql
      .exec<{ count: number }>('SELECT count(*) AS count FROM places WHERE running = ?', Number(running))
      .one().count;
  }

  #admit(concurrency: number, caller?: string): void {
    const admitted = this.#sql.exec<{ run: string }>(
      'UPDATE places SET running = 1 WHERE seq IN (SELECT seq FROM places WHERE running = 0 ORDER BY seq LIMIT ?) RETURNING run',
      Math.max(0, concurrency - this.#count(true)),
    );
    for (const { run } of admitted.toArray()) {
      if (run !== caller) this.ctx.waitUntil(this.env.RUN.getByName(run).wake());
    }
  }
}
