import { Refusal } from '#core/errors.ts';
import type { Outcome } from '#core/value/outcome.ts';
import type { ScenarioCheck } from '#core/scenario/check.ts';
import { hiddenFlags } from '#core/scenario/hidden.ts';
import { call } from '#lib/page/api.ts';
import { inputOf } from './draft.ts';
import { cellsKey, isUnreadable, readRow, type Row } from './rows.ts';
import type { Session } from './session.svelte.ts';

const PAUSE_MS = 400;

interface CheckRequest {
  body: string;
  /** Copies of the rows that were sent, in order. */
  rows: Row[];
}

/** The referee's view of the draft, asked for whenever the author pauses. */
export class LiveCheck {
  readonly #session: Session;
  #answer = $state.raw<CheckRequest & { check: ScenarioCheck }>();
  #failure = $state.raw<{ body: string; refusal: Refusal }>();
  #asking = false;

  /** The name and prompt have no bearing on a check, and a row with no expected value still has a result. */
  readonly #question: CheckRequest | null = $derived.by(() => {
    const { draft, exportName, rows: typed } = this.#session;
    const rows = typed.filter((row) => !isUnreadable(row)).map((row) => ({ ...row, name: '' }));
    if (draft.reference.trim() === '' || rows.length === 0) return null;
    const filled = rows.map((row) => (readRow(row).expectation ? row : { ...row, expected: 'throws' }));
    const scenario = { ...inputOf(draft, exportName, filled), name: 'tool', prompt: '-', file: undefined };
    return { rows, body: JSON.stringify(scenario) };
  });

  readonly check = $derived(this.#question ? this.#answer?.check : undefined);
  readonly failure = $derived(
    this.#failure?.body === this.#question?.body ? this.#failure?.refusal : undefined,
  );
  readonly fresh = $derived(this.#question?.body === this.#answer?.body);
  readonly pending = $derived(this.#question !== null && !this.fresh && !this.failure);
  /** The reference that `check` is about. */
  readonly reference = $derived(
    this.#answer ? (JSON.parse(this.#answer.body) as { reference: string }).reference : '',
  );

  readonly #results = $derived.by(() => {
    // The same question may come from other rows, as when the YAML view has replaced them.
    const rows = (this.fresh ? this.#question : this.#answer)?.rows ?? [];
    const results = (this.check?.fixtures ?? []).map((result, index) => ({
      ...result,
      row: rows[index] as Row,
    }));
    return Object.fromEntries(results.map((result) => [result.row.id, result]));
  });

  constructor(session: Session) {
    this.#session = session;
    const body = $derived(this.pending && this.#question?.body);
    $effect(() => {
      if (!body) return;
      const timer = setTimeout(() => this.ask(), PAUSE_MS);
      return () => clearTimeout(timer);
    });
  }

  /** One request at a time, so that a slow check does not pile up work. A reply to an older draft is dropped. */
  async ask(): Promise<void> {
    const question = this.#question;
    if (this.#asking || !question) return;
    const { body } = question;
    this.#asking = true;
    this.#failure = undefined;
    try {
      const scenario: unknown = JSON.parse(body);
      const check = await call<ScenarioCheck>('POST', '/api/scenarios/check', {
        scenario,
      });
      if (body === this.#question?.body) {
        this.#answer = { ...question, check };
        const { rows } = this.#question;
        const flags = hiddenFlags(rows);
        this.#session.spared = rows
          .filter((_, at) => flags[at] && check.fixtures[at]?.hidden === false)
          .map(({ id }) => id);
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#failure = { body, refusal: error };
    } finally {
      this.#asking = false;
    }
    if (this.pending) await this.ask();
  }

  actualOf(row: Row): Outcome | undefined {
    const result = this.#results[row.id];
    return result?.row.args === row.args ? result.actual : undefined;
  }

  /** Undefined for a row that has changed since the check, or expects nothing yet. */
  passes(row: Row): boolean | undefined {
    const result = this.#results[row.id];
    return result && cellsKey(result.row) === cellsKey(row) && readRow(row).expectation
      ? result.ok
      : undefined;
  }
}
