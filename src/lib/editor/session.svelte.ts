import { problemsOf } from '#core/errors.ts';
import type { Problem } from '#core/problem.ts';
import { signaturesOf } from '#core/scenario/function-signature.ts';
import type { RunRequest } from '#core/api/runs.ts';
import { versionedName, type Saved, type ScenarioDetail } from '#core/scenario/saved.ts';
import { parseScenarioFile, scenarioYaml } from '#core/scenario/file.ts';
import { choosesHidden, hiddenFlags, keepHidden, markHidden } from '#core/scenario/hidden.ts';
import { scenarioSchema, type Scenario } from '#core/scenario/scenario.ts';
import { refuseProblems, validate } from '#core/validate.ts';
import type { FixtureEntry } from '#import/fixtures-reading.ts';
import { call } from '#lib/page/api.ts';
import { forgetDraft, loadDraft, setDraftAside, storeDraft } from './draft-store.ts';
import { draftOf, fingerprintOf, guessExport, inputOf, type Draft } from './draft.ts';
import { BLANK, type Basis, type Origin } from './origin.ts';
import { entryOf, isBlank, isUnreadable, readRow, type Row } from './rows.ts';

/** One scenario being edited. */
export class Session {
  readonly user: string;
  origin: Origin = $state.raw(BLANK);
  basis: Basis = $state.raw(BLANK);
  draft: Draft = $state(draftOf(null));
  #unchanged = $state('');
  restored = $state(false);
  /** Whether another unsaved draft of this scenario is kept in the browser. */
  waiting = $state(false);
  /** Rows that a run would not hide although their position does, since only they catch the fault. */
  spared: number[] = $state.raw([]);
  /** False when the browser would not keep the draft. */
  kept = $state(true);
  /** Set by the first attempt to save or run: until then an empty field is no mistake. */
  submitted = $state(false);
  yamlProblems: readonly Problem[] = $state.raw([]);

  readonly signatures = $derived(signaturesOf(this.draft.reference));
  readonly exportName = $derived(
    this.draft.export.trim() || guessExport(this.draft.name, [...this.signatures.keys()]),
  );
  readonly rows = $derived(this.draft.rows.filter((row) => !isBlank(row)));
  /** Whether positions decide which fixtures are hidden. */
  readonly automatic = $derived(!choosesHidden(this.rows));
  /** For each of `rows`, whether a run would hide it. */
  readonly hidden = $derived(
    hiddenFlags(this.rows).map(
      (hidden, at) => hidden && !(this.automatic && this.spared.includes(this.rows[at]?.id ?? 0)),
    ),
  );
  readonly input = $derived(inputOf(this.draft, this.exportName, this.rows));
  readonly fingerprint = $derived(fingerprintOf(this.draft));
  readonly dirty = $derived(this.fingerprint !== this.#unchanged);
  readonly unreadable: Row[] = $derived(this.rows.filter(isUnreadable));
  /** `name@version` while the draft is exactly a saved version. */
  readonly savedAs = $derived(
    !this.dirty && this.origin.name && this.origin.version
      ? versionedName(this.origin.name, this.origin.version)
      : null,
  );

  /** What the schema has against everything but the fixtures, which have messages of their own. */
  readonly fieldProblems: readonly Problem[] = $derived.by(() => {
    try {
      validate('', scenarioSchema, { ...this.input, fixtures: [{ args: [], throws: true }] });
      return [];
    } catch (error) {
      return problemsOf(error);
    }
  });

  constructor(origin: Origin, user: string) {
    this.user = user;
    this.#open(origin);
  }

  get #key(): string {
    return `molt-draft:${this.user}:${this.origin.query}`;
  }

