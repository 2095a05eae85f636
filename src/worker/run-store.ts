import type { AgentName } from '#core/agent/registry.ts';
import { chunksOf } from '#core/chunks.ts';
import type { EventBody, RunEvent } from '#core/receipt/events.ts';
import type { PhaseRecord } from '#core/receipt/envelope.ts';
import type { Ending } from '#core/receipt/verdict.ts';
import type { LedgerState } from '#inference/ledger.ts';
import type { RunSpec } from '#runs/run.ts';
import type { RunOrder } from '#runs/start.ts';

/** How far a run has come. */
export interface RunProgress {
  state: unknown;
  phases: PhaseRecord[];
  /** Times that driving has begun: more than one means interruptions. */
  starts: number;
  /** The agent's output in the event log so far. */
  outputChars?: number;
  /** Once set, all that is left is to store the receipt. */
  ending: (Ending & { at: number }) | null;
}

interface Documents {
  order: RunOrder;
  progress: RunProgress;
  ledger: LedgerState;
}

/** A task that the first release queued names its agent `harness`, and always names its program. */
function migrated(spec: RunSpec & { harness?: AgentName; command?: string | null }): RunSpec {
  const { harness, command, ...rest } = spec;
  return harness
    ? { ...rest, agent: harness, agentCommand: command ?? undefined, editFormat: 'replace' }
    : spec;
}

/** One run's storage in its Durable Object: a few documents, and the numbered event log. */
export class RunStore {
  readonly #storage: DurableObjectStorage;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
  }

  /** Nothing is written before this, so that asking after an unknown run leaves nothing behind. */
  create(): void {
    this.#storage.sql.exec(`
      CREATE TABLE documents (name TEXT, part INTEGER, json TEXT NOT NULL, PRIMARY KEY (name, part));
      CREATE TABLE events (seq INTEGER, part INTEGER, json TEXT NOT NULL, PRIMARY KEY (seq, part));
    `);
  }

  exists(): boolean {
    return (
      this.#storage.sql.exec("SELECT 1 FROM sqlite_master WHERE name = 'documents'").toArray().length > 0
    );
  }

  read<Name extends keyof Documents>(name: Name): Documents[Name] | undefined {
    const parts = this.#storage.sql
      .exec<{ json: string }>('SELECT json FROM documents WHERE name = ? ORDER BY part', name)
      .toArray();
    if (parts.length === 0) return undefined;
    const document = JSON.parse(parts.map(({ json }) => json).join(''));
    return name === 'order' ? { ...document, spec: migrated(document.spec) } : document;
  }

  write<Name extends keyof Documents>(name: Name, document: Documents[Name]): void {
    const { sql } = this.#storage;
    const chunks = chunksOf(JSON.stringify(document));
    this.#storage.transactionSync(() => {
      sql.exec('DELETE FROM documents WHERE name = ?', name);
      chunks.forEach((json, part) => sql.exec('INSERT INTO documents VALUES (?, ?, ?)', name, part, json));
    });
  }

  /** Numbers and stores an event, and returns it as JSON. */
  append(body: EventBody): string {
    const seq = this.#lastSeq() + 1;
    const text = JSON.stringify({ seq, at: Date.now(), ...body } satisfies RunEvent);
    chunksOf(text).forEach((json, part) =>
      this.#storage.sql.exec('INSERT INTO events VALUES (?, ?, ?)', seq, part, json),
    );
    return text;
  }

  /** Each event after `seq`, as JSON. */
  eventsAfter(seq: number): string[] {
    const events: string[] = [];
    const rows = this.#storage.sql.exec<{ part: number; json: string }>(
      'SELECT part, json FROM events WHERE seq > ? ORDER BY seq, part',
      seq,
    );
    for (const { part, json } of rows) events.push(part === 0 ? json : events.pop() + json);
    return events;
  }

  /** True once the verdict has been announced. */
  isOver(): boolean {
    const [last] = this.eventsAfter(this.#lastSeq() - 1);
    return last !== undefined && (JSON.parse(last) as RunEvent).type === 'verdict';
  }

  #lastSeq(): number {
    return this.#storage.sql.exec<{ seq: number }>('SELECT coalesce(max(seq), 0) AS seq FROM events').one()
      .seq;
  }
}
