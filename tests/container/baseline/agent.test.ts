import { afterAll, describe, expect, it } from 'vitest';
import type { Value } from '#core/value/value.ts';
import { givenFault, injectFault } from '#subjects/function/inject.ts';
import { mutantsOf } from '#faults/mutate/index.ts';
import { Verifier, type Case } from '#subjects/function/verifier.ts';
import { GuestPool } from '#local/guests/pool.ts';
import { bundledScenarios } from '../../faults/bundled.ts';
import { baselineOn, measured, type Baseline } from './in-process.ts';

const pool = new GuestPool();
afterAll(() => pool.close());

const verifier = new Verifier(pool, { export: 'f', tolerance: 0 }, 1);
const turn = ({ agent }: Baseline, signal = new AbortController().signal) => agent.turn('', signal);
/** Each row is the arguments, then the result. */
const cases = (...rows: Value[][]): Case[] =>
  rows.map((row) => ({ args: row.slice(0, -1), expect: row.at(-1)!, steps: 10 }));

describe('the baseline agent', () => {
  // prettier-ignore
  it.each<[string, string, string, Case[]]>([
    ['an excess condition', '(n) => n > 0 && n < 9 && n !== 4', 'n > 0 && n < 9;', cases([4, true], [3, true], [0, false], [9, false], [1, true], [8, true], [-1, false], [10, false], [5, true])],
    ['a missing call', '(a, b) => a - b', 'Math.abs(a - b)', cases([1, 4, 3], [9, 2, 7])],
    ['a missing argument', '(list) => list.sort()', 'sort((a, b) => a - b)', cases([[10, 2, 9], [2, 9, 10]])],
    ['swapped arguments', '(a, b) => Math.pow(b, a)', 'pow(a, b)', cases([2, 3, 8], [5, 2, 25])],
    ['wrong grouping', '(a, b) => a + b / 2', '(a + b) / 2', cases([2, 8, 5], [10, 4, 7])],
    ['a missing case', '(a, b) => { return a < 0 }', 'a < 0 || b < 0', cases([-1, 1, true], [1, -1, true], [1, 2, false], [-2, -2, true], [0, 0, false])],
    ['a missing update', '(list) => { let sum = 0; for (const n of list) {} return sum }', 'sum += n', cases([[3, 4], 7], [[5], 5])],
    ['a missing guard', '(list) => { return list.reduce((a, b) => a + b) / list.length }', 'if (list.length === 0) return null', cases([[], null], [[2, 4], 3])],
    ['two faults', '(a, b) => (a > b ? a + b : b * a)', 'a - b : b + a', cases([7, 2, 5], [9, 1, 8], [2, 7, 9], [3, 5, 8])],
  ])('repairs %s', async (_, faulted, repair, fixtures) => {
    const baseline = baselineOn(verifier, fixtures, `export const f = ${faulted};`);
    expect(await turn(baseline)).toMatchObject({ end: 'finished' });
    expect(baseline.file).toContain(repair);
  });

  it('offers the next repair of the faulted source on a further turn', async () => {
    const baseline = baselineOn(verifier, cases([2, 2, 4]), 'export const f = (a, b) => a - b;');
    await turn(baseline);
    expect(baseline.file).toContain('=> a + b;');
    await turn(baseline);
    expect(baseline.file).toContain('=> a * b;');
    expect(baseline.output).toContain('line 1: `-` became `*`');
  });

  it('passes over the repairs that fail a case which the referee has added', async () => {
    const fixtures = cases([2, 2, 4]);
    const baseline = baselineOn(verifier, fixtures, 'export const f = (a, b) => a - b;');
    await turn(baseline);
    fixtures.push(...cases([2, 3, 8]));
    await turn(baseline);
    expect((await verifier.check(baseline.file!, fixtures)).failed).toEqual([]);
  });

  it('gives up with its count, within the limits, after the same candidates each time', async () => {
    const source = `export function f(a, b, c) {
      let sum = a * 2 + b * 3 - c;
      if (a > b && b > c) sum = sum * 4 + a;
      for (const n of [a, b, c]) sum += n % 5 === 0 ? n - 1 : n + 1;
      return sum;
    }`;
    const [first, second] = [0, 1].map(() => baselineOn(verifier, cases([3, 2, 1, 'never']), source));
    const result = await turn(first!);
    expect(result).toEqual({
      end: 'gave_up',
      detail: expect.stringMatching(/^No further edit.* [\d,]+ candidates/),
    });
    expect(first!.file).toBe(source);
    expect(first!.output.split('\n').length).toBeLessThan(10);
    expect(await turn(second!)).toEqual(result);
    expect(second!.batches).toEqual(first!.batches);
  });

  it('stops when it is aborted, and can go on from there', async () => {
    const source = 'export const f = (a, b) => a - b;';
    const baseline = baselineOn(verifier, cases([2, 3, 5]), source);
    const controller = new AbortController();
    baseline.onBatch = () => controller.abort();
    expect((await turn(baseline, controller.signal)).end).toBe('aborted');
    expect([baseline.file, baseline.batches.length]).toEqual([source, 1]);
    expect((await turn(baseline)).end).toBe('finished');
  });

  it.each<[string, string | null, boolean, RegExp]>([
    ['there is no file', null, true, /cannot write one/],
    ['it may not verify', 'export const f = () => 1;', false, /CODEMODE_DISABLE_VERIFY/],
    ['the file does not parse', 'export const f = (', true, /Unexpected token/],
  ])('gives up and says why when %s', async (_, file, verify, detail) => {
    const baseline = baselineOn(verifier, cases([2]), file, { verify });
    expect(await turn(baseline)).toEqual({ end: 'gave_up', detail: expect.stringMatching(detail) });
  });
});

describe('the baseline agent on the bundled scenarios', () => {
  it('heals wordcount at the first attempt, whichever fault the seed picks', async () => {
    const scenario = bundledScenarios.find(({ name }) => name === 'wordcount')!;
    const checker = new Verifier(pool, scenario, 1);
    const { all, visible } = await measured(pool, scenario);
    const mutants = mutantsOf(scenario.reference!).filter(({ kind }) => kind === scenario.fault);
    expect(mutants.length).toBeGreaterThan(3);
    for (const { source, description } of mutants) {
      if ((await checker.check(source, visible)).failed.length === 0) continue;
      const baseline = baselineOn(checker, visible, source);
      await baseline.agent.turn(scenario.prompt, new AbortController().signal);
      expect((await checker.check(baseline.file!, all)).failed, description).toEqual([]);
    }
  });

  it.each(bundledScenarios)('repairs $name so that the hidden fixtures pass too', async (scenario) => {
    const checker = new Verifier(pool, scenario, 1);
    const { all, visible } = await measured(pool, scenario);
    const { fault, reference } = scenario;
    const faulted =
      typeof fault === 'string'
        ? await injectFault(checker, reference!, fault, visible)
        : givenFault(reference!, fault);
    const baseline = baselineOn(checker, visible, faulted!.source);
    await baseline.agent.turn(scenario.prompt, new AbortController().signal);
    expect((await checker.check(baseline.file!, all)).failed).toEqual([]);
  });
});
