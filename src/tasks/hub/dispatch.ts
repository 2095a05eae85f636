import { HUB_OWNER } from '#core/api/accounts.ts';
import { Refusal } from '#core/errors.ts';
import { logError } from '#core/log.ts';
import type { TaskReceipt } from '#core/receipt/task-record.ts';
import { canonicalJson, sha256 } from '#core/receipt/signing.ts';
import { databaseOf } from '#db/client.ts';
import { findRun, readDocument } from '#db/runs.ts';
import { startTask } from '../start.ts';
import { HubError, type HubRequest } from './client.ts';
import { progress, readConfig, rejection, reply, type Delivery, type HubCaller } from './envelopes.ts';

const REPLY_TRIES = 12;
const REPLY_PAUSE_MS = 5_000;
const DUPLICATE_MS = 2 * 3_600_000;

type Send = (request: HubRequest) => Promise<unknown>;
type Row = { run: string; caller: string; tries: number };

/** The hub's tasks: which have been taken, and whose callers still wait for an answer. */
export class Dispatcher {
  readonly #env: Env;
  readonly #sql: SqlStorage;
  readonly #salt: string;

  /** `salt` keeps the ids of the hub's runs unguessable. */
  constructor(env: Env, sql: SqlStorage, salt: string) {
    this.#salt = salt;
    this.#env = env;
    this.#sql = sql;
    sql.exec(`
      CREATE TABLE IF NOT EXISTS tasks (
        run TEXT PRIMARY KEY, origin TEXT NOT NULL, caller TEXT NOT NULL, digest TEXT, ended INTEGER,
        tries INTEGER NOT NULL DEFAULT 0, due INTEGER DEFAULT 0
      );
      CREATE INDEX IF NOT EXISTS tasks_by_origin ON tasks (origin);
      CREATE INDEX IF NOT EXISTS tasks_by_due ON tasks (due);
      CREATE INDEX IF NOT EXISTS tasks_by_digest ON tasks (digest);
    `);
  }

  get busy(): boolean {
    return this.#sql.exec('SELECT 1 FROM tasks WHERE due IS NOT NULL LIMIT 1').toArray().length > 0;
  }

  /** Resolves once the delivery is stored or turned down, and so may be acknowledged. */
  async take(delivery: Delivery, send: Send): Promise<void> {
    if (delivery.type === 'other') return;
    const requestId = delivery.type === 'task' ? delivery.caller.requestId : delivery.requestId;
    // The same request always names the same run, so a redelivery starts nothing, and only its sender can cancel it.
    const run = sha256(canonicalJson([this.#salt, delivery.sender, requestId])).slice(0, 32);
    const known = this.#sql.exec<Row>('SELECT run FROM tasks WHERE origin = ?', run).toArray();
    if (delivery.type === 'cancel') for (const row of known) await this.#env.RUN.getByName(row.run).cancel();
    if (delivery.type === 'cancel' || known.length > 0) return;

    const { caller } = delivery;
    const tell: Send = async (request) => caller.address && send(request);
    try {
      const config = readConfig(delivery.config);
      const digest = sha256(canonicalJson(config));
      const twins = this.#sql.exec(
        'SELECT 1 FROM tasks WHERE digest = ? AND (ended IS NULL OR ended > ?)',
        digest,
        Date.now() - DUPLICATE_MS,
      );
      if (twins.toArray().length > 0) {
        await tell(
          rejection(
            caller,
            run,
            'duplicate',
            'The same task is running, or succeeded in the last two hours.',
          ),
        );
        return;
      }
      await startTask(this.#env, config, { id: run, ownerId: HUB_OWNER, admin: false });
      this.#sql.exec(
        'INSERT INTO tasks (run, origin, caller, digest) VALUES (?, ?, ?, ?)',
        run,
        run,
        JSON.stringify(caller),
        digest,
      );
      await tell(progress(caller, run)).catch(() => {});
    } catch (error) {
      if (!(error instanceof Refusal) || error.status === 429) throw error;
      await tell(rejection(caller, run, 'error', error.message));
    }
  }

  /** Answers the callers of tasks that have ended. Resolves to whether one of those failed. */
  async answer(send: Send): Promise<boolean> {
    const db = databaseOf(this.#env);
    let failed = false;
    for (const row of this.#sql
      .exec<Row>('SELECT run, caller, tries FROM tasks WHERE due <= ?', Date.now())
      .toArray()) {
      const { run, tries } = row;
      const listed = await findRun(db, run);
      const json = listed?.status === 'ended' && (await readDocument(db, run, 'receipt'));
      if (!listed) this.#sql.exec('UPDATE tasks SET due = NULL, digest = NULL WHERE run = ?', run);
      if (!json) continue;
      const [receipt, caller] = [JSON.parse(json) as TaskReceipt, JSON.parse(row.caller) as HubCaller];
      this.#recordEnd(receipt, caller);
      failed ||= tries === 0 && receipt.reason !== null && receipt.reason !== 'cancelled';
      let due: number | null = null;
      try {
        if (caller.address) await send(reply(caller, receipt));
      } catch (error) {
        // A 403 here is about this caller, not about the token.
        if (error instanceof HubError && error.status === 401) throw error;
        if (tries + 1 < REPLY_TRIES) due = Date.now() + REPLY_PAUSE_MS;
        else logError("A task's result did not reach the hub", error, { run });
      }
      this.#sql.exec('UPDATE tasks SET tries = tries + 1, due = ? WHERE run = ?', due, run);
    }
    return failed;
  }

  /** A task that failed may be sent again, and its re-run is answered for as well. */
  #recordEnd({ id, reason, next, endedAt }: TaskReceipt, caller: HubCaller): void {
    if (next?.relation === 'rerun') {
      const rerun = JSON.stringify({ ...caller, requestId: `${caller.requestId}-rerun` });
      this.#sql.exec(
        'INSERT OR IGNORE INTO tasks (run, origin, caller, digest) SELECT ?, origin, ?, digest FROM tasks WHERE run = ?',
        next.id,
        rerun,
        id,
      );
    }
    this.#sql.exec(
      `UPDATE tasks SET ended = ?${reason ? ', digest = NULL' : ''} WHERE run = ?`,
      Date.parse(endedAt),
      id,
    );
  }
}
