import { hash } from 'node:crypto';
import { LIMITS } from '#core/limits.ts';
import type { Report } from '#core/outcome.ts';
import { batchesOf } from '#heal/mutate/batches.ts';
import type { Edit } from '#heal/mutate/edit.ts';
import { sitesOf, type Site } from '#heal/mutate/sites.ts';
import type { Referee } from '../agent.ts';
import { applied, editsAt, everywhere, pairsOf, type Candidate } from './candidates.ts';
import { behaviourOf, probesOf, rankSites } from './locate.ts';
import { Program, type Clues } from './program.ts';
import { SLIPS, SMALL_REPAIRS, TEMPLATES } from './repairs.ts';

/** The search is bounded by this count and never by time, so its result does not depend on load. */
export const MOST_CANDIDATES = Math.min(6_000, LIMITS.candidatesPerRun);
const FIRST_BATCH = 24;
const MOST_EDITS = 3;

/** `paused` comes after every batch, so that the caller can stop between two. */
export type Step = { type: 'paused' } | { type: 'stage'; name: string } | ({ type: 'found' } & Candidate);

interface Lead extends Candidate {
  failures: number;
}

/** Tries edits of one faulted source, the most plausible first. */
export class Search {
  /** Every source sent to the referee, probes included. */
  tried = 0;
  readonly #referee: Referee;
  readonly #faulted: Candidate;
  readonly #clues: Clues;
  readonly #seen = new Set<string>();
  readonly #behaviours = new Set<string>();
  /** Candidates that fix a failing fixture, and so may be half of the repair. */
  readonly #leads: Lead[] = [];

  constructor(referee: Referee, source: string, exportName: string, prompt: string) {
    this.#referee = referee;
    this.#faulted = { source, changes: [] };
    this.#clues = { exportName, prompt, args: [] };
  }

  async *steps(): AsyncGenerator<Step> {
    const base = this.#faulted;
    const { report, probed } = await this.#probe();
    this.#clues.args = report.failures[0]?.args ?? [];
    const program = new Program(base.source, this.#clues);
    const reports = new Map(
      program.sites.flatMap((site, at) => (probed[at] ? [[site, probed[at]] as const] : [])),
    );
    const [likely = [], possible = [], unreached = []] = rankSites(program.sites, reports, report);
    const reached = [likely, possible];
    const edits = (repairs: typeof SLIPS, groups: Site[][] = reached): Generator<Edit> =>
      editsAt(groups, repairs, program);
    const stage = (name: string, list: Iterable<Edit>, until: number): AsyncGenerator<Step> =>
      this.#stage(name, this.#try(base, report.failed, list, until));

    // Each stage may take the count up to its share of the cap, so that a long source reaches them all.
    yield* stage('single edits', edits(SLIPS), 0.4);
    yield* stage('more single edits', edits(SMALL_REPAIRS), 0.5);
    yield* stage('one edit in several places', everywhere([...edits(SLIPS, [program.sites])]), 0.55);
    yield* stage('added code', edits(TEMPLATES), 0.7);
    yield* this.#stage('further edits of partial repairs', this.#followLeads(report.failed, 0.9));
    yield* stage('pairs of edits', pairsOf([...edits(SLIPS)]), 0.97);
    yield* stage(
      'the remaining edits',
      edits([...SLIPS, ...SMALL_REPAIRS, ...TEMPLATES], [unreached, ...reached]),
      1,
    );
  }

  async *#stage(name: string, steps: AsyncGenerator<Step>): AsyncGenerator<Step> {
    yield { type: 'stage', name };
    yield* steps;
  }

  /** The faulted source's own report, and that of each probe by the position of its site. */
  async #probe(): Promise<{ report: Report; probed: Report[] }> {
    const sites = sitesOf(this.#faulted.source);
    const probes = probesOf(sites).map((probe) => ({
      ...applied(this.#faulted, probe),
      at: sites.indexOf(probe.site),
    }));
    const probed: Report[] = [];
    for (const batch of batchesOf(
      [{ ...this.#faulted, at: sites.length }, ...probes],
      LIMITS.candidatesPerBatch,
    )) {
      const reports = await this.#verify(batch);
      batch.forEach(({ at }, index) => (probed[at] = reports[index] as Report));
    }
    this.#isNew(this.#faulted);
    return { report: probed.pop() as Report, probed };
  }

  async *#followLeads(failed: number[], until: number): AsyncGenerator<Step> {
    while (this.tried < until * MOST_CANDIDATES) {
      const lead = this.#leads.sort((a, b) => a.failures - b.failures).shift();
      if (!lead) return;
      const program = new Program(lead.source, this.#clues);
      yield* this.#try(lead, failed, editsAt([program.sites], SLIPS, program), until);
    }
  }

  async *#try(base: Candidate, failed: number[], edits: Iterable<Edit>, until: number): AsyncGenerator<Step> {
    const candidates = Iterator.from(edits)
      .map((edit) => applied(base, edit))
      .filter((candidate) => this.#isNew(candidate))
      .take(Math.max(0, Math.floor(until * MOST_CANDIDATES) - this.tried));
    for (const batch of batchesOf(
      candidates,
      Math.min(LIMITS.candidatesPerBatch, Math.max(FIRST_BATCH, this.tried)),
    )) {
      const reports = await this.#verify(batch);
      for (const [index, candidate] of batch.entries()) {
        const report = reports[index] as Report;
        if (report.failed.length === 0) yield { type: 'found', ...candidate };
        else if (failed.some((fixture) => !report.failed.includes(fixture)))
          this.#noteLead(candidate, report);
      }
      yield { type: 'paused' };
    }
  }

  #noteLead(candidate: Candidate, report: Report): void {
    const behaviour = behaviourOf(report);
    if (candidate.changes.length >= MOST_EDITS || this.#behaviours.has(behaviour)) return;
    this.#behaviours.add(behaviour);
    this.#leads.push({ ...candidate, failures: report.failed.length });
  }

  #isNew({ source }: Candidate): boolean {
    const digest = hash('sha1', source);
    return !this.#seen.has(digest) && Boolean(this.#seen.add(digest));
  }

  #verify(batch: Candidate[]): Promise<Report[]> {
    this.tried += batch.length;
    return this.#referee.verify(batch.map(({ source }) => source));
  }
}
