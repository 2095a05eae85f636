import { hash } from 'node:crypto';
import { LIMITS } from '#core/limits.ts';
import type { Report } from '#core/value/outcome.ts';
import { batchesOf } from '#faults/mutate/batches.ts';
import type { Edit } from '#faults/mutate/edit.ts';
import { sitesOf, type Site } from '#faults/mutate/sites.ts';
import type { RefereeClient } from '../../referee-link.ts';
import { Budget } from './budget.ts';
import { applied, editsAt, everywhere, pairsOf, type Candidate } from './candidates.ts';
import { probesOf, rankSites } from './locate.ts';
import { Program, type Clues, type Repair } from './program.ts';
import { SLIPS, SMALL_REPAIRS, TEMPLATES } from './repairs.ts';

const FIRST_BATCH = 24;
const MOST_EDITS = 3;

/** `paused` comes after every batch, so that the caller can stop between two. */
export type Step = { type: 'paused' } | { type: 'stage'; name: string } | ({ type: 'found' } & Candidate);

/** A stage may take the budget up to its share, so that a long source still reaches them all. */
type Stage = [name: string, share: number, rounds: Iterable<Round>];
/** Edits to make, one at a time, to one source. */
type Round = [base: Candidate, edits: Iterable<Edit>];

/** Tries edits of one faulted source, the most plausible first. */
export class Search {
  readonly budget = new Budget();
  readonly #referee: RefereeClient;
  readonly #faulted: Candidate;
  readonly #clues: Clues;
  readonly #seen = new Set<string>();
  readonly #behaviours = new Set<string>();
  /** Candidates that fix a failing fixture, and so may be half of the repair. */
  readonly #leads: (Candidate & { failures: number })[] = [];
  #failed: number[] = [];

  constructor(referee: RefereeClient, source: string, exportName: string, prompt: string) {
    this.#referee = referee;
    this.#faulted = { source, changes: [] };
    this.#clues = { exportName, prompt, args: [] };
    this.#isNew(this.#faulted);
  }

  async *steps(): AsyncGenerator<Step> {
    const sites = sitesOf(this.#faulted.source);
    const { report, probed } = yield* this.#probe(sites);
    this.#failed = report.failed;
    this.#clues.args = report.failures[0]?.args ?? [];

    for (const [name, share, rounds] of this.#stages(sites, rankSites(sites, probed, report))) {
      const before = this.budget.tried;
      for (const round of rounds) {
        if (!this.budget.allows(1, share)) break;
        for (const batch of this.#batches(round, share)) {
          if (this.budget.tried === before) yield { type: 'stage', name };
          yield* this.#try(batch);
        }
      }
    }
  }

  *#stages(sites: Site[], [likely = [], possible = [], unreached = []]: Site[][]): Generator<Stage> {
    const program = new Program(sites, this.#clues);
    const edits = (repairs: Repair[], groups = [likely, possible]): Generator<Edit> =>
      editsAt(groups, repairs, program);
    const once = (list: Iterable<Edit>): Round[] => [[this.#faulted, list]];

    yield ['single edits', 0.4, once(edits(SLIPS))];
    yield ['more single edits', 0.5, once(edits(SMALL_REPAIRS))];
    yield ['one edit in several places', 0.55, once(everywhere([...edits(SLIPS, [sites])]))];
    yield ['added code', 0.7, once(edits(TEMPLATES))];
    yield ['further edits of partial repairs', 0.9, this.#followLeads()];
    yield ['pairs of edits', 0.97, once(pairsOf([...edits(SLIPS)]))];
    const all = [...SLIPS, ...SMALL_REPAIRS, ...TEMPLATES];
    yield ['the remaining edits', 1, once(edits(all, [unreached, likely, possible]))];
  }

  *#followLeads(): Generator<Round> {
    for (;;) {
      const lead = this.#leads.sort((a, b) => a.failures - b.failures).shift();
      if (!lead) return;
      const sites = sitesOf(lead.source);
      yield [lead, editsAt([sites], SLIPS, new Program(sites, this.#clues))];
    }
  }

  /** The faulted source's own report, and that of each probe. */
  async *#probe(sites: Site[]): AsyncGenerator<Step, { report: Report; probed: Map<Site, Report> }> {
    const root = sites[0] as Site;
    const probes = probesOf(sites).map((probe) => ({ ...applied(this.#faulted, probe), site: probe.site }));
    const probed = new Map<Site, Report>();
    for (const batch of batchesOf([{ ...this.#faulted, site: root }, ...probes], LIMITS.candidatesPerBatch)) {
      const reports = await this.#verify(batch);
      batch.forEach(({ site }, index) => probed.set(site, reports[index] as Report));
      yield { type: 'paused' };
      if (!this.budget.allows(1, 0.15)) break;
    }
    const report = probed.get(root) as Report;
    probed.delete(root);
    return { report, probed };
  }

  #batches([base, edits]: Round, share: number): Generator<Candidate[]> {
    const { budget } = this;
    const start = budget.tried;
    const isNew = (candidate: Candidate): boolean => this.#isNew(candidate);
    function* candidates(): Generator<Candidate> {
      let made = 0;
      for (const edit of edits) {
        const waiting = made - (budget.tried - start);
        if (!budget.allows(waiting + 1, share)) return;
        const candidate = applied(base, edit);
        if (!isNew(candidate)) continue;
        made++;
        yield candidate;
      }
    }
    return batchesOf(candidates(), Math.min(LIMITS.candidatesPerBatch, Math.max(FIRST_BATCH, start)));
  }

  async *#try(batch: Candidate[]): AsyncGenerator<Step> {
    let offered: Candidate | undefined;
    // The search goes on only if the referee refused a repair, and it may have added a case to show why.
    // So the rest are verified again, and so is that repair, which may be most of the right one.
    for (let waiting = batch; waiting.length > 0;) {
      const reports = await this.#verify(waiting);
      const passes = (index: number): boolean => reports[index]?.failed.length === 0;
      waiting.forEach(
        (candidate, index) => passes(index) || this.#noteLead(candidate, reports[index] as Report),
      );
      waiting = waiting.filter((candidate, index) => passes(index) && candidate !== offered);
      [offered] = waiting;
      if (offered) yield { type: 'found', ...offered };
    }
    yield { type: 'paused' };
  }

  #noteLead(candidate: Candidate, { failed, failures }: Report): void {
    if (candidate.changes.length >= MOST_EDITS || this.#failed.every((index) => failed.includes(index)))
      return;
    // Of the candidates that behave alike, the first is the most plausible.
    const behaviour = JSON.stringify([failed, failures[0]?.actual]);
    if (this.#behaviours.has(behaviour)) return;
    this.#behaviours.add(behaviour);
    this.#leads.push({ ...candidate, failures: failed.length });
  }

  #isNew({ source }: Candidate): boolean {
    const known = this.#seen.size;
    return this.#seen.add(hash('sha256', source, 'base64')).size > known;
  }

  async #verify(batch: Candidate[]): Promise<Report[]> {
    const sources = batch.map(({ source }) => source);
    // On its own, a source gets the full step budget, and an endless loop would use all of it.
    const reports = await this.#referee.verify(sources.length === 1 ? [...sources, ''] : sources);
    sources.forEach((source, index) => this.budget.charge(source, reports[index] as Report));
    return reports;
  }
}