  #open(origin: Origin): void {
    const { name, version, newest } = origin;
    this.origin = origin;
    this.basis = { name, version, newest };
    this.draft = draftOf(origin.scenario);
    this.#unchanged = fingerprintOf(this.draft);
  }

  /** The session moves to another address, whose own draft must survive that. */
  #moveTo(origin: Origin): void {
    forgetDraft(this.#key);
    const moved = origin.query !== this.origin.query;
    this.origin = origin;
    if (moved) this.waiting = setDraftAside(this.#key);
  }

  restore(): void {
    this.waiting = false;
    const stored = loadDraft(this.#key);
    if (!stored || fingerprintOf(stored.draft) === this.#unchanged) return;
    ({ draft: this.draft, basis: this.basis } = stored);
    this.restored = true;
    this.applyYaml();
  }

  store(): void {
    if (!this.dirty) forgetDraft(this.#key);
    this.kept = !this.dirty || storeDraft(this.#key, { draft: this.draft, basis: this.basis });
  }

  discard(origin = this.origin): void {
    this.#moveTo(origin);
    this.#open(origin);
    this.restored = this.submitted = false;
    this.yamlProblems = [];
  }

  /** The problem to show beside a field. */
  errorIn(field: string, value: unknown): string | undefined {
    if (value === '' && !this.submitted) return undefined;
    const problem = this.fieldProblems.find((problem) => problem.field === field);
    return problem && (value === '' && field !== 'export' ? 'is required' : problem.message);
  }

  /** The fixtures, with the hidden ones marked. */
  get marked(): FixtureEntry[] {
    return markHidden(this.rows.map(entryOf), this.hidden);
  }

  /** Ends the every-third rule, by marking what it hides. */
  markHidden(): void {
    const { rows } = this;
    for (const [at, { hidden }] of this.marked.entries()) Object.assign(rows[at] as Row, { hidden });
  }

  /** Makes a change that may move rows, or add or remove them, and leaves the hidden ones hidden. */
  rearrange(change: () => void): void {
    const hiddenRows = (): Row[] => this.rows.filter((_, at) => this.hidden[at]);
    const before = hiddenRows();
    change();
    const after = hiddenRows();
    // That includes a row that was removed or emptied, which may come back.
    if (before.some((row) => !after.includes(row))) for (const row of before) row.hidden = true;
  }

  /** Puts a scenario in the form's place. Its fixtures that are hidden now stay so. */
  replaceWith(scenario: Scenario): void {
    this.draft = draftOf({ ...scenario, fixtures: keepHidden(this.marked, scenario.fixtures) });
  }

  /** Hands the YAML view's text to the form if it is valid. */
  applyYaml(): void {
    try {
      if (this.draft.yaml !== null) this.replaceWith(parseScenarioFile(this.draft.yaml));
      this.yamlProblems = [];
    } catch (error) {
      this.yamlProblems = problemsOf(error);
    }
  }

  get yaml(): string {
    return this.draft.yaml ?? scenarioYaml({ ...this.input, fixtures: this.marked });
  }

  /** Throws a Refusal rather than leave out anything that was typed. */
  scenario(): Scenario {
    this.submitted = true;
    this.applyYaml();
    const cells = this.draft.rows.flatMap((row, index): Problem[] => {
      const { errors, expectation } = readRow(row);
      const message = errors.args ?? errors.expected ?? (expectation ? null : 'needs an expected value');
      return message && !isBlank(row) ? [{ field: `Fixture ${index + 1}`, message }] : [];
    });
    const fields = this.fieldProblems.map(({ field, message }) => ({
      field,
      message: this.input[field] === '' ? 'is required' : message,
    }));
    if (this.rows.length === 0) cells.push({ field: 'fixtures', message: 'needs at least one' });
    const problems = this.draft.yaml === null ? [...fields, ...cells] : this.yamlProblems;
    if (problems.length > 0) throw refuseProblems('The scenario', problems);
    return validate('The scenario', scenarioSchema, this.input);
  }

  /** `over` is a version that the author has seen and chosen to supersede. */
  async save(over?: number): Promise<Saved> {
    const scenario = this.scenario();
    const { fingerprint, basis } = this;
    const basedOn = over ?? (scenario.name === basis.name ? basis.newest : 0);
    const saved = await call<Saved>('POST', '/api/scenarios', { scenario, basedOn });
    const { name, version } = saved;
    this.basis = { name, version, newest: version };
    this.#moveTo({ ...this.basis, query: `name=${name}`, scenario, run: null, archived: false });
    // Whatever was typed during the request is still unsaved.
    this.#unchanged = fingerprint;
    this.restored = false;
    return saved;
  }

  /** The newest saved version of the draft's name. */
  async theirs(): Promise<ScenarioDetail> {
    const path = `/api/scenarios/${this.draft.name.trim()}`;
    const detail = await call<ScenarioDetail>('GET', path);
    const newest = detail.versions[0]?.version;
    // A bundled scenario answers for an archived one of the same name.
    return newest && newest !== detail.version ? call('GET', `${path}@${newest}`) : detail;
  }

  /** What a run is given: the saved version if the draft is one, so that its receipt can name it. */
  toRun(): RunRequest['scenario'] {
    const draft = this.scenario();
    this.store();
    return this.savedAs ?? draft;
  }
}
